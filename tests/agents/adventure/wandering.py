"""An adventurer's wits on a real story, with no runner: type commands, then ask what it knows."""

from dataclasses import replace
from types import SimpleNamespace

from kibitz.agents.adventure.chart import chart_of
from kibitz.agents.adventure.wits import Wits
from kibitz.agents.protocol import Decision
from kibitz.agents.runner.wings import Wings
from kibitz.games.protocol import Action, Observation
from kibitz.saves.memory.text import Memory
from kibitz.saves.state import State


class Wanderer:
    def __init__(self, game):
        self.game, self.state = game, State()
        self.wits = Wits(
            SimpleNamespace(game=game, state=self.state, course=Wings(Memory())), may_rewind=False
        )
        self.scene = self.wits.scene
        self.remarks = []
        self.trail = []
        """For each turn, the room by the agent's reckoning and by the interpreter's."""
        self._learn(None, game.observe())

    def _learn(self, command, answer):
        decision = command and Decision((Action(command),), "human")
        self.lesson, remarks = self.wits.learn(len(self.trail), decision, replace(answer, state={}))
        self.remarks += remarks
        self.trail.append((self.scene.room, answer.state.get("room")))

    def type(self, *commands):
        for command in commands:
            self._learn(command, self.game.act([Action(command)]))
        return self.lesson

    def imagine(self, command, text, place=None, **more):
        """A turn that the story never played."""
        place = place or self.scene.atlas.room(self.scene.room)["name"]
        self._learn(command, Observation(text, **{"score": self.scene.score} | more, place=place))
        return self.lesson

    def worth(self, command):
        return next((o.worth for o in self.wits.options() if o.command == command), 0)

    @property
    def best(self):
        return self.wits.options()[0].command

    @property
    def chart(self):
        return chart_of(self.state)

    @property
    def here(self):
        return self.chart.places[self.scene.room]
