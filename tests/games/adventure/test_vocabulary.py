import pytest

from kibitz.games.adventure.story import Story, read_story
from kibitz.games.adventure.vocabulary import Vocabulary
from tests.games.adventure.playing import AWKWARD, AWKWARD_V3, TIDEWATER, WALKTHROUGH
from tests.stories import mit_story, suite_story

WORDS = Vocabulary(read_story(TIDEWATER))
PARTS = ("noun", "adjective", "verb", "direction", "preposition", "meta")


def parts(vocabulary, word):
    return {part for part in PARTS if getattr(vocabulary, f"is_{part}")(word)}


def test_a_word_is_known_by_its_first_nine_letters_in_any_case():
    assert all(map(WORDS.knows, ("Lantern", "TRANSCRIPT", "transcripts")))
    assert not any(map(WORDS.knows, ("lanter", "lanterns9", "", "spaceship")))


def test_version_3_reads_six_letters():
    words = Vocabulary(read_story(AWKWARD_V3))
    assert words.knows("squandered")
    assert "squand" in words.words


def test_a_digit_or_hyphen_takes_the_room_of_two_letters():
    assert WORDS.stem("air-pumping") == "air-pump"


def test_informs_flags_give_the_parts_of_speech():
    assert parts(WORDS, "lantern") == parts(WORDS, "iron") == {"noun"}
    assert parts(WORDS, "take") == {"verb"}
    assert "preposition" in parts(WORDS, "with")
    assert {"verb", "meta"} <= parts(WORDS, "verbose")
    assert "direction" in parts(WORDS, "ne")
    assert parts(WORDS, "spaceship") == set()


@pytest.mark.parametrize("find", [suite_story, mit_story])
def test_infocoms_flags_give_the_parts_of_speech(find):
    words = Vocabulary(read_story(find("zork1")))
    assert parts(words, "mailbox") == {"noun"}
    assert parts(words, "nasty") == {"adjective"}
    assert parts(words, "take") == {"verb"}
    assert parts(words, "northeast") == {"direction"}
    assert parts(words, "with") == {"preposition"}
    assert parts(words, "verbose") == {"verb", "meta"}


def test_a_dictionary_without_flags_falls_back_on_common_words():
    story = read_story(AWKWARD)
    code = bytearray(story.code)
    table = story.header.dictionary + 1 + code[story.header.dictionary]
    for index in range(story.word(table + 1)):
        code[table + 3 + index * code[table] + 6] = 0
    words = Vocabulary(Story(bytes(code)))
    assert "verb" in parts(words, "take")
    assert "direction" in parts(words, "north")
    assert parts(words, "menu") == {"noun"}


def test_every_listed_word_is_known():
    assert len(WORDS.words) > 300
    assert all(map(WORDS.knows, WORDS.words))


@pytest.mark.parametrize(
    ("command", "unknown"),
    [
        ("Take the LANTERN, then north.", []),
        ("frobnicate the spaceship with spaceship", ["frobnicate", "spaceship"]),
        ("turn lamp to 1234", []),
        ("read “frobnicate spaceship”", []),
        ("say frobnicate. take spaceship", ["spaceship"]),
        ("ask me about spaceship", []),
        ("look!", []),
        ("", []),
    ],
)
def test_unknown_words_are_those_that_the_parser_must_know(command, unknown):
    assert WORDS.unknown_words(command) == unknown


def test_the_bundled_walkthrough_has_no_unknown_word():
    assert [command for command in WALKTHROUGH if WORDS.unknown_words(command)] == []
