"""The agent of a village. It plays whoever's move it is, each from that one's own mind."""

from collections.abc import Mapping
from typing import Any, cast

from kibitz.agents.memory.mind import CAST, CLOCK, WORDING
from kibitz.agents.prompts import render
from kibitz.agents.protocol import HUMAN, Agent, Decision, Seat
from kibitz.agents.villager import activities, agenda, deciding, noticing
from kibitz.agents.villager.character import Character
from kibitz.agents.villager.lore import lore_of
from kibitz.games.protocol import Observation
from kibitz.games.village.game import Village
from kibitz.games.village.life import OFFERED
from kibitz.games.village.parsing import USAGE
from kibitz.games.village.world import VISITOR
from kibitz.saves.memory.text import Memory
from kibitz.saves.turn import Remark


class Cast(Agent):
    follows_playbook = True

    def __init__(self, seat: Seat) -> None:
        self.seat, self.game = seat, cast(Village, seat.game)
        self._lore = lore_of(self.game.world)
        self._all = {
            key: Character(seat, self.game, self._lore, key) for key in self.game.world.characters
        }

    async def decide(self, number: int, seen: Observation) -> Decision:
        return await deciding.decide(self._all[seen.actor], number)

    def _begin(self) -> None:
        world = self.game.world
        parts = {"people": [*world.characters], "places": [*world.places]}
        self.seat.state.set(
            CAST, {part: [world.names[key] for key in keys] for part, keys in parts.items()}
        )
        self.seat.state.set(WORDING, [dict(self._lore.wording), dict(self._lore.names)])
        for key, each in self._all.items():
            noticing.seed(each.mind, world, self._lore)
            each.set("persona", f"{each.written.persona} {each.written.voice}")
            if key != VISITOR:
                each.set("playbook", each.written.playbook)
                each.set("memory", Memory.parse(each.written.memory).markdown())

    def learn(self, number: int, decision: Decision | None, result: Observation) -> None:
        life, state = self.game.life, self.seat.state
        if decision is None:
            state.set(CLOCK, round(life.clock / 60, 3))
            self._begin()
            return
        if decision.errand and decision.by != HUMAN:
            self._carried_out(
                self._all[decision.errand["who"]], number, decision.errand, result.refused
            )
        if result.refused:
            return
        noticing.take_in(
            {key: each.mind for key, each in self._all.items()},
            self.game.world,
            self._lore,
            life,
            number,
        )
        for event in life.events:
            marks = {
                "go": f"at {event.place}",
                "say": f"with {event.other}",
                "whisper": f"with {event.other}",
            }
            if event.verb in marks:
                state.set(self._all[event.actor].mind.at("last", marks[event.verb]), life.clock)
        state.set(CLOCK, round(life.clock / 60, 3))

    def _carried_out(
        self, me: Character, number: int, errand: Mapping[str, Any], refused: bool
    ) -> None:
        if errand.get("step"):
            agenda.step_taken(me)
            return
        me.working.write(errand["slots"])
        self.seat.state.set(me.mind.at("last", errand["intent"]), self.game.life.clock)
        if hint := me.mind.get("hint"):
            me.set("hint", [hint[0], hint[1] + 1])
        if me.key != VISITOR:
            me.tactics.advance(number, errand["transition"], errand["variables"])
        if not refused:
            me.recaller.strengthen(number, errand["used"])
            if errand["task"]:
                agenda.take_on(me, errand["task"])

    def hear(self, number: int, remark: Remark) -> None:
        """A hint is for whom the person plays. A rejection is for whoever was about to act."""
        me = self._all[self.game.life.next if remark.action else self.game.played]
        if remark.kind != "tactic":
            me.set("hint", [render("memory/heard", **vars(remark)), 0])
        if remark.action:
            me.set("agenda", None)
            at, rejected = me.mind.get("rejected", default=[0, []])
            me.set("rejected", [number, [*rejected * (at == number), remark.action]])

    def facts(self, seen: Observation) -> Mapping[str, Any]:
        """Of whoever acted last."""
        events = self.game.life.events
        me = self._all[events[0].actor if events else VISITOR]
        return activities.facts_of(me, activities.possible(me, ()))

    def suggestions(self, seen: Observation) -> list[str]:
        world, life = self.game.world, self.game.life
        me, company = life.people[life.played], life.company(life.played)
        held = [item for item, count in me.has.items() if count]
        return [
            *(f"say to {who}: " for who in company),
            *(
                f"accept {key}"
                for key, each in life.quests.items()
                if (each.status, each.who) == (OFFERED, life.played)
            ),
            *(f"go {place}" for place in world.places if place != me.place),
            *(f"buy {item} from {who}" for who in company for item in world.characters[who].sells),
            *(f"give {item} to {who}" for who in company for item in held),
            *(f"take {item}" for item, count in life.lying[me.place].items() if count),
            *(f"make {key}" for key, item in world.items.items() if item.made_at == me.place),
            *(
                f"{verb} {who}"
                for verb in ("find", "become")
                for who in world.characters
                if who != life.played
            ),
            *USAGE,
        ]

    def words(self) -> list[str]:
        return [*self.game.world.names, *USAGE]
