import zlib
from datetime import datetime

import numpy as np
import pytest

from kibitz.agents.memory import logic
from kibitz.agents.memory.amending import amend
from kibitz.agents.memory.amendment import Amendment
from kibitz.agents.memory.atoms import parse_atom, term_for
from kibitz.agents.memory.forgetting import Record
from kibitz.agents.memory.index import hours_of
from kibitz.agents.memory.mind import EPISODES, FACTS, Names, Note, mind_in
from kibitz.agents.memory.reflection import reflect
from kibitz.agents.memory.search import EpisodeSearch
from kibitz.agents.models.embedders import Cached
from kibitz.agents.models.errors import ModelError
from kibitz.core.errors import BadInput
from kibitz.saves.state import State

SALE = "Finn sold 3 eels to Mara at the quay."


def mind_of(*episodes, rate=0.5):
    mind = mind_in(State(), "mara")
    mind.title, mind.rate = "Mara", rate
    mind.shared.names = Names(["Finn", "Mara"], ["the quay"])
    for each in episodes:
        mind.add_episode(each if isinstance(each, Record) else Record(each))
    return mind


class Synonyms:
    """Words in one group mean the same."""

    def __init__(self, *groups):
        self.name, self.groups, self.texts = str(groups), groups, []

    async def embed(self, texts):
        self.texts += texts
        words = [[w.strip(".?") for w in text.lower().split()] for text in texts]
        meanings = [
            [next((g for g in self.groups if w in g.split()), w) for w in each] for each in words
        ]
        seeds = [[zlib.crc32(word.encode()) for word in each] for each in meanings]
        return [
            sum(np.random.default_rng(s).normal(size=256) for s in each).astype("f4")
            for each in seeds
        ]


async def found(mind, question, embedder=None, episodes=None):
    episodes = episodes or EpisodeSearch(mind)
    await episodes.catch_up(embedder)
    hits = await episodes.search(question, embedder, 5)
    return [mind.episodes[key].text for key, hit in hits.items() if hit.is_relevant]


class TestForgetting:
    def test_strength_follows_the_power_law_from_the_last_retrieval(self):
        record = Record("x", time=0, importance=0.6, retrievals=3, retrieved=10)
        assert record.strength(now=25, rate=0.5) == pytest.approx(0.6 * 3 * 16**-0.5)

    def test_a_memory_loses_how_many_then_where_then_who_and_its_record_stays(self):
        mind, told = mind_of(SALE), []
        for hours in (0, 30, 60, 100):
            mind.shared.clock = hours
            told.append(mind.as_remembered(mind.episodes["1"]))
        assert told == [
            SALE,
            "Finn sold some eels to Mara at the quay.",
            "Finn sold some eels to Mara at some place.",
            "Someone sold some eels to Mara at some place.",
        ]
        mind.shared.clock = 200
        assert (mind.in_reach(EPISODES), mind.episodes["1"].text) == ({}, SALE)

    def test_a_retrieval_strengthens_it_and_brings_no_detail_back(self):
        mind = mind_of(SALE)
        mind.shared.clock = 30
        mind.strengthen(EPISODES, "1")
        record = mind.episodes["1"]
        assert (record.strength(30, 0.5), record.retrievals) == (1.0, 2)
        assert "some eels" in mind.as_remembered(record)

    async def test_what_has_faded_is_not_found_until_it_is_pinned(self):
        mind = mind_of(SALE)
        episodes = EpisodeSearch(mind)
        assert await found(mind, "Who sold eels?", episodes=episodes) == [SALE]
        mind.shared.clock = 200
        assert await found(mind, "Who sold eels?", episodes=episodes) == []
        amend(mind.state, Amendment("mara", EPISODES, "pin", "1"), 1)
        assert await found(mind, "Who sold eels?", episodes=episodes) == [SALE]


class TestSearch:
    TALK = ("The vessel sank.", "Bread is dear.", "It rained.", "The boat leaks.")

    async def test_by_word_and_by_meaning_together(self):
        mind = mind_of(*self.TALK)
        assert await found(mind, "Which boats?") == ["The boat leaks."]
        assert await found(mind, "boat", Synonyms("boat vessel")) == [
            "The boat leaks.",
            "The vessel sank.",
        ]

    async def test_another_embedder_re_indexes(self):
        mind = mind_of(*self.TALK)
        episodes = EpisodeSearch(mind)
        assert await found(mind, "ship", Synonyms("ship vessel"), episodes) == ["The vessel sank."]
        assert await found(mind, "ship", Synonyms("ship bread"), episodes) == ["Bread is dear."]

    async def test_an_embedder_that_fails_leaves_the_words(self):
        class Broken(Synonyms):
            async def embed(self, texts):
                raise ModelError("It broke", "Badly.")

        mind, warnings = mind_of(*self.TALK), []
        assert await found(mind, "boat", Broken(), EpisodeSearch(mind, warnings.append)) == [
            "The boat leaks."
        ]
        assert warnings == ["It broke, so episodes are found by word alone. Badly."]

    async def test_a_text_is_embedded_once_and_a_damaged_cache_does_no_harm(self, tmp_path):
        inner = Synonyms()
        first, again = [
            await Cached(inner, tmp_path / "v.db").embed(["a b", "a b"]) for _ in range(2)
        ]
        (tmp_path / "v.db").write_text("junk" * 999)
        anew = await Cached(inner, tmp_path / "v.db").embed(["a b"])
        assert inner.texts == ["a b", "a b"]
        assert first[0].tolist() == again[1].tolist() == anew[0].tolist()

    async def test_the_answer_is_found_by_its_question_its_speaker_and_its_date(self):
        may, june = (hours_of(datetime(2023, month, 8)) for month in (5, 6))
        mind = mind_of(
            Record("What is your dog called?", may, who="Ann", scene="1"),
            Record("Biscuit.", may, who="Bob", scene="1"),
            Record("I went hiking.", may, who="Ann", scene="1"),
            Record("I went hiking too.", june, who="Ann", scene="2"),
            rate=0,
        )
        assert (await found(mind, "What is Bob's dog called?"))[0] == "Biscuit."
        assert (await found(mind, "Where did Ann hike in May 2023?"))[0] == "I went hiking."
        assert (await found(mind, "Where did Ann hike in June?"))[0] == "I went hiking too."

    @pytest.mark.parametrize(
        "question", ['"', "boat* OR NEAR(", "", "\0'; DROP TABLE words", "é 日本"]
    )
    async def test_a_question_is_only_text(self, question):
        assert await found(mind_of(*self.TALK), question) == ["The boat leaks."] * (
            "boat" in question
        )


def test_reflection_sifts_notes_into_episodes_and_facts_with_their_turns():
    mind = mind_of()
    mind.notes.append(
        Note(Record("Finn comes in.", 0, 0.1, [4]), {"at(finn,inn)": "Finn is here."})
    )
    mind.notes.append(
        Note(Record("Finn leaves.", 0, 0.1, [5]), {"at(finn,quay)": "Finn is there."})
    )
    for turn in (6, 7):
        mind.notes.append(Note(Record("The mill burned.", 0, 0.9, [turn])))
    reflect(mind, keep=1)
    assert {each.text: each.sources for each in mind.episodes.values()} == {"The mill burned.": [6]}
    assert {key: each.sources for key, each in mind.facts.items()} == {"at(finn,quay)": [5]}
    assert (len(mind.notes), mind.fresh_notes) == (1, [])


class TestLogic:
    FACTS = (parse_atom("owes(finn, mara, 14)"), parse_atom("owes(odo, mara, 2)"))

    def test_what_follows_in_every_answer_set(self):
        rules = "in_debt(P) :- owes(P, _, N), N >= 10.\n{ lucky(P) } :- owes(P, _, _)."
        assert [*map(str, logic.conclusions(rules, self.FACTS))] == ["in_debt(finn)"]

    @pytest.mark.parametrize(
        ("rules", "line", "cause"),
        [
            ("a(1).\nb(X) :- a(X) c.", 2, "syntax error"),
            ("a(1).\n\nb(X) :- a(Y).", 3, "unsafe"),
            ("a(1).\n#script (python)\nprint()\n#end.", 2, "#script is not allowed"),
            ('#include "other.lp".', 1, "#include is not allowed"),
            (":- owes(finn, _, _).", 0, "contradict"),
        ],
    )
    def test_bad_rules_name_their_line(self, rules, line, cause):
        with pytest.raises(logic.BadRules, match=cause) as raised:
            logic.check_rules(rules, self.FACTS)
        assert raised.value.line == line

    def test_a_rule_that_never_finishes_is_stopped_and_the_next_is_answered(self, monkeypatch):
        monkeypatch.setattr(logic, "SECONDS", 0.3)
        monkeypatch.setattr(logic, "_WORKER", logic._Worker())
        with pytest.raises(logic.Endless) as raised:
            logic.check_rules("n(0).\nn(X + 1) :- n(X).\nm(1).", ())
        assert raised.value.line == 2
        assert [*map(str, logic.conclusions("p(7).", ()))] == ["p(7)"]

    @pytest.mark.parametrize(
        "words", ["The Old Mill", "not", "007", "a). evil(x", "9 lives", "x" * 99]
    )
    def test_any_words_make_one_harmless_term(self, words):
        assert parse_atom(f"p({term_for(words)})").arguments == (term_for(words),)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (Amendment("mara", FACTS, "add", text="Finn is poor"), "is not a fact like"),
        (Amendment("mara", "skills", "add", text="get ore"), "Write it as"),
        (Amendment("mara", EPISODES, "edit", "1", " "), "from 1 to 1,000"),
        (Amendment("mara", EPISODES, "delete", "2"), "not there"),
        (Amendment("odo", EPISODES, "pin", "1"), "no mind odo"),
    ],
)
def test_a_bad_amendment_changes_nothing(change, cause):
    state = mind_of(SALE).state
    before = list(state.events)
    with pytest.raises(BadInput, match=cause):
        amend(state, change, 1)
    assert state.events == before


async def test_chatter_about_a_thing_does_not_bury_the_thing():
    mind = mind_in(State())
    told = mind.add_episode(Record("My boat is the Otter.", importance=0.85))
    for _ in range(2):
        mind.add_episode(
            Record("A boat, a fine boat, is what a boat is called by all.", importance=0.2)
        )
    episodes = EpisodeSearch(mind)
    await episodes.catch_up(None)
    assert list(await episodes.search("What is my boat?", None, 1)) == [told]
