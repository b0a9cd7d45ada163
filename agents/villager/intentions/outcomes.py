"""An intention is taken on, and then kept, or dropped for a reason that is remembered."""

from collections.abc import Iterator

from msgspec.structs import replace

from kibitz.agents.memory.forgetting import Record
from kibitz.agents.memory.intention import INTENTION, Deed, Intention, Origin, Status, Verb
from kibitz.agents.villager.character import Character
from kibitz.agents.villager.intentions import secrets, wording
from kibitz.agents.villager.perception import conveys
from kibitz.games.village.actions import capitalized
from kibitz.games.village.state import Event
from kibitz.games.village.world import DAY, time_in_words
from kibitz.saves.turn import Remark

EARLY = 15
"""Minutes ahead of its time, from which a meeting counts."""
_MOST_CLOSED, _IMPORTANCE = 30, 0.7
_PAST_SHOWN, _MOST_SHOWN = 2, 8
_SPEECH = ("say", "whisper")


def open_ones(me: Character) -> Iterator[tuple[str, Intention, Deed]]:
    for key, each in list(me.mind.intentions.items()):
        if each.deed and each.is_open:
            yield key, each, each.deed


def in_mind(me: Character, listener: str) -> list[Intention]:
    """For its prompt: the last that were promised to the listener, and the open ones. No secret."""
    known = [e for e in me.mind.intentions.values() if e.deed and e.deed.verb is not Verb.SECRET]
    ended = (each for each in known if each.status in (Status.KEPT, Status.DROPPED))
    past = [each for each in ended if listener and each.to == listener][-_PAST_SHOWN:]
    return [*past, *(each for each in known if each.is_open)][-_MOST_SHOWN:]


def in_words(me: Character, deed: Deed, you: str = "") -> str:
    return wording.in_words(deed, me.game.world, me.game.state.clock, you)


def formed(me: Character, deed: Deed, like: Intention) -> Intention:
    """`like` has the words that it came of."""
    status = Status.STANDING if deed.is_standing else Status.WAITING
    words, clock = in_words(me, deed), me.game.state.clock
    lists = {"sources": [*like.sources], "hearers": [*like.hearers]}
    return replace(like, deed=deed, words=words, status=status, why="", made=clock, **lists)


def take_on(me: Character, intention: Intention) -> None:
    mind = me.mind
    if intention.origin is not Origin.NOTE and any(d == intention.deed for *_, d in open_ones(me)):
        return
    mind.add_intention(intention)
    closed = [
        key
        for key, each in mind.intentions.items()
        if not each.is_open and each.status is not Status.UNREAD and each.origin is not Origin.NOTE
    ]
    for key in closed[:-_MOST_CLOSED]:
        del mind.intentions[key]
    if intention.status is Status.REFUSED:
        _tell(me, f"will not {intention.words}", intention.why)
    else:
        _tell(me, f"{'promises' if intention.to else 'means'} to {intention.words}")


def _tell(me: Character, predicate: str, why: str = "") -> None:
    stop = "" if predicate.endswith((".", "?", "!")) else "."
    words = f"{me.mind.title} {predicate}{stop}" + f' "{why}"' * bool(why)
    me.runtime.remark(Remark(INTENTION, words))


def close(me: Character, intention: Intention, turn: int, why: str = "") -> None:
    """It is kept, unless there is a reason why not. A daily one is then due again."""
    deed, day = intention.deed, _end(me, intention, turn, why)
    assert deed
    if deed.daily and deed.at is not None:
        intention.deed = replace(deed, at=deed.at + DAY)
        intention.why = f"{capitalized(intention.status)} on {day.lower()}. {why}".strip()
        intention.status, intention.handed_over, intention.setbacks = Status.WAITING, 0, 0
    else:
        intention.owes_word = bool(why and intention.to) and not deed.is_standing


def _end(me: Character, intention: Intention, turn: int, why: str) -> str:
    """It remembers the outcome as an episode. Returns the day."""
    name, day = (
        me.game.world.names.get(intention.to),
        time_in_words(me.game.state.clock).partition(",")[0],
    )
    is_secret = intention.deed and intention.deed.verb is Verb.SECRET
    words = "keep a secret" if is_secret else intention.words
    meant = f"I promised {name} to {words}" if name else f"I meant to {words}"
    text = f"{meant}, but I gave it up. {why}" if why else f"{meant}, and I did."
    me.mind.add_episode(Record(text, me.mind.now, _IMPORTANCE, [turn], when=day))
    kept = "keeps a promise to" if name else "has done it:"
    _tell(me, f"{'gives up trying to' if why else kept} {words}", why)
    intention.status, intention.why = Status.DROPPED if why else Status.KEPT, why
    if me.mind.intentions.get(me.state.intention) is intention:
        me.state.intended = None
    return day


def settle(me: Character, turn: int) -> None:
    """By what it has just witnessed, whoever played it."""
    village = me.game.state
    for event in (each for each in village.events if me.key in each.witnesses):
        if event.verb in _SPEECH and event.other == me.key:
            _hear(me, event, turn)
        for _, intention, deed in open_ones(me):
            if deed.verb is Verb.SECRET:
                if name := secrets.let_out_to(me, intention, event):
                    close(me, intention, turn, f"I let it out to {name}.")
            elif _fulfils(me, intention, deed, event):
                close(me, intention, turn)


def _hear(me: Character, event: Event, turn: int) -> None:
    """It is let off a promise, or told the secret that it has sworn to keep."""
    world = me.game.world
    owed = [(each, deed) for _, each, deed in open_ones(me) if each.to == event.actor]
    for intention, deed in owed:
        if deed.verb is Verb.SECRET and not deed.words:
            intention.deed = replace(deed, words=event.words)
            intention.words = in_words(me, intention.deed)
            intention.sources, intention.hearers = [turn, turn + 1], [*event.witnesses]
    setting = wording.Setting(world, me.key, event.actor, me.game.state.clock, event.place)
    for sentence in filter(wording.RELEASE.search, wording.sentences(event.words)):
        named = {*setting.things(sentence), *setting.places(sentence)}
        meant = [
            each
            for each, deed in owed
            if each.is_open
            and not deed.is_standing
            and (not named or named & {deed.thing, deed.place})
        ]
        for intention in meant[-1:]:
            why = f"{capitalized(world.names[event.actor])} let me off."
            _end(me, intention, turn, why)


def _fulfils(me: Character, intention: Intention, deed: Deed, event: Event) -> bool:
    is_own, began = event.actor == me.key, me.game.state.began
    is_due = deed.at is None or began >= deed.at - (DAY // 2 if deed.thing else EARLY)
    if not is_due or (deed.is_appointment and event.place != deed.place):
        return False
    match deed.verb:
        case Verb.BRING | Verb.SELL:
            verb = "give" if deed.verb is Verb.BRING else "sell"
            if (
                is_own
                and (event.verb, event.thing) == (verb, deed.thing)
                and deed.person in ("", event.other)
            ):
                intention.handed_over += event.count or 1
            return intention.handed_over >= deed.count
        case Verb.GET:
            is_time = began >= (deed.at or 0)
            return is_own and is_time and me.person.has.get(deed.thing, 0) >= deed.count
        case Verb.TELL:
            is_said = deed.words.lower() in event.words.lower() or conveys(event.words, deed.words)
            return is_own and event.other == deed.person and is_said
        case Verb.MEET:
            is_between = {event.actor, event.other} == {me.key, deed.person}
            return event.verb in _SPEECH and is_between and began > intention.made
        case Verb.GO:
            return is_own and event.verb in ("wait", "work") and began >= (deed.at or 0)
    return False
