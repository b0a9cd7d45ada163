"""What each command does. Goods move only through here, whatever anybody says."""

from kibitz.games.village import looking
from kibitz.games.village.life import DONE, OFFERED, TAKEN, Event, Life, QuestProgress
from kibitz.games.village.parsing import Deed, Impossible, mentioned
from kibitz.games.village.world import COINS, DAY, World

WAKES_AT = 6 * 60
_WALK_MINUTES, _TALK_MINUTES = 10, 2


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


class Actor:
    """Carries out one person's commands. Each verb's method returns the minutes that it takes."""

    def __init__(self, world: World, state: Life, who: str, is_answer: bool = False) -> None:
        """An answer calls for no answer, or two villagers would talk for ever."""
        self.world, self.state, self.who, self.is_answer = world, state, who, is_answer
        self.me, self.names = state.people[who], world.names

    def do(self, deed: Deed) -> None:
        me, now = self.me, self.state.clock
        if minutes := getattr(self, f"_{deed.verb}")(deed):
            if self.is_answer:  # Whoever is asked something at work answers, and works on.
                me.free_at = max(me.free_at, now + minutes)
            else:
                me.free_at = max(me.free_at, now) + minutes
            me.asleep = deed.verb == "sleep"

    def _about(self, key: str, predicate: str) -> str:
        return f"{capital(self.names[key])} {predicate}"

    def _record(self, deed: Deed, predicate: str, *, only: list[str] | None = None) -> None:
        """Everybody present witnesses it, unless `only` says who does."""
        witnesses = [self.who, *(self.state.company(self.who) if only is None else only)]
        text, details = self._about(self.who, predicate), (deed.person, deed.thing, deed.words)
        self.state.events.append(
            Event(deed.verb, self.who, text, self.me.place, witnesses, *details)
        )

    def _show(self, deed: Deed, text: str) -> int:
        """It has no witness, and takes no time."""
        self.state.events.append(Event(deed.verb, self.who, text, self.me.place, []))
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
        people, lying = self.state.people, self.state.lying
        giver, taker = (
            people[k].has if k in people else lying.get(k, {}) for k in (source, target)
        )
        have = giver.get(item, 0)
        if source and have < count:
            few, none = f"only {self.world.counted(item, have)}", f"no {self.names.get(item, item)}"
            raise Impossible(self._about(source, f"has {few if have else none}."))
        giver[item], taker[item] = have - count, taker.get(item, 0) + count
        return self.world.counted(item, count)

    def _go(self, deed: Deed) -> int:
        place, name = deed.thing, self.names[deed.thing]
        if not (distance := self.world.distances(self.me.place)[place]):
            self._record(Deed("stay"), f"stays at {name}.", only=[])
            return 1
        self._record(Deed("leave", thing=place), f"leaves for {name}.")
        self.state.events[-1].witnesses.remove(self.who)
        self.me.place, self.me.talks_to = place, ""
        self._record(Deed("go", thing=place), f"comes to {name}.")
        if self.who == self.state.played:
            self._look(Deed("look"))
        return _WALK_MINUTES * distance

    def _find(self, deed: Deed) -> int:
        return self._go(Deed("go", thing=self.state.people[deed.person].place))

    def _listener(self, deed: Deed) -> str:
        if deed.person:
            return self._present(deed.person)
        company = self.state.company(self.who)
        if self.me.talks_to in company:
            return self.me.talks_to
        named = [key for key, _ in mentioned(self.world, company, deed.words)]
        return next(iter(named or company), "")

    def _say(self, deed: Deed) -> int:
        state, other, aloud = self.state, self._listener(deed), deed.verb == "say"
        if not other and not aloud:
            raise Impossible("There is nobody to whisper to.")
        to = f" to {self.names[other]}" if other else ""
        said = Deed(deed.verb, other, words=deed.words)
        self._record(said, f'{deed.verb}s{to}: "{deed.words}"', only=None if aloud else [other])
        if other:
            self.me.talks_to, state.people[other].talks_to = other, self.who
            state.answering = "" if self.is_answer or other == state.played else other
        return _TALK_MINUTES

    _whisper = _say

    def _give(self, deed: Deed) -> int:
        item, count = deed.thing, deed.count or 1
        goods = self._transfer(self.who, self._present(deed.person), item, count)
        self._record(deed, f"gives {goods} to {self.names[deed.person]}.")
        for key, progress in self.state.quests.items():
            (giver, quest), brought = self.world.quests[key], progress.brought
            is_open = progress.who == self.who and progress.status != DONE
            if is_open and giver == deed.person and item in quest.wants:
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
        self._record(Deed("reward", progress.who, key), words)

    def _trade(self, deed: Deed) -> int:
        buying, item, count = deed.verb == "buy", deed.thing, deed.count or 1
        people, company = self.world.characters, self.state.company(self.who)
        dealers = [k for k in company if item in (people[k].sells if buying else people[k].buys)]
        other = self._present(deed.person) if deed.person else next(iter(dealers), "")
        if other not in dealers:
            who = self._about(other, "does not") if other else "Nobody here will"
            raise Impossible(f"{who} {'sell' if buying else 'buy'} {self.names.get(item, COINS)}.")
        seller, buyer = (other, self.who) if buying else (self.who, other)
        goods = self._transfer(seller, buyer, item, count)
        price = self._transfer(buyer, seller, COINS, count * self.world.items[item].price)
        party = f"{'from' if buying else 'to'} {self.names[other]}"
        self._record(Deed(deed.verb, other, item), f"{deed.verb}s {goods} {party} for {price}.")
        return 5

    _buy = _sell = _trade

    def _take(self, deed: Deed) -> int:
        ends = (self.me.place, self.who) if deed.verb == "take" else (self.who, self.me.place)
        self._record(deed, f"{deed.verb}s {self._transfer(*ends, deed.thing, deed.count or 1)}.")
        return _TALK_MINUTES

    _drop = _take

    def _make(self, deed: Deed) -> int:
        item, count = self.world.items.get(deed.thing), deed.count or 1
        if item is None or item.made_at is None:
            raise Impossible("That cannot be made.")
        if item.made_at != self.me.place:
            raise Impossible(f"That is done at {self.names[item.made_at]}.")
        if count * item.minutes > DAY:
            raise Impossible("That would take more than a day.")
        for part, needed in item.made_of.items():
            self._transfer(self.who, "", part, needed * count)
        goods = self._transfer("", self.who, deed.thing, count)
        self._record(deed, f"{'makes' if item.made_of else 'gathers'} {goods}.")
        return count * item.minutes

    def _eat(self, deed: Deed) -> int:
        if deed.thing == COINS or not self.world.items[deed.thing].edible:
            raise Impossible("That is not for eating or drinking.")
        self._record(deed, f"has {self._transfer(self.who, '', deed.thing, deed.count or 1)}.")
        return 15

    def _offer(self, deed: Deed) -> int:
        (giver, quest), progress = self.world.quests[deed.thing], self.state.quests.get(deed.thing)
        if giver != self.who:
            raise Impossible("That quest is somebody else's to give.")
        if progress and progress.status != OFFERED:
            raise Impossible(f"That quest is {progress.status} already.")
        self.state.quests[deed.thing] = QuestProgress(OFFERED, self._present(deed.person))
        terms = f"{self.world.listed(quest.wants)}, for {self.world.listed(quest.pays)}"
        words = f'asks {self.names[deed.person]}: "{quest.says}" (A quest: {terms}.)'
        self._record(Deed("offer", deed.person, deed.thing, words=quest.says), words)
        return _TALK_MINUTES

    def _accept(self, deed: Deed) -> int:
        for key, progress in self.state.quests.items():
            if (progress.status, progress.who) == (OFFERED, self.who) and deed.thing in ("", key):
                progress.status, (giver, quest) = TAKEN, self.world.quests[key]
                words = f"agrees to bring {self.names[giver]} {self.world.listed(quest.wants)}."
                self._record(Deed("accept", giver, key), words)
                return 1
        raise Impossible("No such quest has been offered.")

    def _wait(self, deed: Deed) -> int:
        self._record(deed, f"{deed.verb}s.", only=[])
        return min(deed.count or (30 if deed.verb == "wait" else 90), DAY)

    _work = _wait

    def _sleep(self, deed: Deed) -> int:
        self._record(deed, "goes to sleep.", only=[])
        return (WAKES_AT - max(self.state.clock, self.me.free_at)) % DAY or DAY

    def _look(self, deed: Deed) -> int:
        return self._show(deed, looking.surroundings(self.world, self.state, self.who))

    def _inventory(self, deed: Deed) -> int:
        return self._show(deed, looking.belongings(self.world, self.state, self.who))

    def _quests(self, deed: Deed) -> int:
        lines = looking.quest_lines(self.world, self.state, self.who)
        return self._show(deed, "\n".join(lines) or "No quests.")

    def _help(self, deed: Deed) -> int:
        return self._show(deed, looking.HELP)

    def _become(self, deed: Deed) -> int:
        state, person = self.state, self.state.people[deed.person]
        state.played, state.answering = deed.person, ""
        person.free_at, person.asleep = state.clock, False
        around = looking.surroundings(self.world, state, deed.person)
        return self._show(deed, f"You are {self.names[deed.person]}.\n{around}")
