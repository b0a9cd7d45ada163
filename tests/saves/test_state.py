from typing import NamedTuple

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz.core.errors import BadInput
from kibitz.saves.state import Model, State, push


class Visit(NamedTuple):
    turn: int
    why: str


class Room(Model):
    name: str = ""
    visits: list[Visit] = []
    exits: dict[str, str] = {}
    is_dark: bool = msgspec.field(default=False, name="dark")


class Map(Model):
    rooms: dict[str, Room] = {}
    here: Room | None = None


WORDS = st.sampled_from(["a", "b", "c", "", "\ud83d"])
KEYS = st.sampled_from("abc")


def change(known, verb, key, word):
    room = known.rooms.setdefault(key, Room())
    match verb:
        case "name":
            room.name = word
        case "visit":
            push(room.visits, Visit(len(word), word), keep=3)
        case "link":
            room.exits[word[:1].encode("ascii", "replace").decode()] = key
        case "relink":
            for way in list(room.exits)[:1]:
                room.exits[way] = room.exits.pop(way)
        case "dark":
            room.is_dark = not room.is_dark
        case "drop":
            del known.rooms[key]
        case "here":
            known.here = Room(word) if word else None


VERBS = st.sampled_from(["name", "visit", "link", "relink", "dark", "drop", "here"])


@given(st.lists(st.lists(st.tuples(VERBS, KEYS, WORDS), max_size=5), max_size=12), st.booleans())
def test_the_events_of_any_changes_rebuild_the_model_with_its_order(turns, is_large):
    state, events = State(), []
    known = state.model(Map, "map")
    if is_large:
        known.rooms["a"] = Room("x" * 3000)
    for changes in turns:
        for each in changes:
            change(known, *each)
        events += state.events
        state.events.clear()
        replayed = State()
        replayed.redo(events)
        assert repr(replayed.model(Map, "map")) == repr(known)


def test_only_the_differences_are_recorded_under_the_stored_names():
    visits = [[1, "a"], [2, "b"], [3, "c"]]
    state = State({"rooms": {"hall": {"visits": visits, "name": "Hall", "unknown": 1}}, "other": 2})
    hall = state.model(Map).rooms["hall"]
    assert state.events == []
    hall.is_dark = True
    push(hall.visits, Visit(4, "d"), keep=3)
    assert state.events == [
        '["append",["rooms","hall","visits"],[4,"d"],3]',
        '["set",["rooms","hall","dark"],true]',
    ]
    assert (state.tree["rooms"]["hall"]["unknown"], state.tree["other"]) == (1, 2)


def test_a_state_of_the_wrong_shape_is_named_as_damage():
    with pytest.raises(BadInput, match=r"damaged.*rooms.*name"):
        State({"rooms": {"hall": {"name": 3}}}).model(Map)


def test_a_change_back_after_a_busy_spell_is_recorded():
    state = State()
    known = state.model(Map, "map")
    known.rooms["a"] = Room("x" * 3000)
    for is_dark in (False, True, False, False, True, True, False, True):
        known.rooms["a"].is_dark = is_dark
        assert state.tree["map"]["rooms"]["a"].get("dark", False) == is_dark
