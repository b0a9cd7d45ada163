"""What has been tried in which scene and what came of it, and so what is worth trying now."""

import re
import zlib

import msgspec

from kibitz.agents.general.phrases import NO_SUCH_WORD, Language, prompted, refuses, suggested
from kibitz.agents.loop.dialogs import dialog_in
from kibitz.agents.orders.commands import parse
from kibitz.core.plaintext import one_line
from kibitz.games.protocol import Legal, Observation
from kibitz.saves.state import Model

_DESCRIBES = 60
"""Characters. A shorter answer leaves the scene as it was."""
_STAYING = ("take", "drop")
_REBUFF_AFTER = 3
"""So many commands with one and the same answer make that the game's way of saying no."""
_MOST_LISTED = _MOST_SCENES = 500
IDEA = 1.1
"""What an idea of the model's is worth: more than any guess, and less than an answer."""


def _key(text: str) -> str:
    return f"{zlib.crc32(' '.join(text.lower().split()).encode()):08x}"


class Scene(Model):
    key: str = ""
    described: str = ""
    last: str = ""
    listed: list[str] = []
    is_open: bool = msgspec.field(default=False, name="open")
    """The game also takes commands that it does not list."""
    score: int = 0
    gained: int = 0
    stale: int = 0
    was_refused: bool = False
    held: list[str] = []
    """What it has taken and not dropped, as far as the answers tell."""
    dialog: int = 0
    """Turns in a row at which the game has waited for an answer."""


class Experience(Model):
    scene: Scene = msgspec.field(default_factory=Scene)
    tried: dict[str, dict[str, tuple[int, float]]] = {}
    """In each scene, how often each command was given, and what it last gained."""
    answers: dict[str, list[str]] = {}
    """The first few commands that got each answer."""
    words: dict[str, tuple[int, int]] = {}
    """How often each verb has scored, and has been turned down."""
    unknown: dict[str, bool] = {}
    texts: dict[str, str] = {}
    """Each scene's description."""
    ways: dict[str, dict[str, str]] = {}
    """From each scene, the commands that have led to another."""
    ideas: dict[str, list[str]] = {}
    """The model's, for each scene that it was asked about."""
    refused_nouns: dict[str, dict[str, int]] = {}
    """For each noun, how often it was not understood in the same words."""

    def learn(self, command: str, seen: Observation, legal: Legal) -> None:
        """`legal` is kept, so that deciding needs no game."""
        old, words, text = self.scene, command.lower().split(), seen.text.lower()
        command = command.lower()
        gained = seen.score - old.score if command and not seen.restarted else 0
        shape = _key(re.sub(rf"\b({'|'.join(map(re.escape, words))})\b", "", text))
        askers = self.answers.setdefault(shape, [])
        is_new = not askers and not seen.refused
        if command not in askers and len(askers) < _REBUFF_AFTER:
            askers.append(command)
        is_rebuff = seen.refused or (len(askers) >= _REBUFF_AFTER and len(text) < 80)
        if words and old.key:
            tried = self.tried.setdefault(old.key, {})
            worth = -10 if seen.outcome in ("death", "defeat") or (seen.done and gained <= 0) else 0
            tried[command] = tried.get(command, (0, 0))[0] + 1, gained + worth
            wins, losses = self.words.get(words[0], (0, 0))
            self.words[words[0]] = wins + (gained > 0), losses + is_rebuff
        for word in words if len(text) < 80 else ():
            if re.search(rf"""["'“«]{re.escape(word)}[.,]?["'”»]""", text):
                self.unknown[word] = True  # As in: I don't know the word "end".
        listed = [each.text for each in legal.actions[:_MOST_LISTED]]
        describes = (
            len(text) >= _DESCRIBES and not is_rebuff and parse(command).verb not in _STAYING
        )
        moved = not seen.refused and (not old.key or seen.restarted or listed or describes)
        described = seen.text[-2000:] if moved else old.described
        self.scene = Scene(
            key=_key(seen.place or described),
            described=described,
            last=old.last if seen.refused else seen.text[-2000:],
            listed=listed,
            is_open=legal.open_ended,
            score=seen.score,
            gained=gained,
            stale=0 if is_new or gained > 0 else old.stale + 1,
            was_refused=is_rebuff or bool(refuses(text) and gained <= 0),
            held=[] if seen.restarted else old.held,
            dialog=old.dialog + 1 if dialog_in(seen.text) else 0,
        )
        self._map(old, command)
        if len(words) == 2 and not gained:
            self._note_noun(words[1], shape, text)

    def _map(self, old: Scene, command: str) -> None:
        scene, done = self.scene, parse(command)
        if scene.key not in self.texts and len(self.texts) < _MOST_SCENES:
            self.texts[scene.key] = one_line(scene.described, 400)
        if command and old.key in self.texts and old.key != scene.key and not done.things:
            self.ways.setdefault(old.key, {})[command] = scene.key
        if done.verb in ("take", "drop") and done.first and not scene.was_refused:
            scene.held = [each for each in scene.held if each != done.first]
            scene.held += [done.first] * (done.verb == "take")

    def _note_noun(self, noun: str, shape: str, text: str) -> None:
        if NO_SUCH_WORD.search(text) and len(text) < 80:
            answers = self.refused_nouns.setdefault(noun, {})
            answers[shape] = answers.get(shape, 0) + 1
            self.unknown |= {noun: True} if answers[shape] >= 2 else {}

    def options(self, language: Language | None) -> dict[str, float]:
        """Each with what it seems worth, the best first."""
        scene, tried = self.scene, self.tried.get(self.scene.key, {})
        found = dict.fromkeys(scene.listed, 1.0)
        if scene.is_open:
            barred = language.leaving.split() if language else ()
            guesses = [
                *suggested(f"{scene.described}\n{scene.last}", language),
                *((each, 0.3) for each in tried),
                *prompted(scene.last, language),
                *((each, IDEA) for each in self.ideas.get(scene.key, ())),
            ]
            for command, odds in sorted(guesses, key=lambda each: each[1]):
                found |= {} if command in barred or command in scene.listed else {command: odds}
        for command in found:
            times, points = tried.get(command.lower(), (0, 0))
            wins, losses = self.words.get(command.lower().partition(" ")[0], (0, 0))
            weight = min((1 + wins) / (1 + losses / 8), 2)
            pays = 2 if points > 0 else 0.01 if points < 0 else 1 / (1 + times) ** 2
            is_known = self.unknown.keys().isdisjoint(command.lower().split())
            found[command] *= weight * pays * (1 if is_known or points > 0 else 0.001)
        return dict(sorted(found.items(), key=lambda each: -each[1])) or {"help": 0}
