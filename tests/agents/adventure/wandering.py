"""The rule-based player on a real story, with no runner: type commands, then ask what it knows."""

from dataclasses import replace

from kibitz.agents.adventure.strategy.policy import Policy
from kibitz.agents.adventure.world.chart import chart_of
from kibitz.agents.protocol import Decision
from kibitz.agents.runner.offline import Offline
from kibitz.games.protocol import Action, Observation
from kibitz.saves.memory.text import Memory
from kibitz.saves.state import State


class Wanderer:
    def __init__(self, game):
        self.game, self.state = game, State()
        self.policy = Policy(self.state, game.vocabulary, Offline(Memory()), may_rewind=False)
        self.world = self.policy.world
        self.remarks = []
        self.trail = []
        """For each turn, the room by the agent's reckoning and by the interpreter's."""
        self._learn(None, game.observe())

    def _learn(self, command, answer):
        decision = command and Decision((Action(command),), "human")
        self.outcome, remarks = self.policy.learn(
            len(self.trail), decision, replace(answer, state={})
        )
        self.remarks += remarks
        self.trail.append((self.scene.room, answer.state.get("room")))

    def type(self, *commands):
        for command in commands:
            self._learn(command, self.game.act([Action(command)]))
        return self.outcome

    def imagine(self, command, text, place=None, **more):
        """A turn that the story never played."""
        place = place or self.world.here.name
        self._learn(command, Observation(text, **{"score": self.scene.score} | more, place=place))
        return self.outcome

    def worth(self, command):
        return next((o.worth for o in self.policy.menu.options() if o.command == command), 0)

    @property
    def scene(self):
        return self.world.scene

    @property
    def best(self):
        return self.policy.menu.options()[0].command

    @property
    def chart(self):
        return chart_of(self.state)

    @property
    def here(self):
        return self.chart.places[self.scene.room]
