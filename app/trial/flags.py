"""The change that flags ask for."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from kibitz.agents.kinds import find_playbook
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
        self._playbook = self._memory = self._hint = ""
        self._commands: tuple[str, ...] = ()
        if "playbook" in given:
            self._playbook = read_playbook(path := find_playbook(given["playbook"]))
            parse_playbook(self._playbook, str(path))
        if "memory" in given:
            text = read_text(Path(given["memory"]).expanduser(), "memory", MAX_BYTES)
            self._memory = text if text.strip() else "## Pinned"
        if "hint" in given:
            self._hint = commands.short(given["hint"])
            if not self._hint:
                raise BadInput("Cannot whisper that", "The hint is empty.")
        if "commands" in given:
            self._commands = tuple(read_commands(Path(given["commands"])))

    def applied_to(self, setup: Setup) -> Setup:
        memory = setup.memory.overlaid(self._memory)
        check_size(memory.markdown())
        options, playbook = (
            replace(setup.options, **self._options),
            self._playbook or setup.playbook,
        )
        return Setup(options, playbook, memory, setup.learned, self._hint, self._commands)
