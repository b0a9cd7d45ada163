"""The change that flags ask for."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from kibitz.agents.effects import no_effect
from kibitz.agents.kinds import find_playbook, played_as
from kibitz.agents.playbook.reading import parse_playbook, read_playbook
from kibitz.agents.runner import commands
from kibitz.agents.runner.plan import Setup
from kibitz.app.commands.play import options_given, read_commands
from kibitz.app.flags import flags_given
from kibitz.core.errors import BadInput
from kibitz.saves.memory.text import MAX_BYTES, check_size
from kibitz.saves.textfile import read_text


class Change:
    """Its files are read at once, so that a wrong name is told before anything is played."""

    def __init__(self, arguments: Namespace) -> None:
        self._options = options_given(arguments) | flags_given(arguments, ["model"])
        given = flags_given(arguments, ("playbook", "memory", "hint", "commands"))
        self.names = [*sorted(self._options), *given]
        self._playbook = self._game = self._memory = self._hint = ""
        self._commands: tuple[str, ...] = ()
        if "playbook" in given:
            self._playbook = read_playbook(path := find_playbook(given["playbook"]))
            self._game = parse_playbook(self._playbook, str(path)).game
        if "memory" in given:
            text = read_text(Path(given["memory"]).expanduser(), "memory", MAX_BYTES)
            self._memory = text if text.strip() else "## Pinned"
        if "hint" in given:
            self._hint = commands.short(given["hint"])
            if not self._hint:
                raise BadInput("Cannot whisper that", "The hint is empty.")
        if "commands" in given:
            self._commands = tuple(read_commands(Path(given["commands"])))

    def applied_to(self, setup: Setup, kind: str = "") -> Setup:
        """With a `kind`, a playbook for another kind of game is left out."""
        memory = setup.memory.overlaid(self._memory)
        check_size(memory.markdown())
        options = replace(setup.options, **self._options)
        playbook = (
            self._playbook if self._game and played_as(kind or self._game) == self._game else ""
        )
        return Setup(
            options, playbook or setup.playbook, memory, setup.learned, self._hint, self._commands
        )

    def why_idle(self, name: str, setup: Setup, kind: str) -> str:
        """Why one of its `names` changes nothing for that setup, if it does not."""
        if name == "playbook" and played_as(kind) != self._game:
            return f"that playbook is for {self._game}"
        return no_effect(kind, self.applied_to(setup, kind).options, name)
