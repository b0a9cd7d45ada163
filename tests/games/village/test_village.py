from dataclasses import replace

import pytest

from kibitz.agents.villager.world_file import WORLDS
from kibitz.app.villages import village_spec
from kibitz.games.conformance import Conformance
from kibitz.games.protocol import Action
from kibitz.games.village.game import Village
from kibitz.games.village.parsing import Command, Impossible, parse_command


@pytest.fixture(scope="module")
def mill():
    return village_spec("mill", 1)


@pytest.fixture
def village(mill):
    return Village(mill)


def typed(game, *lines):
    return [game.act([Action(line)]) for line in lines][-1]


def done(game, line):
    """By whoever's move it is."""
    return game.act([Action(line, "deed")])


class TestProtocol(Conformance):
    @pytest.fixture
    def spec(self, mill):
        return mill

    @pytest.fixture
    def turns(self):
        lines = ("buy flour", "Hello there", "go bakery", "make loaf", "become odo", "sleep")
        return [[Action(line)] for line in lines]

    @pytest.fixture
    def refused(self):
        return [[Action("go moon")], [Action("give 999 coins to odo")], [Action("")], []]


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("Walk to the Bakery.", Command("go", thing="bakery")),
        ("buy two loaves from the baker", Command("buy", "petra", "loaf", 2)),
        ("give Odo 3 coins", Command("give", "odo", "coins", 3)),
        ("pick up flour", Command("take", thing="flour")),
        ("Petra, who leaves them?", Command("say", "petra", words="who leaves them?")),
        ("talk to odo", Command("say", "odo", words="Hello.")),
        ('whisper to Odo: "[b]hush"', Command("whisper", "odo", words="[b]hush")),
        ("say Odo's wheel is loud", Command("say", words="Odo's wheel is loud")),
        ("I am new here", Command("say", words="I am new here")),
        ("look out for the wheel, friend", Command("say", words="look out for the wheel, friend")),
        ("Odo is shy", Command("say", words="Odo is shy")),
    ],
)
def test_a_line_is_a_command_or_is_said(village, line, command):
    assert parse_command(village.world, line) == command


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("go moon", "no 'moon'"),
        ("give flour", "to PERSON"),
        ("buy 0 flour", "1 or more"),
        ("x" * 401, "too much"),
    ],
)
def test_a_bad_command_says_why(village, line, why):
    with pytest.raises(Impossible, match=why):
        parse_command(village.world, line)


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("give loaf to odo", "The visitor has no loaf."),
        ("buy 4 flour", "Odo has only 3 flour."),
        ("buy loaf from petra", "Petra is not here."),
        ("sell flour", "Nobody here will buy flour."),
        ("buy coins", "Nobody here will sell coins."),
        ("make loaf", "That is done at the bakery."),
        ("offer lunch to odo", "That quest is somebody else's to give."),
        ("accept", "No such quest has been offered."),
    ],
)
def test_nobody_gets_or_gives_what_is_not_there(village, line, why):
    answer = typed(village, line)
    assert (answer.refused, answer.text) == (True, why)


def test_words_and_a_gift_that_cannot_be_made_are_refused_together(village):
    typed(village, "Odo, have you a loaf?")
    assert village.act([Action("say Here.", "say"), Action("give loaf to visitor", "give")]).refused


def test_whoever_is_spoken_to_moves_next_and_an_answer_obliges_nobody(village):
    typed(village, "wait 1")
    assert done(village, "wait 600").actor == "petra"
    assert typed(village, "Good morning!").actor == "odo"
    assert done(village, "say Morning.").actor == "petra"


def test_only_those_who_are_there_and_awake_hear_and_a_whisper_reaches_one(village):
    typed(village, "become petra", "go mill", "become visitor")
    heard = [
        typed(village, line).state["events"][0]["witnesses"]
        for line in ("Hi", "whisper to petra: Hi")
    ]
    assert heard == [["visitor", "odo", "petra"], ["visitor", "petra"]]
    typed(village, "become odo", "sleep", "become visitor")
    assert typed(village, "odo, wake up").text == "Odo is asleep."


def test_a_quest_is_tracked_and_paid_with_what_there_is(village):
    typed(
        village, "become odo", "offer lunch to visitor", "drop 8 coins", "become visitor", "accept"
    )
    assert "taken by the visitor" in typed(village, "quests").text
    answer = typed(village, "find petra", "buy loaf", "find odo", "give loaf to odo")
    assert "pays the visitor 2 coins for 1 loaf, which is less than was promised" in answer.text
    assert (answer.score, answer.state["people"]["visitor"]["has"]) == (1, {"coins": 9, "loaf": 0})


def test_to_find_somebody_is_to_search_for_them():
    village = Village(village_spec("eelmouth", 1))
    typed(village, "become mara", "go marsh", "become visitor")
    answer = typed(village, "find mara")
    assert answer.text.startswith("The visitor looks for Mara in vain at the inn, the quay.\n")
    visitor = village.state.people["visitor"]
    assert (visitor.place, visitor.free_at - village.state.began) == ("marsh", 30)


def test_a_quest_is_accepted_to_its_givers_face(village):
    typed(village, "become odo", "offer lunch to visitor", "become visitor", "go bakery")
    assert typed(village, "accept").text == "Odo is not here."


@pytest.mark.parametrize(("busy", "free_at"), [("work 90", 481), ("make 3 flour", 570)])
def test_an_answer_can_leave_off_idling_but_not_making(village, busy, free_at):
    typed(village, "become odo", busy, "become visitor", "Odo, come along")
    done(village, "wait 1")
    assert village.state.people["odo"].free_at == free_at


@pytest.mark.parametrize(("edition", "is_refused"), [(2, True), (3, False)])
def test_an_id_of_several_words_can_be_typed_as_it_is_written(tmp_path, edition, is_refused):
    text = WORLDS["mill"].read_text().replace("bakery", "bake_house")
    (tmp_path / "w.yaml").write_text(text.replace("the bake_house", "the bakery"))
    village = Village(replace(village_spec(str(tmp_path / "w.yaml"), 1), edition=edition))
    assert typed(village, "go bake_house").refused == is_refused
