"""What each command does. Goods move only through here, whatever anybody says."""

from collections.abc import Sequence

from kibitz.games.protocol import EDITION
from kibitz.games.village import descriptions
from kibitz.games.village.parsing import Command, Impossible, mentioned, parse_command
from kibitz.games.village.state import DONE, OFFERED, TAKEN, Event, QuestProgress, VillageState
from kibitz.games.village.world import COINS, DAY, World

WAKES_AT = 6 * 60
WALK_MINUTES, _TALK_MINUTES = 10, 2


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


class Actor:
    """Carries out one person's commands. Each verb's method returns the minutes that it takes."""

    def __init__(
        self,
        world: World,
        state: VillageState,
        who: str,
        is_answer: bool = False,
        edition: int = EDITION,
    ) -> None:
        """An answer calls for no answer, or two villagers would talk for ever."""
        self.world, self.state, self.who, self.is_answer = world, state, who, is_answer
        self.me, self.names, self.edition = state.people[who], world.names, edition

    def do(self, command: Command) -> None:
        me, now = self.me, self.state.clock
        if minutes := getattr(self, f"_{command.verb}")(command):
            if not self.is_answer:
                me.free_at = max(me.free_at, now) + minutes
                me.is_idle = command.verb in ("wait", "work")
            elif command.verb == "wait" and me.is_idle and self.edition >= 3:
                me.free_at = now + minutes  # It leaves off, to do what it has been asked.
            else:  # Whoever is asked something at work answers, and works on.
                me.free_at = max(me.free_at, now + minutes)
            me.asleep = command.verb == "sleep"

    def _about(self, key: str, predicate: str) -> str:
        return f"{capitalized(self.names[key])} {predicate}"

    def _record(self, command: Command, predicate: str, *, only: list[str] | None = None) -> None:
        """Everybody present witnesses it, unless `only` says who does."""
        witnesses = [self.who, *(self.state.company(self.who) if only is None else only)]
        text = self._about(self.who, predicate)
        details = command.person, command.thing, command.words, command.count or 0
        event = Event(command.verb, self.who, text, self.me.place, witnesses, *details)
        self.state.events.append(event)

    def _show(self, command: Command, text: str) -> int:
        """It has no witness, and takes no time."""
        self.state.events.append(Event(command.verb, self.who, text, self.me.place, []))
        return 0

    def _present(self, person: str) -> str:
        other = self.state.people[person]
        if person == self.who:
            raise Impossible("That takes somebody else.")
        if other.place != self.me.place:
            raise Impossible(self._about(person, "is not here."))
        if other.asleep:
            raise Impossible(self._about(person, "is asleep."))
        return person

    def _transfer(self, source: str, target: str, item: str, count: int) -> str:
        """Between people and places. An empty name is nowhere. Returns the goods in words."""
        stores = self.state.lying | {key: each.has for key, each in self.state.people.items()}
        giver, taker = stores.get(source, {}), stores.get(target, {})
        have = giver.get(item, 0)
        if source and have < count:
            few, none = f"only {self.world.counted(item, have)}", f"no {self.names.get(item, item)}"
            raise Impossible(self._about(source, f"has {few if have else none}."))
        giver[item], taker[item] = have - count, taker.get(item, 0) + count
        return self.world.counted(item, count)

    def _go(self, command: Command) -> int:
        place, name = command.thing, self.names[command.thing]
        if not (distance := self.world.distances(self.me.place)[place]):
            self._record(Command("stay"), f"stays at {name}.", only=[])
            return 1
        self._record(Command("leave", thing=place), f"leaves for {name}.")
        self.state.events[-1].witnesses.remove(self.who)
        self.me.place, self.me.talks_to = place, ""
        self._record(Command("go", thing=place), f"comes to {name}.")
        if self.who == self.state.played:
            self._look(Command("look"))
        return WALK_MINUTES * distance

    def _find(self, command: Command) -> int:
        """It looks where the person usually is, and then at the nearest place not yet tried."""
        world, here, goal = self.world, self.me.place, self.state.people[command.person].place
        if self.edition < 3 or here == goal:
            return self._go(Command("go", thing=goal))
        tried, steps, usual = [here], 0, world.characters[command.person].at
        while (last := tried[-1]) != goal:
            ahead = {key: far for key, far in world.distances(last).items() if key not in tried}
            tried.append(usual if usual in ahead else next(iter(ahead)))
            steps += ahead[tried[-1]]
        if in_vain := ", ".join(self.names[place] for place in tried[1:-1]):
            words = f"looks for {self.names[command.person]} in vain at {in_vain}."
            self._record(command, words, only=[])
        self._go(Command("go", thing=goal))
        return WALK_MINUTES * steps

    def _listener(self, command: Command) -> str:
        if command.person:
            return self._present(command.person)
        company = self.state.company(self.who)
        if self.me.talks_to in company:
            return self.me.talks_to
        named = [key for key, _ in mentioned(self.world, company, command.words)]
        return next(iter(named or company), "")

    def _say(self, command: Command) -> int:
        state, other, aloud = self.state, self._listener(command), command.verb == "say"
        if not other and not aloud:
            raise Impossible("There is nobody to whisper to.")
        to = f" to {self.names[other]}" if other else ""
        said = Command(command.verb, other, words=command.words)
        self._record(said, f'{said.verb}s{to}: "{said.words}"', only=None if aloud else [other])
        if other:
            self.me.talks_to, state.people[other].talks_to = other, self.who
            state.answering = "" if self.is_answer or other == state.played else other
        return _TALK_MINUTES

    _whisper = _say

    def _give(self, command: Command) -> int:
        item, count = command.thing, command.count or 1
        goods = self._transfer(self.who, self._present(command.person), item, count)
        self._record(command, f"gives {goods} to {self.names[command.person]}.")
        for key, progress in self.state.quests.items():
            (giver, quest), brought = self.world.quests[key], progress.brought
            is_open = progress.who == self.who and progress.status != DONE
            if is_open and giver == command.person and item in quest.wants:
                progress.status, brought[item] = TAKEN, brought.get(item, 0) + count
                if all(brought.get(each, 0) >= wanted for each, wanted in quest.wants.items()):
                    Actor(self.world, self.state, giver)._reward(key)
                break
        return _TALK_MINUTES

    def _reward(self, key: str) -> None:
        """With as much of what was promised as there is."""
        progress, quest = self.state.quests[key], self.world.quests[key][1]
        paid = {item: min(count, self.me.has.get(item, 0)) for item, count in quest.pays.items()}
        for item, count in paid.items():
            self._transfer(self.who, progress.who, item, count)
        progress.status = DONE
        terms = f"{self.world.listed(paid)} for {self.world.listed(quest.wants)}"
        short = ", which is less than was promised" * (paid != quest.pays)
        words = f"pays {self.names[progress.who]} {terms}{short}."
        self._record(Command("reward", progress.who, key), words)

    def _trade(self, command: Command) -> int:
        buying, item, count = command.verb == "buy", command.thing, command.count or 1
        people, company = self.world.characters, self.state.company(self.who)
        dealers = [k for k in company if item in (people[k].sells if buying else people[k].buys)]
        other = self._present(command.person) if command.person else next(iter(dealers), "")
        if other not in dealers:
            who = self._about(other, "does not") if other else "Nobody here will"
            raise Impossible(f"{who} {'sell' if buying else 'buy'} {self.names.get(item, COINS)}.")
        seller, buyer = (other, self.who) if buying else (self.who, other)
        goods = self._transfer(seller, buyer, item, count)
        price = self._transfer(buyer, seller, COINS, count * self.world.items[item].price)
        terms = f"{goods} {'from' if buying else 'to'} {self.names[other]} for {price}"
        self._record(Command(command.verb, other, item, count), f"{command.verb}s {terms}.")
        return 5

    _buy = _sell = _trade

    def _take(self, command: Command) -> int:
        ends = (self.me.place, self.who) if command.verb == "take" else (self.who, self.me.place)
        goods = self._transfer(*ends, command.thing, command.count or 1)
        self._record(command, f"{command.verb}s {goods}.")
        return _TALK_MINUTES

    _drop = _take

    def _make(self, command: Command) -> int:
        item, count = self.world.items.get(command.thing), command.count or 1
        if item is None or item.made_at is None:
            raise Impossible("That cannot be made.")
        if item.made_at != self.me.place:
            raise Impossible(f"That is done at {self.names[item.made_at]}.")
        if count * item.minutes > DAY:
            raise Impossible("That would take more than a day.")
        for part, needed in item.made_of.items():
            self._transfer(self.who, "", part, needed * count)
        goods = self._transfer("", self.who, command.thing, count)
        self._record(command, f"{'makes' if item.made_of else 'gathers'} {goods}.")
        return count * item.minutes

    def _eat(self, command: Command) -> int:
        if command.thing == COINS or not self.world.items[command.thing].edible:
            raise Impossible("That is not for eating or drinking.")
        goods = self._transfer(self.who, "", command.thing, command.count or 1)
        self._record(command, f"has {goods}.")
        return 15

    def _offer(self, command: Command) -> int:
        giver, quest = self.world.quests[command.thing]
        progress = self.state.quests.get(command.thing)
        if giver != self.who:
            raise Impossible("That quest is somebody else's to give.")
        if progress and progress.status != OFFERED:
            raise Impossible(f"That quest is {progress.status} already.")
        self.state.quests[command.thing] = QuestProgress(OFFERED, self._present(command.person))
        terms = f"{self.world.listed(quest.wants)}, for {self.world.listed(quest.pays)}"
        words = f'asks {self.names[command.person]}: "{quest.says}" (A quest: {terms}.)'
        self._record(Command("offer", command.person, command.thing, words=quest.says), words)
        return _TALK_MINUTES

    def _accept(self, command: Command) -> int:
        for key, progress in self.state.quests.items():
            is_offered = progress.status == OFFERED and progress.who == self.who
            if is_offered and command.thing in ("", key):
                progress.status, (giver, quest) = TAKEN, self.world.quests[key]
                if self.edition >= 3:  # Or the giver would know of it without having heard.
                    self._present(giver)
                words = f"agrees to bring {self.names[giver]} {self.world.listed(quest.wants)}."
                self._record(Command("accept", giver, key), words)
                return 1
        raise Impossible("No such quest has been offered.")

    def _wait(self, command: Command) -> int:
        self._record(command, f"{command.verb}s.", only=[])
        return min(command.count or (30 if command.verb == "wait" else 90), DAY)

    _work = _wait

    def _sleep(self, command: Command) -> int:
        self._record(command, "goes to sleep.", only=[])
        return (WAKES_AT - max(self.state.clock, self.me.free_at)) % DAY or DAY

    def _look(self, command: Command) -> int:
        return self._show(command, descriptions.surroundings(self.world, self.state, self.who))

    def _inventory(self, command: Command) -> int:
        return self._show(command, descriptions.belongings(self.world, self.state, self.who))

    def _quests(self, command: Command) -> int:
        lines = descriptions.quest_lines(self.world, self.state, self.who)
        return self._show(command, "\n".join(lines) or "No quests.")

    def _help(self, command: Command) -> int:
        return self._show(command, descriptions.HELP)

    def _become(self, command: Command) -> int:
        state, person = self.state, self.state.people[command.person]
        state.played, state.answering = command.person, ""
        person.free_at, person.asleep = state.clock, False
        around = descriptions.surroundings(self.world, state, command.person)
        return self._show(command, f"You are {self.names[command.person]}.\n{around}")


def played_out(
    world: World,
    before: VillageState,
    who: str,
    texts: Sequence[str],
    is_answer: bool = False,
    edition: int = EDITION,
) -> VillageState:
    """On a copy, which it returns. It raises `Impossible`."""
    state = before.copy()
    state.events, state.began = [], state.clock
    for text in texts:
        Actor(world, state, who, is_answer, edition).do(parse_command(world, text, edition))
    return state
