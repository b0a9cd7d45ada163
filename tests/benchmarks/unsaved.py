"""Playing a story with the real agent and no save, for benchmarks that play very many turns."""

import hashlib
import json
import random
import re
from collections import Counter
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from kibitz.agents.kinds import kind_named
from kibitz.agents.models.asker import Connection
from kibitz.agents.models.chat import ModelCard, Reply
from kibitz.agents.options import Options
from kibitz.agents.playbook.reading import parse_playbook
from kibitz.agents.runner.loading import OPTIONS, load_agent
from kibitz.agents.runner.offline import Offline
from kibitz.app.launching import Launcher
from kibitz.app.settings import load_settings
from kibitz.app.terminal import agreeing
from kibitz.games.protocol import GameSpec
from kibitz.games.registry import open_game
from kibitz.saves.credit import GAME
from kibitz.saves.memory.text import Memory
from kibitz.saves.state import State
from kibitz.saves.totals import Totals
from tests.games.adventure.agreement import bare_jericho
from tests.stories import suite_story

TEN = (
    *("zork1", "zork3", "detective", "deephome", "ludicorp"),
    *("pentari", "library", "balances", "temple", "enchanter"),
)
TUNING = (
    *TEN,
    *("advent", "anchor", "ballyhoo", "curses", "cutthroat", "enter", "hhgg", "hollywood"),
    *("huntdark", "infidel", "lgop", "lostpig", "lurking", "murdac", "partyfoul", "planetfall"),
    *("plundered", "seastalker", "sherlock", "sorcerer", "spellbrkr", "theatre", "trinity"),
    *("tryst205", "weapon", "wishbringer", "yomomma"),
)


class Run(Offline):
    def __init__(self, spec, options, connect):
        super().__init__(Memory())
        self.game, self.state, self.connection = open_game(spec), State(), Connection(connect)
        self.state.set(OPTIONS, asdict(options))
        playbook = parse_playbook(kind_named(spec.kind).playbook.read_text(), "", spec.kind)
        self.log, self.turns, self.calls = [], 0, 0
        self.loaded = load_agent(
            spec, self.game, self.state, self, playbook, self.connection, self, self._remark, self
        )
        self.loaded.agent.learn(0, None, self.loaded.seen())
        self.best = self.game.observe().score
        self._points = Counter({GAME: self.best})
        self.best_points = self._points.copy()

    def _remark(self, remark):
        self.log.append(f"  {remark.words}")

    def ended(self, call):
        self.calls += 1
        Totals.of(self.state).count_call(call)

    def play(self, decision):
        self.turns += 1
        loaded, before = self.loaded, self.game.observe().score
        result = self.game.act(decision.actions)
        loaded.tactics.advance(self.turns, decision.transition, decision.variables)
        loaded.agent.learn(self.turns, decision, loaded.visible(result))
        by = Totals.of(self.state).by
        by[decision.by] = by.get(decision.by, 0) + 1
        if result.restarted:
            self._points, before = Counter({GAME: result.score}), result.score
        self._points[decision.chosen_by.value] += result.score - before
        if result.score > self.best:
            self.best, self.best_points = result.score, self._points.copy()
        gain = f" ({result.score - before:+d})" * (result.score != before)
        said = " ".join(result.text.split())[:100]
        self.log.append(f"{self.turns} {decision.chosen_by} > {decision.action}{gain}: {said}")
        return result

    async def step(self):
        return self.play(await self.loaded.decide(self.turns + 1))

    def close(self):
        self.game.close()


def unsaved(name, seed, connect=None, **options):
    source = name if name == "tidewater" else str(suite_story(name))
    return Run(GameSpec("adventure", source, seed), Options(**options), connect)


def walkthrough(name):
    _, commands, seed = bare_jericho(suite_story(name))
    return [command.lower() for command in commands], seed


def add_model_flags(parser):
    parser.add_argument("--model", default="none")
    parser.add_argument("--server", default="", help="as for kibitz play")
    parser.add_argument("--jobs", type=int, default=1, help="requests at once")
    parser.add_argument("--replies", type=Path, help="a file that keeps the model's replies")


@contextmanager
def asking(arguments):
    """Connects to the model. A prompt that it has answered before gets the same reply."""
    launcher, path = Launcher(load_settings(server=arguments.server)), arguments.replies
    lines = path.read_text().splitlines() if path and path.exists() else []
    replies = dict(map(json.loads, lines))

    async def connect():
        return Remembering(await launcher.models.connect(), replies, path)

    try:
        launcher.ready_model(arguments.model, agreeing(False))
        yield connect
    finally:
        launcher.close()


@dataclass
class Remembering:
    server: object
    replies: dict
    path: Path | None

    async def card(self, model):
        return await self.server.card(model)

    async def chat(self, request, on_text):
        asked = repr((request.model, request.messages, request.temperature)).encode()
        if (key := hashlib.sha256(asked).hexdigest()) not in self.replies:
            self.replies[key] = asdict(await self.server.chat(request, on_text))
            if self.path:
                with self.path.open("a") as file:
                    print(json.dumps([key, self.replies[key]]), file=file)
        return Reply(**self.replies[key])

    async def close(self):
        await self.server.close()


@dataclass
class RandomModel:
    """It keeps to the schema, and fills free text with a verb and words of the question."""

    dice: random.Random = field(default_factory=random.Random)

    async def card(self, model):
        return ModelCard(model, 32768, thinks=False)

    async def chat(self, request, on_text):
        words = re.findall("[a-z]{3,}", request.messages[-1].content.lower())
        return Reply(json.dumps(self._value(request.schema, words)))

    def _value(self, schema, words):
        dice = self.dice
        if "enum" in schema:
            return dice.choice(schema["enum"])
        if schema["type"] == "object":
            return {key: self._value(each, words) for key, each in schema["properties"].items()}
        if schema["type"] == "array":
            return [self._value(schema["items"], words) for _ in range(schema["maxItems"])]
        verbs = re.search(r"\(([a-z|]+)\)", schema.get("pattern", "(put|give|throw|attack|drop)"))
        link = dice.choice(("", "in", "to", "at", "with"))
        parts = [dice.choice(verbs[1].split("|")), dice.choice(words)]
        return " ".join(parts + [link, dice.choice(words)] * bool(link))

    async def close(self):
        pass
