import pytest

from kibitz.agents.villager.intentions import promising
from kibitz.agents.villager.intentions.relatives import with_names
from kibitz.agents.villager.intentions.times import when_in
from kibitz.agents.villager.intentions.wording import Setting, in_words, plain_deeds
from kibitz.agents.villager.world_file import WORLDS, read_world
from kibitz.games.village.world import time_in_words

WORLD, NOW = read_world(WORLDS["eelmouth"]), 9 * 60


def read(text, **how):
    deeds = plain_deeds(text, Setting(WORLD, "brannoch", "visitor", NOW, "smithy", **how))
    return [in_words(deed, WORLD, NOW) for deed in deeds]


LINES = {
    "Could you fetch me two hooks?": ["bring 2 hooks to the visitor"],
    "Brannoch, please get me a couple of eels.": ["bring 2 eels to the visitor"],
    "Meet me at the inn at six": ["meet the visitor at the inn at 18:00"],
    "Meet me here at 2 and bring me an ale": [
        "meet the visitor at the smithy at 14:00",
        "bring 1 ale to the visitor",
    ],
    "See you at the square tomorrow at 9.30": ["meet the visitor at the square at 09:30 on day 2"],
    "go to the marsh, pick 3 mint and take them to Ysolde by noon": [
        "bring 3 mint to Ysolde by 12:00"
    ],
    "Bring me a lantern at the cave tonight": [
        "bring 1 lantern to the visitor at the cave at 20:00"
    ],
    "Give Finn a hook for 3 coins": ["bring 1 hook to Finn"],
    "Buy an ale from Mara": ["get 1 ale"],
    "Get me some ore, I need 3": ["bring 3 ore to the visitor"],
    "Give Finn a hook for two days": ["bring 1 hook to Finn"],
    "Come up the tower with me at five": ["meet the visitor at the tower at 17:00"],
    "Sell a lantern to Corvin": ["sell 1 lantern to Corvin"],
    "Tell Mara that the well is dry": ["tell Mara: the well is dry"],
    "Tell Finn to come and get his hook": ["tell Finn: to come and get his hook"],
    "This is a secret: I buried it by the willow.": ["keep secret: I buried it by the willow."],
    "Don't tell anyone about the rats": ["keep secret: the rats"],
    "Stay away from the cave!": ["never go to the cave"],
    "Never lend Finn anything": ["never give anything to Finn"],
    "Don't forget to visit Mara at noon": ["meet Mara at 12:00"],
}


@pytest.mark.parametrize(("line", "deeds"), LINES.items())
def test_a_plain_request_needs_no_model(line, deeds):
    assert read(line) == deeds


@pytest.mark.parametrize("words", [each for deeds in LINES.values() for each in deeds])
def test_what_the_pane_shows_is_read_as_the_same_deed(words):
    assert read(words, is_note=True) == [words]


@pytest.mark.parametrize(
    "line",
    [
        "Tell me about Mara.",
        "See you later!",
        "Give me a minute",
        "Take this ale.",
        "Sell me a hook",
        "I will bring you an eel.",
        "Never mind the eel.",
        "If it rains, go to the inn.",
        "Don't bring me an eel",
        "Take a hook to your cousin",
        "Make sure Finn gets a hook",
        "What is your secret?",
        "",
    ],
)
def test_a_line_that_asks_for_no_deed_gives_none(line):
    assert read(line) == []


@pytest.mark.parametrize(
    ("note", "deeds"),
    [
        ("Every evening, go to the tower.", ["go to the tower at 19:00 every day"]),
        ("You have promised to give Mara 3 coins", ["bring 3 coins to Mara"]),
        ("TODO: fetch 2 ore", ["get 2 ore"]),
        ("You hate the inn.", []),
    ],
)
def test_a_note_has_its_own_ways_to_begin(note, deeds):
    assert read(note, is_note=True) == deeds


@pytest.mark.parametrize(
    ("line", "deeds"),
    [
        ("Hungry? Then I'll bring you a stew.", ["bring 1 stew to the visitor"]),
        ("I will not bring you a stew.", []),
        ("Bring me a stew.", []),
    ],
)
def test_a_characters_own_words_can_promise(line, deeds):
    assert read(line, is_own=True) == deeds


@pytest.mark.parametrize(
    ("hearer", "words", "meant"),
    [
        ("mara", "your brother", "Brannoch"),
        ("brannoch", "your sister", "Mara"),
        ("brannoch", "your wife", "your wife"),
        ("finn", "your brother", "your brother"),
    ],
)
def test_a_relative_is_known_from_the_personas(hearer, words, meant):
    assert with_names(f"Tell {words}.", WORLD, hearer) == f"Tell {meant}."


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("at eleven", "Day 1, 11:00"),
        ("at 8", "Day 1, 20:00"),
        ("8am", "Day 2, 08:00"),
        ("at 07:15", "Day 2, 07:15"),
        ("at a quarter to five", "Day 1, 16:45"),
        ("ten o'clock tonight", "Day 1, 22:00"),
        ("at six tomorrow morning", "Day 2, 06:00"),
        ("12pm", "Day 1, 12:00"),
        ("at midnight", "Day 2, 00:00"),
        ("in half an hour", "Day 1, 09:30"),
        ("this morning", "Day 1, 09:00"),
        ("half past one suit you?", "Day 1, 13:30"),
        ("at one of the tables", None),
        ("for 3 coins", None),
        ("good morning, lend it till tomorrow", None),
    ],
)
def test_a_time_is_its_next_coming(text, time):
    clock = when_in(text, NOW).clock
    assert (clock and time_in_words(clock)) == time


@pytest.mark.parametrize(
    ("line", "agrees"),
    [
        ("Aye, I'll be there.", True),
        ("Of course not.", False),
        ("No, I can't today.", False),
        ("Yes. I won't be late.", True),
        ("I am not sure.", None),
        ("Hm.", None),
    ],
)
def test_an_answer_plainly_agrees_or_refuses_or_does_neither(line, agrees):
    assert promising.plain_answer(line) is agrees
