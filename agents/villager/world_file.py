"""Reading a world, with the characters and playbooks that it names. A save holds all of it."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from kibitz.agents.kinds import kind_named
from kibitz.agents.memory.atoms import parse_atom
from kibitz.agents.memory.logic import BadRules, check_rules
from kibitz.agents.playbook.reading import parse_playbook, read_playbook
from kibitz.agents.villager.knowledge import common_knowledge
from kibitz.agents.yamlfile import Fault, Place, YamlFile
from kibitz.core.plaintext import suggestion
from kibitz.games import village
from kibitz.games.village.parsing import Impossible, parse_command
from kibitz.games.village.world import COINS, KIND, UNITS, VISITOR, Character, World
from kibitz.saves.textfile import read_text

MAX_BYTES = 256 * 1024
WORLDS = {
    path.stem: path for path in sorted(Path(village.__file__).with_name("worlds").glob("*.yaml"))
}
USUAL = "eelmouth"


def find_world(given: str) -> Path:
    path = Path(given).expanduser()
    return path if path.is_file() else WORLDS.get(given.lower(), path)


def read_world(path: Path) -> World:
    file = YamlFile(
        read_text(path, "world", MAX_BYTES), str(path), "world", "name, places and characters"
    )
    apart = _take_in_characters(file, path.parent)
    _add_visitor(file.data)
    world = file.validated(World, _explain)
    file.check(_faults(world))
    characters = {}
    for key, character in world.characters.items():
        own, folder = apart.get(key, (file, path.parent))
        place: Place = () if key in apart else ("characters", key)
        own.check(((*place, *at), why) for at, why in _faults_of(world, key, character))
        playbook = _playbook(character.playbook, folder)
        if playbook is None:
            advice = suggestion(character.playbook, kind_named(KIND).playbooks)
            raise own.at_lines(
                [(own.line((*place, "playbook")), f"there is no such playbook or file. {advice}")]
            )
        characters[key] = character.model_copy(update={"playbook": playbook})
    _try_rules(file, world)
    return World.model_validate(world.model_dump() | {"characters": characters})


def _take_in_characters(file: YamlFile, folder: Path) -> dict[str, tuple[YamlFile, Path]]:
    """A character may be the name of a file."""
    apart, listed = {}, file.data.get("characters")
    for key, given in listed.items() if isinstance(listed, dict) else ():
        if isinstance(given, str):
            if not (path := folder / given).is_file():
                file.check([(("characters", key), f"there is no file {path}.")])
            own = YamlFile(
                read_text(path, "character", MAX_BYTES),
                str(path),
                "character",
                "name, role and persona",
            )
            own.validated(Character, _explain)
            apart[key], file.data["characters"][key] = (own, path.parent), own.data
    return apart


def _add_visitor(data: dict[str, Any]) -> None:
    places, characters = data.get("places"), data.get("characters")
    if isinstance(places, dict) and places and isinstance(characters, dict) and characters:
        usual = {
            "name": "the visitor",
            "role": VISITOR,
            "persona": "You are new here, and curious.",
        }
        usual |= {"at": next(iter(places))} if next(iter(places)).islower() else {"at": "start"}
        if isinstance(given := characters.get(VISITOR, {}), dict):
            data["characters"] = {VISITOR: None} | characters | {VISITOR: usual | given}


def _playbook(name: str, folder: Path) -> str | None:
    path = folder / name if (folder / name).is_file() else kind_named(KIND).playbooks.get(name)
    if path is None:
        return None
    parse_playbook(text := read_playbook(path), str(path), KIND)
    return text


def _explain(fault: Mapping[str, Any]) -> str:
    if fault["type"] != "string_pattern_mismatch":
        return ""
    if ":" in fault["ctx"]["pattern"]:
        return f"{fault['input']!r} is not a time like 18:30."
    return f"{fault['input']!r} is not an id: use up to 30 small letters, digits and _."


def _unknown(
    place: Place, given: Collection[str], what: str, known: Collection[str]
) -> Iterator[Fault]:
    for name in given:
        if name not in known:
            advice = suggestion(name, known) if known else "The world has none."
            yield (*place, name), f"there is no {what} {name}. {advice}"


def _bad_fact(place: Place, text: str) -> Iterator[Fault]:
    try:
        parse_atom(text)
    except ValueError as error:
        yield place, str(error)


def _faults(world: World) -> Iterator[Fault]:
    taken = {COINS: "money", "not": "a word of logic"}
    for part in ("places", "items", "characters"):
        for key in getattr(world, part):
            if taken.setdefault(key, part) != part:
                yield (part, key), f"{key} is in use already ({taken[key]}). Choose another id."
    for key, place in world.places.items():
        yield from _unknown(("places", key, "leads"), place.leads, "place", world.places)
        yield from _unknown(("places", key, "has"), place.has, "item", [*world.items, COINS])
    if all(each in world.places for place in world.places.values() for each in place.leads):
        first = next(iter(world.places))
        for key in world.places.keys() - world.distances(first).keys():
            yield ("places", key), f"no way leads from {first} to {key}. Give it `leads`."
    for key, item in world.items.items():
        yield from _unknown(
            ("items", key, "made_at"), [*filter(None, [item.made_at])], "place", world.places
        )
        yield from _unknown(("items", key, "made_of"), item.made_of, "item", world.items)
    for at, fact in enumerate(world.facts):
        yield from _bad_fact(("facts", at), fact)
    for task, steps in world.skills.items():
        for at, step in enumerate(steps):
            try:
                if parse_command(world, step).verb == "say" and not step.lower().startswith("say"):
                    raise Impossible("It is no command.")
            except Impossible as fault:
                yield ("skills", task, at), f"bad step `{step}`. {fault}"


def _faults_of(world: World, key: str, character: Character) -> Iterator[Fault]:
    goods, units = [*world.items, COINS], character.units
    yield from _unknown(("at",), [character.at], "place", world.places)
    for part in ("has", "sells", "buys"):
        yield from _unknown((part,), getattr(character, part), "item", world.items)
    for name, quest in character.quests.items():
        yield from _unknown(("quests", name, "wants"), quest.wants, "item", goods)
        yield from _unknown(("quests", name, "pays"), quest.pays, "item", goods)
        if world.quests[name][0] != key:
            yield ("quests", name), f"{world.quests[name][0]} has a quest {name} too."
    for at, known in enumerate(character.knows):
        yield from _bad_fact(("knows", at, "fact"), known.fact) if known.fact else ()
    yield from _unknown(("units",), units, "unit", UNITS)
    if "reply" not in units or len({*units}) < len(units):
        yield ("units",), "the units must include reply, and none twice."
    elif "check" in units[: units.index("reply")] or "recall" in units[units.index("reply") :]:
        yield ("units",), "recall must come before reply, and check after it."


def _try_rules(file: YamlFile, world: World) -> None:
    """With all that anybody knows at the start."""
    known = [parse_atom(k.fact) for each in world.characters.values() for k in each.knows if k.fact]
    moment = map(parse_atom, (f"me({VISITOR})", "hour(12)", "day(1)"))
    try:
        check_rules(world.rules, [*common_knowledge(world), *known, *moment])
    except BadRules as fault:
        below = fault.line if "\n" in world.rules else 0
        raise file.at_lines([(file.line(["rules"]) + below, f"bad rules: {fault}")]) from None
