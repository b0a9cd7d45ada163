"""The agent of a village. It plays whoever's move it is, each from that one's own mind."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast

from kibitz.agents.memory.intention import Intention, Origin
from kibitz.agents.memory.mind import Names, SharedState
from kibitz.agents.protocol import HUMAN, Agent, Decision, Runtime
from kibitz.agents.villager import activities, agenda, perception
from kibitz.agents.villager.character import Character
from kibitz.agents.villager.deciding import CharacterAgent, Choice
from kibitz.agents.villager.intentions import notes, outcomes, promising, pursuing
from kibitz.agents.villager.knowledge import rules_of
from kibitz.agents.villager.tasks import Tasks
from kibitz.games.protocol import Observation
from kibitz.games.village.game import Village
from kibitz.games.village.parsing import USAGE
from kibitz.games.village.state import OFFERED
from kibitz.games.village.world import VISITOR
from kibitz.saves.memory.text import Memory
from kibitz.saves.turn import Remark


class VillageAgent(Agent):
    follows_playbook = True

    def __init__(self, runtime: Runtime) -> None:
        self.runtime, self.game = runtime, cast(Village, runtime.game)
        self._rules = rules_of(self.game.world)
        self._shared = runtime.state.model(SharedState)
        self._all = {
            key: Character(runtime, self.game, self._rules, key)
            for key in self.game.world.characters
        }

    async def decide(self, number: int, seen: Observation) -> Decision:
        await self.read_notes()
        me = self._all[seen.actor]
        decision = await CharacterAgent(me, await me.model()).decide(number, seen)
        # The screen draws a turn's path on the run's own playbook.
        return replace(decision, path={}) if decision.has_own_playbook else decision

    def has_notes_to_read(self) -> bool:
        return any(map(notes.is_behind, self._all.values()))

    async def read_notes(self) -> None:
        for each in filter(notes.is_behind, self._all.values()):
            await notes.catch_up(each, self.game.state.turn + 1)

    def _begin(self) -> None:
        world = self.game.world
        self._shared.names = Names(
            people=[world.names[key] for key in world.characters],
            places=[world.names[key] for key in world.places],
        )
        self._shared.wording = dict(self._rules.wording), dict(self._rules.names)
        for key, each in self._all.items():
            perception.seed(each.mind, world, self._rules)
            each.state.persona = f"{each.profile.persona} {each.profile.voice}"
            if key != VISITOR:
                each.mind.playbook = each.profile.playbook
                each.mind.memory = Memory.parse(each.profile.memory).markdown()

    def learn(self, number: int, decision: Decision | None, result: Observation) -> None:
        village = self.game.state
        if decision is None:
            self._shared.clock = round(village.clock / 60, 3)
            self._begin()
            return
        if decision.follow_up and decision.by != HUMAN:
            self._carry_out(decision, number, result)
        else:
            for each in self._all.values():
                CharacterAgent(each).advice.rejected.clear()
        if result.refused:
            return
        minds = {key: each.mind for key, each in self._all.items()}
        perception.take_in(minds, self.game.world, village, number)
        for each in self._all.values():
            outcomes.settle(each, number)
        for event in village.events:
            last_done = self._all[event.actor].state.last_done
            if event.verb == "go":
                last_done[f"at {event.place}"] = village.clock
            elif event.verb in ("say", "whisper"):
                last_done[f"with {event.other}"] = village.clock
                if event.other:
                    self._all[event.other].state.heard_a_person = decision.by == HUMAN
        self._shared.clock = round(village.clock / 60, 3)

    def _carry_out(self, decision: Decision, number: int, result: Observation) -> None:
        choice: Choice = decision.follow_up
        me = self._all[choice.who]
        CharacterAgent(me).prompter.close(decision)
        if step := choice.step:
            if not result.refused:
                if step.agenda:
                    agenda.step_taken(me, step.agenda, choice.place)
                pursuing.step_taken(me, step, choice.place)
            elif step.agenda:
                agenda.step_refused(me, step.agenda, number, result.text)
            elif step.intention:
                pursuing.set_back(me, step.intention, number, result.text)
            return
        me.mind.slots |= choice.slots
        me.state.last_done[choice.intent] = self.game.state.clock
        if me.key != VISITOR:
            me.tactics.advance(number, decision.transition, decision.variables)
        if result.refused:
            return
        me.retriever.strengthen(number, choice.used)
        if choice.task:
            agenda.take_on(me, choice.task)
        for promise in choice.promises:
            promising.record(me, self._all[promise.to], promise, number)

    def hear(self, number: int, remark: Remark) -> None:
        """A hint is for whom the person plays. A rejection is for whoever was about to act."""
        me = self._all[self.game.state.next if remark.action else self.game.played]
        if remark.kind != "tactic":
            CharacterAgent(me).hear(number, remark)
        if remark.kind == "hint":
            me.mind.add_intention(Intention(remark.text, Origin.HINT))
        if remark.action:
            me.state.agenda = None

    def facts(self, seen: Observation) -> Mapping[str, Any]:
        """Of whoever acted last."""
        events = self.game.state.events
        me = self._all[events[0].actor if events else VISITOR]
        return activities.facts_of(me, activities.possible(me, Tasks(self.game, me.mind)))

    def suggestions(self, seen: Observation) -> list[str]:
        world, village = self.game.world, self.game.state
        me, company = village.people[village.played], village.company(village.played)
        held = [item for item, count in me.has.items() if count]
        offered = (key for key, each in village.quests.items() if each.status == OFFERED)
        deeds = [
            *(f"accept {key}" for key in offered),
            *(f"go {place}" for place in world.places if place != me.place),
            *(f"buy {item} from {who}" for who in company for item in world.characters[who].sells),
            *(f"give {item} to {who}" for who in company for item in held),
            *(f"take {item}" for item, count in village.lying[me.place].items() if count),
            *(f"make {key}" for key, item in world.items.items() if item.made_at == me.place),
        ]
        tasks = Tasks(self.game, self._all[village.played].mind)
        return [
            *(f"say to {who}: " for who in company),
            *(deed for deed in deeds if not tasks.dry_run("", [deed])),
            *(
                f"{verb} {who}"
                for verb in ("find", "become")
                for who in world.characters
                if who != village.played
            ),
            *USAGE,
        ]

    def words(self) -> list[str]:
        return [*self.game.world.names, *USAGE]
