"""What each deed does. Nothing changes hands but through here, whatever anybody says."""

from dataclasses import dataclass

from kibitz.games.village import looking
from kibitz.games.village.life import DONE, OFFERED, TAKEN, Event, Life, Standing
from kibitz.games.village.parsing import Deed, Impossible, mentioned
from kibitz.games.village.world import COINS, World

_A_WALK, _A_WORD, WAKES_AT, _LONGEST_WAIT = 10, 2, 6 * 60, 24 * 60


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


@dataclass
class Doing:
    """Each method is a verb, and returns the minutes that it takes."""

    world: World
    life: Life
    who: str
    is_answer: bool = False
    """An answer obliges nobody, or two villagers would talk for ever."""

    def do(self, deed: Deed) -> None:
        life, me = self.life, self.life.people[self.who]
        minutes: int = getattr(self, f"_{deed.verb}")(deed)
        if minutes:
            # Whoever is asked something at work answers, and works on.
            me.free_at = (
                max(me.free_at, life.clock + minutes)
                if self.is_answer
                else max(me.free_at, life.clock) + minutes
            )
            me.asleep = deed.verb == "sleep"

    def _name(self, key: str) -> str:
        return self.world.names[key]

    def _seen(self, deed: Deed, text: str, *, only: list[str] | None = None) -> None:
        life = self.life
        witnesses = [self.who, *(life.company(self.who) if only is None else only)]
        text, place = f"{capital(self._name(self.who))} {text}", life.people[self.who].place
        life.events.append(
            Event(deed.verb, self.who, text, place, witnesses, deed.person, deed.thing, deed.words)
        )

    def _told(self, deed: Deed, text: str) -> int:
        self.life.events.append(
            Event(deed.verb, self.who, text, self.life.people[self.who].place, [])
        )
        return 0

    def _here(self, person: str) -> str:
        other = self.life.people[person]
        if person == self.who:
            raise Impossible("That takes somebody else.")
        if other.place != self.life.people[self.who].place:
            raise Impossible(f"{capital(self._name(person))} is not here.")
        if other.asleep:
            raise Impossible(f"{capital(self._name(person))} is asleep.")
        return person

    def _hand(self, source: str, target: str, item: str, count: int) -> None:
        """Between people and places. An empty name is nowhere."""
        people, lying = self.life.people, self.life.lying
        giver, taker = (
            people[k].has if k in people else lying.get(k, {}) for k in (source, target)
        )
        if source and (have := giver.get(item, 0)) < count:
            lacks = (
                f"only {self.world.counted(item, have)}"
                if have
                else f"no {self.world.names.get(item, item)}"
            )
            raise Impossible(f"{capital(self._name(source))} has {lacks}.")
        giver[item], taker[item] = giver.get(item, 0) - count, taker.get(item, 0) + count

    def _go(self, deed: Deed) -> int:
        me = self.life.people[self.who]
        if not (far := self.world.distances(me.place)[deed.thing]):
            self._seen(Deed("stay"), f"stays at {self._name(deed.thing)}.", only=[])
            return 1
        self._seen(Deed("leave", thing=deed.thing), f"leaves for {self._name(deed.thing)}.")
        self.life.events[-1].witnesses.remove(self.who)
        me.place, me.talks_to = deed.thing, ""
        self._seen(Deed("go", thing=deed.thing), f"comes to {self._name(deed.thing)}.")
        if self.who == self.life.played:
            self._look(Deed("look"))
        return _A_WALK * far

    def _find(self, deed: Deed) -> int:
        return self._go(Deed("go", thing=self.life.people[deed.person].place))

    def _listener(self, deed: Deed) -> str:
        company, last = self.life.company(self.who), self.life.people[self.who].talks_to
        named = [key for key, _ in mentioned(self.world, company, deed.words)]
        return (
            self._here(deed.person)
            if deed.person
            else [*[last] * (last in company), *named, *company, ""][0]
        )

    def _say(self, deed: Deed) -> int:
        life, other, aloud = self.life, self._listener(deed), deed.verb == "say"
        if not other and not aloud:
            raise Impossible("There is nobody to whisper to.")
        to = f" to {self._name(other)}" if other else ""
        said = Deed(deed.verb, other, words=deed.words)
        self._seen(said, f'{deed.verb}s{to}: "{deed.words}"', only=None if aloud else [other])
        if other:
            life.people[self.who].talks_to, life.people[other].talks_to = other, self.who
            life.answering = "" if self.is_answer or other == life.played else other
        return _A_WORD

    _whisper = _say

    def _give(self, deed: Deed) -> int:
        count = deed.count or 1
        self._hand(self.who, self._here(deed.person), deed.thing, count)
        self._seen(
            deed, f"gives {self.world.counted(deed.thing, count)} to {self._name(deed.person)}."
        )
        for key, standing in self.life.quests.items():
            giver, quest = self.world.quests[key]
            if (
                (giver, standing.who) == (deed.person, self.who)
                and standing.status != DONE
                and deed.thing in quest.wants
            ):
                standing.status = TAKEN
                standing.brought[deed.thing] = standing.brought.get(deed.thing, 0) + count
                if all(
                    standing.brought.get(item, 0) >= wanted for item, wanted in quest.wants.items()
                ):
                    Doing(self.world, self.life, giver)._reward(key)
                break
        return _A_WORD

    def _reward(self, key: str) -> None:
        """With as much of what was promised as there is."""
        standing, has = self.life.quests[key], self.life.people[self.who].has
        promised = self.world.quests[key][1].pays
        paid = {item: min(count, has.get(item, 0)) for item, count in promised.items()}
        for item, count in paid.items():
            self._hand(self.who, standing.who, item, count)
        standing.status, short = DONE, ", which is less than was promised" * (paid != promised)
        wanted = self.world.listed(self.world.quests[key][1].wants)
        words = f"pays {self._name(standing.who)} {self.world.listed(paid)} for {wanted}{short}."
        self._seen(Deed("reward", standing.who, key), words)

    def _trade(self, deed: Deed) -> int:
        buying, count, people = deed.verb == "buy", deed.count or 1, self.world.characters
        dealers = [
            k
            for k in self.life.company(self.who)
            if deed.thing in (people[k].sells if buying else people[k].buys)
        ]
        if (deed.person and self._here(deed.person) not in dealers) or not dealers:
            who = (
                f"{capital(self._name(deed.person))} does not"
                if deed.person
                else "Nobody here will"
            )
            raise Impossible(
                f"{who} {'sell' if buying else 'buy'} {self.world.names.get(deed.thing, COINS)}."
            )
        other, price = deed.person or dealers[0], count * self.world.items[deed.thing].price
        seller, buyer = (other, self.who) if buying else (self.who, other)
        self._hand(seller, buyer, deed.thing, count)
        self._hand(buyer, seller, COINS, price)
        goods, party = (
            self.world.counted(deed.thing, count),
            f"{'from' if buying else 'to'} {self._name(other)}",
        )
        self._seen(
            Deed(deed.verb, other, deed.thing),
            f"{deed.verb}s {goods} {party} for {self.world.counted(COINS, price)}.",
        )
        return 5

    _buy = _sell = _trade

    def _take(self, deed: Deed) -> int:
        ends = self.life.people[self.who].place, self.who
        self._hand(*(ends if deed.verb == "take" else ends[::-1]), deed.thing, deed.count or 1)
        self._seen(deed, f"{deed.verb}s {self.world.counted(deed.thing, deed.count or 1)}.")
        return _A_WORD

    _drop = _take

    def _make(self, deed: Deed) -> int:
        item, count = self.world.items.get(deed.thing), deed.count or 1
        if item is None or item.made_at is None:
            raise Impossible("That cannot be made.")
        if item.made_at != self.life.people[self.who].place:
            raise Impossible(f"That is done at {self._name(item.made_at)}.")
        if count * item.minutes > _LONGEST_WAIT:
            raise Impossible("That would take more than a day.")
        for part, needed in item.made_of.items():
            self._hand(self.who, "", part, needed * count)
        self._hand("", self.who, deed.thing, count)
        self._seen(
            deed,
            f"{'makes' if item.made_of else 'gathers'} {self.world.counted(deed.thing, count)}.",
        )
        return count * item.minutes

    def _eat(self, deed: Deed) -> int:
        if deed.thing == COINS or not self.world.items[deed.thing].edible:
            raise Impossible("That is not for eating or drinking.")
        self._hand(self.who, "", deed.thing, deed.count or 1)
        self._seen(deed, f"has {self.world.counted(deed.thing, deed.count or 1)}.")
        return 15

    def _offer(self, deed: Deed) -> int:
        (giver, quest), standing = self.world.quests[deed.thing], self.life.quests.get(deed.thing)
        if giver != self.who:
            raise Impossible("That quest is somebody else's to give.")
        if standing and standing.status != OFFERED:
            raise Impossible(f"That quest is {standing.status} already.")
        self.life.quests[deed.thing] = Standing(OFFERED, self._here(deed.person))
        terms = f"{self.world.listed(quest.wants)}, for {self.world.listed(quest.pays)}"
        words = f'asks {self._name(deed.person)}: "{quest.says}" (A quest: {terms}.)'
        self._seen(Deed("offer", deed.person, deed.thing, words=quest.says), words)
        return _A_WORD

    def _accept(self, deed: Deed) -> int:
        for key, standing in self.life.quests.items():
            if (standing.status, standing.who) == (OFFERED, self.who) and deed.thing in ("", key):
                standing.status, (giver, quest) = TAKEN, self.world.quests[key]
                self._seen(
                    Deed("accept", giver, key),
                    f"agrees to bring {self._name(giver)} {self.world.listed(quest.wants)}.",
                )
                return 1
        raise Impossible("No such quest has been offered.")

    def _wait(self, deed: Deed) -> int:
        self._seen(deed, f"{deed.verb}s.", only=[])
        return min(deed.count or (30 if deed.verb == "wait" else 90), _LONGEST_WAIT)

    _work = _wait

    def _sleep(self, deed: Deed) -> int:
        self._seen(deed, "goes to sleep.", only=[])
        return (WAKES_AT - max(self.life.clock, self.life.people[self.who].free_at)) % 1440 or 1440

    def _look(self, deed: Deed) -> int:
        return self._told(deed, looking.surroundings(self.world, self.life, self.who))

    def _inventory(self, deed: Deed) -> int:
        return self._told(deed, looking.belongings(self.world, self.life, self.who))

    def _quests(self, deed: Deed) -> int:
        return self._told(
            deed, "\n".join(looking.quest_lines(self.world, self.life, self.who)) or "No quests."
        )

    def _help(self, deed: Deed) -> int:
        return self._told(deed, looking.HELP)

    def _become(self, deed: Deed) -> int:
        life, person = self.life, self.life.people[deed.person]
        life.played, life.answering = deed.person, ""
        person.free_at, person.asleep = life.clock, False
        around = looking.surroundings(self.world, life, deed.person)
        return self._told(
            deed,
            f"You are {self._name(deed.person)}.\n{around}",
        )
