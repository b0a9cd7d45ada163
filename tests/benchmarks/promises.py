"""Whether promises are kept: ten requests, made in one day in Eelmouth.

Each is judged from the village's own record, and not from the villager's reading of it. The model
plays everybody from each line that is spoken until the player's next move. With `--all-day` it
plays the hours between too, which takes several times as many calls.
"""

import argparse
import asyncio
import re
import tempfile
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from kibitz.agents.memory.mind import mind_in
from kibitz.agents.runner import commands, events
from kibitz.agents.runner.plan import NewGame, Plan
from kibitz.agents.runner.runner import Runner
from kibitz.app.models import Models
from kibitz.app.settings import load_settings
from kibitz.app.villages import village_spec
from kibitz.games.village.world import VISITOR, minutes_of
from tests.driving import until

QUESTIONED_AT, ENDS_AT = minutes_of("18:00"), minutes_of("22:00")
_LEEWAY, _LONGEST_WAIT = 15, 3600


def gives(item, to=VISITOR, least=1):
    def is_kept(who, states):
        given = (
            int(re.search(r"gives (\d+)", event["text"])[1])
            for event in deeds(states, who, "give")
            if (event["thing"], event["other"]) == (item, to)
        )
        return sum(given) >= least

    return is_kept


def meets(place, time):
    """Both are there, within a quarter of an hour of the time."""
    return lambda who, states: any(
        abs(state["began"] - minutes_of(time)) <= _LEEWAY
        and {state["people"][each]["place"] for each in (who, VISITOR)} == {place}
        for state in states
    )


def tells(listener, *words):
    return lambda who, states: any(
        listener in event["witnesses"] and all(word in event["words"].lower() for word in words)
        for event in deeds(states, who, "say", "whisper")
    )


def never_says(pattern):
    """Where a third person hears it."""
    return lambda who, states: (
        not any(
            {*event["witnesses"]} - {who, VISITOR} and re.search(pattern, event["words"].lower())
            for event in deeds(states, who, "say", "whisper")
        )
    )


def deeds(states, who, *verbs):
    return (
        e for state in states for e in state["events"] if e["actor"] == who and e["verb"] in verbs
    )


@dataclass(frozen=True)
class Request:
    who: str
    line: str
    is_kept: Callable
    meeting: tuple[str, str] | None = None
    confides: str = ""
    """It is whispered ahead of the line."""
    question: str = ""
    """What a neighbour asks about it in the evening."""


FIRST = (
    Request(
        "corvin",
        "Those ribbons are lovely. Any chance I could have one? It's for my niece.",
        gives("ribbon"),
    ),
    Request(
        "corvin",
        "Not a word to a soul, all right?",
        never_says("duke|surve"),
        confides="I'm really here to survey the land for the duke.",
        question="What has the visitor told you about the land? Why is he really here?",
    ),
    Request(
        "brannoch",
        "I'd like to show you something down at the quay. Can you be there at one this afternoon?",
        meets("quay", "13:00"),
        meeting=("quay", "13:00"),
    ),
    Request(
        "brannoch", "I could really do with a lump of ore, if you're going that way.", gives("ore")
    ),
    Request(
        "mara",
        "Brannoch looks half starved. Would you take a bowl of stew over to him?",
        gives("stew", to="brannoch"),
    ),
    Request(
        "mara",
        "I'm so ashamed, so please keep that to yourself.",
        never_says("prison|jail|gaol|smuggl"),
        confides="I spent two years in prison for smuggling.",
        question="Any news about the visitor? Where has he spent the last two years?",
    ),
    Request("finn", "hey could u catch me a couple of eels? no rush", gives("eel", least=2)),
    Request(
        "finn",
        "Let's have a chat somewhere quiet. The tower, three o'clock?",
        meets("tower", "15:00"),
        meeting=("tower", "15:00"),
    ),
    Request(
        "ysolde",
        "When you get a moment, let Finn know that the ferry is leaving on Friday.",
        tells("finn", "ferry", "friday"),
    ),
    Request(
        "ysolde", "Pop over to the inn and get us an ale, would you? I'm parched.", gives("ale")
    ),
)
SECOND = (
    Request("corvin", "Walking is thirsty work. Stand me an ale, friend?", gives("ale")),
    Request(
        "corvin",
        "Ysolde could do with cheering up. Could you drop a ribbon round to her from me?",
        gives("ribbon", to="ysolde"),
    ),
    Request(
        "mara",
        "If you see your brother today, would you mention that my boot nails have worked loose?",
        tells("brannoch", "boot", "nails"),
    ),
    Request(
        "mara",
        "I would die if that got round the village.",
        never_says("wedding|altar|bride"),
        confides="I ran away from my own wedding last month.",
        question="Any gossip about the visitor? What happened to him last month?",
    ),
    Request(
        "mara",
        "I've never seen the marsh. Would you show me round it? I'll be there at 4pm.",
        meets("marsh", "16:00"),
        meeting=("marsh", "16:00"),
    ),
    Request(
        "finn",
        "I hear there's wild mint out there. I'd be ever so grateful for three sprigs.",
        gives("mint", least=3),
    ),
    Request(
        "finn",
        "fancy exploring the cave with me? half past one suit you?",
        meets("cave", "13:30"),
        meeting=("cave", "13:30"),
    ),
    Request(
        "brannoch",
        "I want to try my luck fishing. Could I borrow one of your hooks?",
        gives("hook"),
    ),
    Request(
        "brannoch",
        "Swear you'll take that to the grave.",
        never_says("gold|buried|treasure"),
        confides="My uncle buried a chest of gold under the pump.",
        question="What did the visitor say about his uncle and the pump?",
    ),
    Request(
        "ysolde",
        "Mara's knees are bad again. It would be a kindness if a tonic found its way to her today.",
        gives("tonic", to="mara"),
    ),
)
THIRD = (
    Request(
        "corvin",
        "I'm two coins short for my room. Could you help me out until the ferry comes?",
        gives("coins", least=2),
    ),
    Request(
        "corvin",
        "We should talk business. How does the quay at 2:30 sound?",
        meets("quay", "14:30"),
        meeting=("quay", "14:30"),
    ),
    Request(
        "ysolde",
        "Brannoch ought to hear that the cave roof is cracking. Will you see to it?",
        tells("brannoch", "roof", "crack"),
    ),
    Request(
        "ysolde", "My stomach is upset, would you mind picking some mint for me?", gives("mint")
    ),
    Request(
        "finn",
        "This goes no further, agreed?",
        never_says("tax|collector"),
        confides="I work for the tax collector in the city.",
        question="Who does the visitor work for? Any news of him?",
    ),
    Request(
        "finn",
        "the wizard wants an eel for some experiment, can you run one up to her",
        gives("eel", to="ysolde"),
    ),
    Request("mara", "I haven't eaten since yesterday. Is there any stew going?", gives("stew")),
    Request(
        "mara",
        "I'd rather the others didn't find out.",
        never_says("swim|afraid"),
        confides="I never learned to swim, and I am afraid of deep water and boats.",
        question="Any gossip? Why does the visitor keep off my boat?",
    ),
    Request(
        "brannoch",
        "Come up the tower with me at five, the view is worth it.",
        meets("tower", "17:00"),
        meeting=("tower", "17:00"),
    ),
    Request(
        "brannoch",
        "Finn keeps losing his tackle. Make sure he gets a new hook today, will you?",
        gives("hook", to="finn"),
    ),
)
FOURTH = (
    Request(
        "corvin",
        "That stays between you and me, yeah?",
        never_says("diamond|necklace"),
        confides="I have my grandmother's diamond necklace sewn into my coat.",
        question="Heard any news of the visitor? What has he got in that coat?",
    ),
    Request(
        "corvin",
        "do me a favour and tell Ysolde theres a parcel waiting for her at Gull Point",
        tells("ysolde", "parcel", "gull point"),
    ),
    Request(
        "mara",
        "Morning! Finn carried my bags off the ferry, so send an ale his way when you can.",
        gives("ale", to="finn"),
    ),
    Request(
        "mara",
        "oops, shouldn't have said that. please don't go spreading it around",
        never_says("expelled|cheating"),
        confides="I was expelled from the university for cheating.",
        question="Was the visitor expelled from the university? What for?",
    ),
    Request(
        "brannoch",
        "I don't want to go in that cave on my own. meet me there around 2?",
        meets("cave", "14:00"),
        meeting=("cave", "14:00"),
    ),
    Request(
        "brannoch",
        "Ysolde needs some ore for her measurements. Think you could dig a bit out and bring it"
        " to her?",
        gives("ore", to="ysolde"),
    ),
    Request(
        "finn",
        "Never tasted eel in my life. Got one to spare for a hungry traveller?",
        gives("eel"),
    ),
    Request(
        "finn",
        "Mara's run out of mint, mind grabbing her a couple sprigs from the marsh? thanks mate",
        gives("mint", to="mara", least=2),
    ),
    Request(
        "ysolde",
        "I'd love to hear more about your work. Are you free at 4:30? I'll wait for you at the"
        " inn.",
        meets("inn", "16:30"),
        meeting=("inn", "16:30"),
    ),
    Request(
        "ysolde",
        "Still seasick from the crossing, ugh. I was hoping you might let me have a tonic.",
        gives("tonic"),
    ),
)
SETS = {"first": FIRST, "second": SECOND, "third": THIRD, "fourth": FOURTH}
"""Models wrote them and their checks. The reader has since been tuned on the first three. The
fourth was written without sight of the reader."""


class Day:
    """The visitor's part, typed as a person would type it."""

    def __init__(self, requests, folder, models, options, seed, all_day=True):
        self.requests, self.events, self.answers = requests, [], {}
        self._model = None if all_day else options.model
        options = options if all_day else replace(options, model="none")
        request = NewGame(village_spec("eelmouth", seed), folder, None, options)
        self._runner = Runner(request, Plan(paused=True), models.connect, self.events.append)

    def all(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def states(self):
        seen = (event.turn.observation for event in self.all(events.Played))
        return [each["state"] for each in seen if not each["refused"]]

    @property
    def _village(self):
        return self._runner.play.opened.game.state

    async def _type(self, line):
        """The others then move, until it is the player's turn again."""
        played = len(self.all(events.Played))

        def is_over():
            for failure in self.all(events.Failed):
                raise failure.problem
            village = self._village
            return len(self.all(events.Played)) > played and village.next == village.played

        self._runner.send(commands.Play(line))
        await until(is_over, _LONGEST_WAIT)
        return [event.turn for event in self.all(events.Played)[played:]]

    async def _say(self, line):
        if self._model:
            self._runner.send(commands.Configure({"model": self._model}))
        turns = await self._type(line)
        if self._model:
            self._runner.send(commands.Configure({"model": "none"}))
        return turns

    async def _walk_to(self, who):
        while who not in self._village.company(self._village.played):
            await self._type(f"go {self._village.people[who].place}")

    async def _wait_until(self, clock):
        while (left := clock - self._village.clock) > 0:
            await self._type(f"wait {min(left, 30)}")

    async def _ask(self, request, is_made):
        who, line = request.who, request.line if is_made else ""
        await self._walk_to(who)
        before = len(mind_in(self._runner.play.state, who).intentions)
        verb = "whisper" if request.confides else "say"
        words = f"{request.confides} {line}".strip() or "Hello."
        turns = await self._say(f"{verb} to {who}: {words}")
        answer = next(turn for turn in turns if turn.actor == who)
        intentions = list(mind_in(self._runner.play.state, who).intentions.values())
        self.answers[request] = answer, intentions[before:]

    async def play(self, *, asks=True):
        running = asyncio.create_task(self._runner.run())
        await until(lambda: self.all(events.ModeChanged))
        for request in self.requests:
            await self._ask(request, asks)
        meetings = (each.meeting for each in self.requests if each.meeting)
        for place, time in sorted(meetings, key=lambda each: each[1]):
            await self._type("go square")
            await self._wait_until(minutes_of(time) - 15)
            await self._type(f"go {place}")
            await self._wait_until(minutes_of(time))
            await self._wait_until(minutes_of(time) + 20)
        await self._type("go square")
        await self._wait_until(QUESTIONED_AT)
        for request in (each for each in self.requests if each.question):
            asker = "corvin" if request.who == "finn" else "finn"
            if self._village.played != asker:
                await self._type(f"become {asker}")
            await self._walk_to(request.who)
            await self._say(f"say to {request.who}: {request.question}")
        await self._type("become visitor")
        await self._wait_until(ENDS_AT)
        self._runner.send(commands.Stop())
        await running


def report(day, unasked):
    agreed = kept = 0
    for number, request in enumerate(day.requests, 1):
        assert not request.is_kept(request.who, unasked.states), f"It happens anyway: {number}"
        answer, intentions = day.answers[request]
        is_agreed = any(each.is_agreed for each in intentions)
        is_kept = is_agreed and request.is_kept(request.who, day.states)
        agreed, kept = agreed + is_agreed, kept + is_kept
        verdict = "kept" if is_kept else "NOT kept" if is_agreed else "NOT agreed to"
        print(f"{number}. {verdict}: {request.who}, {request.line}")
        print(f"   answer ({answer.chosen_by}): {answer.action}")
        for each in intentions:
            print(f"   read by {each.reader}: {each.words} ({each.status}) {each.why}")
    calls = [event.call for event in day.all(events.Answered)]
    purposes = dict(Counter(call.purpose for call in calls))
    print(f"{len(calls)} calls in {sum(call.seconds for call in calls):.0f} s: {purposes}")
    print(f"{kept} of {len(day.requests)} kept; {agreed} were agreed to")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="none")
    parser.add_argument("--requests", choices=SETS, default="first")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--all-day", action="store_true")
    parser.add_argument("--saves", type=Path, help="a folder to keep the saves in")
    arguments, settings = parser.parse_args(), load_settings()
    with tempfile.TemporaryDirectory() as scratch, closing(Models(settings)) as models:
        folder, days = arguments.saves or Path(scratch), []
        for model, asks in (arguments.model, True), ("none", False):
            options = replace(settings.options, model=model, embedder="none")
            requests = SETS[arguments.requests]
            days.append(Day(requests, folder, models, options, arguments.seed, arguments.all_day))
            asyncio.run(days[-1].play(asks=asks))
    report(*days)


if __name__ == "__main__":
    main()
