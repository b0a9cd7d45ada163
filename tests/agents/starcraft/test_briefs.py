import asyncio
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis.strategies import lists, sampled_from

from kibitz.agents.kinds import shipped_playbooks
from kibitz.agents.playbook.checking import faults
from kibitz.agents.playbook.reading import parse_playbook
from kibitz.agents.runner import commands, events
from kibitz.agents.starcraft.briefs.checking import fault, fault_here, fitted
from kibitz.agents.starcraft.briefs.choices import choices_for
from kibitz.agents.starcraft.briefs.edits import briefed
from kibitz.agents.starcraft.briefs.plain import plain_terms
from kibitz.agents.starcraft.briefs.precedence import standing_terms
from kibitz.agents.starcraft.briefs.reading import read_brief
from kibitz.agents.starcraft.briefs.sentences import parts_of
from kibitz.games.protocol import GameSpec
from kibitz.games.registry import open_game
from tests.benchmarks.briefs import Record
from tests.driving import new_game, running
from tests.planted import play

BALANCED = parse_playbook(shipped_playbooks()["balanced"].read_text(), "it")
PLAIN = {
    "Hold two bases, go air": "hold 2 bases, make void rays",
    "no zealots or adepts": "no zealots, no adepts",
    "only stalkers and immortals": "only stalkers, only immortals",
    "Once you have ten stalkers, attack their expansion": "attack the expansion at 10 stalkers",
    "Don’t attack before 8:30.": "never attack before 8.5 minutes",
    "defend until maxed": "attack at 190 supply",
    "attack at one hundred and fifty supply": "attack at 150 supply",
    "never expand": "at most 1 base",
    "take a third at 6 minutes": "expand to 3 bases at 6 minutes",
    "no third base before 7 minutes": "at most 2 bases until 7 minutes",
    "stop at 40 probes": "at most 40 probes",
    "no more than 6 stalkers, no more zealots": "at most 6 stalkers, no zealots",
    "build 3 cannons & research charge": "make 3 photon cannons, research charge",
    "at 6 minutes get colossi": "make colossi at 6 minutes",
    "2 archons by 9 minutes": "make 2 archons",
    "retreat if your army drops below 20 supply": "retreat below 20 army supply",
    "retreat when outnumbered": "retreat when outnumbered",
    "never retreat. attack now!": "never retreat, attack now",
    "never attack or retreat": "never attack, never retreat",
    "don't build cannons or expand": "no photon cannons, at most 1 base",
    "no zealots, just stalkers": "no zealots, only stalkers",
    "probes: 52. attack: 9:45": "make 52 probes, attack at 9.75 minutes",
    "attack at nine thirty": "attack at 9.5 minutes",
    "anything but colossi": "no colossi",
    "two phoenix, no more than that": "make 2 phoenixes, at most 2 phoenixes",
    "make immortals, three at most": "make immortals, at most 3 immortals",
    "attack between 8:00 and 8:30": "attack at 8 minutes",
    "4 immortals tops": "at most 4 immortals",
    "no zealots but stalkers": "no zealots, make stalkers",
    "at most 4 zealots and 6 stalkers": "at most 4 zealots, at most 6 stalkers",
    "get 6 adepts, then attack": "make 6 adepts, attack at 6 adepts",
    "if they go air, make stalkers": "make stalkers when they go air",
    "take 1 more base": "expand to 2 bases",
    "hold 2 bases, expand at 9:00": "hold 2 bases, expand to 3 bases at 9 minutes",
    "make an immortal": "make 1 immortal",
    "stop making probes": "at most 12 probes",
    "attack their base": "attack now",
    "attack their natural": "attack the expansion now",
    "4 gate stalker, obs x2": "hold 4 gateways, make stalkers, make 2 observers",
    "could you build three gateways?": "make 3 gateways",
    "after the second immortal is out, take a third": "expand to 3 bases at 2 immortals",
    "nothing but adepts, atk @ seven and a half min": "only adepts, attack at 7.5 minutes",
}  # fmt: skip


@pytest.fixture(scope="module")
def report():
    game = open_game(GameSpec("starcraft", "arena", 1))
    game.close()
    return game.report


def match(home, **options):
    spec = GameSpec("starcraft", "arena", 1, options={"level": 1})
    return replace(new_game(home, **{"model": "none", "lead": "auto"} | options), spec=spec)


def offered_for(part):
    return [each for answers in choices_for(part).values() for each in answers.values() if each]


def edits(run):
    return run.all(events.Configured)[-1].edits


@pytest.mark.parametrize(("brief", "reading"), PLAIN.items())
async def test_plain_words_need_no_model_and_fit_every_playbook(report, brief, reading):
    parts = await read_brief(brief, report, None)
    terms = [term for part in parts for term in part.terms]
    assert ", ".join(term.words for term in terms) == reading
    again = [await read_brief(term.words, report, None) for term in terms]
    assert [part.terms[0] for (part,) in again] == terms
    idle = "{name: Idle, game: starcraft, start: a, states: {a: {do: Wait.}}}"
    books = (shipped_playbooks()[name].read_text() for name in ("balanced", "rush", "economy"))
    for text in (*books, idle):
        book = briefed(parse_playbook(text, "it"), [terms], [])
        assert [why for _, why in faults(book, "starcraft") if "no transition" not in why] == []


NOT_PLAIN = """if they attack, retreat
zealots and adepts are useless
I hate zealots and adepts
The enemy usually has zealots, stalkers and void rays.
never stop making stalkers
don't skip warp gate
not many zealots
defend the natural
don't attack their main
stop the attack
max out and attack
expand if below 3 bases
attack if under 100 supply
the enemy have no detection
enemy air
only void rays after 8 minutes"""


@pytest.mark.parametrize("brief", NOT_PLAIN.split("\n"))
async def test_words_that_only_look_plain_give_no_order(report, brief):
    parts = await read_brief(brief, report, None)
    assert [(part.terms, bool(part.problem)) for part in parts] == [([], True)]


@pytest.mark.parametrize(
    ("first", "second", "standing"),
    [
        ("make stalkers", "only void rays", "only void rays"),
        ("no zealots", "at most 6 zealots", "at most 6 zealots"),
        ("hold 2 bases", "at most 3 bases", "expand to 2 bases, at most 3 bases"),
        ("no stargates", "go air", "make void rays"),
        ("go air", "no air", "no void rays"),
        ("never retreat", "retreat now", "never retreat, retreat now"),
        ("attack at 150 supply", "attack now", "attack at 150 supply, attack now"),
        ("never attack", "attack now", "attack now"),
    ],
)
async def test_the_later_brief_holds(report, first, second, standing):
    said = [(await read_brief(each, report, None))[0].terms[:1] for each in (first, second)]
    assert ", ".join(term.words for term in standing_terms(said)) == standing


def test_a_unit_to_keep_making_starves_neither_the_economy_nor_another_unit(cli):
    brief = "make zealots and immortals, hold 3 bases"
    summary = play(cli, "starcraft", "--arena", "--brief", brief, "--turns=45").summary
    assert Record(summary["path"]).peak("bases") == 3
    assert min(summary["units_made"][name] for name in ("zealot", "immortal")) >= 2
    assert summary["units_made"]["probe"] > 35


@pytest.mark.parametrize(
    ("brief", "why"),
    [
        ("make marines", "that is Terran"),
        ("attack with 20 zerglings", "that is Zerg"),
        ("attack at 300 supply", "the supply ends at 200"),
        ("hold 40 bases", "1 to 16 bases"),
        ("200 workers", "from 1 to 80"),
        ("no pylons", "as they are needed"),
        ("make stalkers, no stalkers", 'contradicts "make stalkers"'),
        ("never attack, attack at 9 minutes", "contradicts"),
        (" ", "The brief is empty"),
    ],
)
def test_a_brief_that_cannot_be_followed_starts_no_match(cli, home, brief, why):
    ran = cli("play", "starcraft", "--arena", "--model=none", "--json", "--brief", brief)
    assert (ran.status, why in ran.err) == (2, True), ran.err
    assert not list(home.glob("saves/*.db"))


@pytest.mark.parametrize(
    ("brief", "why"),
    [
        ("make motherships", "this game has no motherships"),
        ("hold 12 bases", "this map has room for"),
        ("make 50 carriers", "that takes 300 supply"),
        ("no stargate, go air", 'contradicts "no stargates"'),
        ("they like hydras", "it names a Zerg unit"),
        ("get charge, then attack", "a time of its own"),
        ("attack with 9 stalkers and 2 immortals", "a time of its own"),
        ("make adepts if it rains", "its condition"),
        ("stay home until I say so", "its condition"),
        ("make adepts when they reach 100 supply", "its condition"),
        ("play well", "that can be read with no model"),
    ],
)
async def test_what_is_not_followed_says_why(report, brief, why):
    assert why in (await read_brief(brief, report, None))[-1].problem


@pytest.mark.parametrize(
    ("brief", "offered"),
    [
        ("I hate zealots, so leave them out", ["make zealots", "no zealots"]),
        ("they are going air", []),
        ("I keep running out of money", []),
        ("a 170 supply timing", ["attack at 170 supply"]),
        ("too many sentries, 2 is plenty", ["make 2 sentries", "at most 2 sentries"]),
        ("stalkers are the core of it", ["make stalkers", "no stalkers"]),
        ("all-in: be greedy", ["expand", "never expand"]),
        ("have fun out there", []),
        ("sit tight", ["never attack"]),
        ("grab colossi at 7:00", ["make colossi at 7 minutes", "no colossi"]),
        ("Get carriers. Once you have four of them, kill him", ["attack at 4 carriers"]),
        ("have a cannon finished before 6:00",
         ["make 1 photon cannons", "at most 1 photon cannons until 6 minutes"]),
        ("hold off on expanding until 4:00", ["expand", "never expand until 4 minutes"]),
        ("zealots off 8 gates",
         ["make zealots", "no zealots", "make 8 gateways", "at most 8 gateways"]),
        ("go when u have 12 stalkers", ["attack at 12 stalkers"]),
        ("stay at home until we're nearly maxed",
         ["attack at 190 supply", "never attack before 190 supply"]),
        ("push once it's 80 army supply", ["attack at 80 army supply"]),
        ("Archons! Go when you have 8", ["attack at 8 archons"]),
        ("roll out when the 6th immortal pops", ["attack at 6 immortals"]),
        ("pull the trigger at 14 adepts",
         ["make 14 adepts", "at most 14 adepts", "attack with 14 adepts"]),
        ("delay the third until 8 minutes", ["expand to 3 bases", "no third base until 8 minutes"]),
        ("third nex down by 6 min", ["expand to 3 bases"]),
        ("cross the map at 30 army supply", ["attack at 30 army supply"]),
        ("colossi are a waste of gas", ["make colossi", "no colossi"]),
        ("cut probes at 44", ["make 44 probes", "at most 44 probes"]),
        ("chill on ur natural", ["expand to 2 bases", "no natural base", "hold 2 bases"]),
        ("let him come for the first 12 minutes",
         ["attack at 12 minutes", "never attack before 12 minutes"]),
    ],
)  # fmt: skip
def test_the_model_is_offered_only_what_the_words_hint_at(brief, offered):
    *_, part = parts_of(brief)
    assert offered_for(part) == offered


@pytest.mark.parametrize(
    ("brief", "parts"),
    [
        ("adepts instead of zealots today", ["adepts", "no zealots today"]),
        ("stalkers and immortals only", ["stalkers only", "immortals only"]),
        ("zealot/archon n double stargate", ["zealot", "archon", "2 stargate"]),
        ("turtle til 9:00 then kill him", ["turtle until 9 minutes", "attack at 9 minutes"]),
        ("just zealots and archons pls", ["just zealots", "only archons"]),
        ("mix in two or three sentries", ["mix in 2 sentries"]),
        ("not a single zealot", ["no zealot"]),
        ("all-in off one base, go at 5:00", ["all in", "1 base", "go at 5 minutes"]),
        ("get 6 carriers, then push", ["get 6 carriers", "attack with 6 carrier"]),
    ],
)
def test_a_brief_is_cut_into_parts_that_stand_alone(brief, parts):
    assert list(parts_of(brief)) == parts


PIECES = """attack retreat no never only at until before when with by max make expand now third base
bases 0 1 2.5 150 999999 9:59 supply army minutes probes zealots air archons charge marines , . and
outnumbered ahead maxed defend ² é hold early pylon assimilator"""


@settings(max_examples=400)
@given(lists(sampled_from(PIECES.split()), max_size=7).map(" ".join))
def test_no_words_break_the_reading_or_the_playbook(report, brief):
    parts = asyncio.run(read_brief(brief, report, None))
    assert all(part.terms or part.problem for part in parts)
    picks = (each for part in parts for each in offered_for(part.text))
    picked = [term for each in picks for term in plain_terms(each) or ()]
    terms = [
        fitted(each, report) for each in picked if not (fault(each) or fault_here(each, report))
    ]
    for some in ([term for part in parts for term in part.terms], terms):
        book = briefed(BALANCED, [some], [])
        assert [why for _, why in faults(book, "starcraft")] == []


def test_a_brief_is_for_the_kibitz_agent_in_a_match(cli):
    assert "for StarCraft" in cli("play", "--model=none", "--json", "--brief=go air").err
    words = "play", "starcraft", "--agent=naive", "--model=none", "--json", "--brief=go air"
    assert "--brief can have no effect" in cli(*words).err


def test_a_whole_brief_is_obeyed_and_credited(cli):
    brief = "hold two bases, go air, no zealots, 36 workers, attack at 100 supply"
    summary = play(cli, "starcraft", "--arena", "--level=2", "--brief", brief).summary
    record = Record(summary["path"])
    assert (record.peak("bases"), record.made("zealot")) == (2, 0)
    assert 35 <= record.peak("workers") <= 37
    assert summary["units_made"]["void ray"] >= 5
    assert summary["spells_cast"]["prismatic alignment"] > 0
    assert 100 <= record.at_attack("supply_used") <= 110
    assert summary["transitions_by"]["order"] >= 1
    assert summary["orders_by"]["order"] > 10
    assert summary["points_by"]["order"] > summary["points_by"]["model"] == 0
    assert cli("verify", "s").status == 0


def test_a_costly_unit_leaves_money_for_a_second_base(cli):
    words = "--arena", "--level=2", "--break=minutes >= 6", "--brief=4 cannons, make carriers"
    assert Record(play(cli, "starcraft", *words).summary["path"]).peak("bases") >= 2


async def test_in_mid_match_a_hint_works_within_a_minute_and_can_be_undone(home):
    async with running(match(home)) as run:
        said_at = (await run.step(20)).observation["moves"]
        await run.do(commands.Hint("go air, and whistle"), events.Configured)
        (edit,) = edits(run)
        assert "+first: build stargate if stargates == 0" in edit.lines
        assert edit.problems[0].startswith('"whistle": it gives no order')
        while "build stargate" not in (turn := await run.step()).action:
            assert turn.observation["moves"] - said_at < 1344
        await run.do(commands.Undo(edit.text), events.Configured)
        assert edits(run)[0].is_undone
        assert run.all(events.Configured)[-1].playbook.name == "Balanced"
        await run.step(12)
        assert run.turns[-1].observation["state"]["priority"] != "void ray"
        assert not any("void ray" in turn.action for turn in run.turns[-12:])
        await run.rewind(turn.number)
        await run.step()
        assert not edits(run)[0].is_undone
        await run.rewind(19)
        await run.step()
        assert edits(run) == ()


async def test_a_note_holds_until_it_is_deleted_and_a_hint_overrules_it(home):
    async with running(match(home)) as run:
        await run.edit_memory(pinned="at most 13 workers")
        assert (await run.step(8)).observation["state"]["workers"] == 13
        await run.do(commands.Hint("15 workers"), events.Configured)
        assert (await run.step(8)).observation["state"]["workers"] == 15
        await run.edit_memory(pinned="")
        await run.do(commands.Undo("15 workers"), events.Configured)
        assert (await run.step(6)).observation["state"]["workers"] > 15
        assert [each.text for each in edits(run)] == ["15 workers"]


async def test_an_attack_that_waits_for_units_has_them_made(report):
    (part,) = await read_brief("attack with 3 phoenixes", report, None)
    actions = [each.action for each in briefed(BALANCED, [part.terms], []).first.each]
    assert {"build stargate", "train phoenix"} <= {*actions}


async def test_attack_now_and_retreat_now_are_carried_out_once(home):
    async with running(match(home)) as run:
        await run.step(26)
        await run.do(commands.Hint("attack now"), events.Configured)
        turn = await run.step()
        assert [(each.target, each.by) for each in turn.transitions] == [("aggressive", "order")]
        assert (await run.step(2)).observation["state"]["stance"] == "attack"
        await run.do(commands.Hint("retreat now"), events.Configured)
        assert (await run.step()).tactic == "retreating"
        await run.step(10)
        assert "aggressive" not in {turn.tactic for turn in run.turns[-10:]}


@pytest.mark.parametrize(
    ("part", "said", "reading"),
    [
        ("forget about immortals", {"immortals": "unwanted", "tempests": "wanted"}, "no immortals"),
        ("give me adepts for their immortals",
         {"adepts": "wanted", "immortals": "no order"}, "make adepts"),
        ("push no sooner than at 120 supply", {"army": "attack"}, "attack at 120 supply"),
        ("counter the mutas", {"unit": "phoenixes"}, "make phoenixes"),
        ("stay safe", {"army": "attack"}, ""),
    ],
)  # fmt: skip
async def test_the_model_reads_the_rest_and_may_add_nothing(home, fake, part, said, reading):
    fake.script.append(said)
    async with running(match(home, model="fake"), fake) as run:
        await run.do(commands.Hint(f"hold 2 bases; {part}"), events.Configured)
    assert len(fake.requests) == 1
    assert fake.requests[0]["messages"][-1]["content"].startswith(f"They say: {part}\n")
    (brief,) = run.summary["briefs"]
    assert brief["read_by_model"] == [reading] * bool(reading)
    assert bool(brief["not_followed"]) == (not reading)


async def test_words_that_set_the_tone_give_way_to_a_figure(home, fake):
    fake.script += [{"army": "attack"}, {"expanding": "wanted"}]
    async with running(match(home, model="fake"), fake) as run:
        await run.do(commands.Hint("all in, be greedy, 3 bases, attack at 9:00"), events.Configured)
    assert run.summary["briefs"][0]["terms"] == ["hold 3 bases", "attack at 9 minutes"]
    assert len(fake.requests) == 2


@pytest.mark.parametrize("brief", ["double stargate voids", "build 2 stargates, make voids"])
def test_a_unit_to_keep_making_adds_no_building_that_the_brief_has_counted(cli, brief):
    summary = play(cli, "starcraft", "--arena", "--level=2", "--brief", brief).summary
    assert Record(summary["path"]).most("stargate") == 2


async def test_a_limit_binds_a_model_that_leads(home, fake):
    async with running(match(home, model="fake", lead="model"), fake) as run:
        await run.do(commands.Hint("at most 12 probes"), events.Configured)
        fake.script.append({"reasoning": "More.", "orders": ["train probe", "workers 30"]})
        turn = await run.step()
    assert "the brief allows no more probes" in [each.text for each in turn.remarks][-1]
    assert turn.observation["state"]["workers"] == 12
    assert "You are told: at most 12 probes" in fake.requests[0]["messages"][0]["content"]
