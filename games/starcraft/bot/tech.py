"""The Protoss tech tree of this very game.

What exists, its price and its time come from the game's data. That data does not say who makes
what, or what an upgrade needs: those come from burnysc2's tables, by name. Patches move research
between buildings, so a building that the ability's menu is named after overrides the tables.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from s2clientprotocol import sc2api_pb2 as api
from s2clientprotocol.common_pb2 import Protoss
from sc2.dicts.unit_research_abilities import RESEARCH_INFO
from sc2.dicts.unit_train_build_abilities import TRAIN_INFO
from sc2.ids.unit_typeid import UnitTypeId

from kibitz.games.starcraft.bot.ai import MERGE
from kibitz.games.starcraft.names import BUILDINGS, UNITS, UPGRADES

TEMPLAR = "pair of templar"
_NAMES = {key.upper(): name for name, key in (UNITS | BUILDINGS).items()}


@dataclass(frozen=True)
class Item:
    name: str
    maker: str
    needs: str
    ability: int
    minerals: int
    gas: int
    supply: int
    loops: float
    warp_ability: int = 0
    upgrade: str = ""
    """The name in the game's data."""

    def fits(self, minerals: int, gas: int, supply: float) -> bool:
        return self.minerals <= minerals and self.gas <= gas and self.supply <= max(supply, 0)


def tech_tree(rules: api.ResponseData) -> dict[str, list[Item]]:
    """An upgrade has an item for each of its levels."""
    tree: dict[str, list[Item]] = {}
    for item in (*_units(rules), *_upgrades(rules)):
        tree.setdefault(item.name, []).append(item)
    return tree


def _table(tables: Mapping[Any, Mapping[Any, Any]]) -> dict[str, tuple[str, Any]]:
    """The maker of each thing, and what burnysc2 knows of making it."""
    return {
        made.name: (_NAMES[maker.name], facts)
        for maker, products in tables.items()
        if maker.name in _NAMES
        for made, facts in products.items()
    }


def _needs(facts: Mapping[str, Any]) -> str:
    return _NAMES[facts["required_building"].name] if "required_building" in facts else ""


def _units(rules: api.ResponseData) -> Iterator[Item]:
    names = {kind.unit_id: kind.name for kind in rules.units}
    kinds = {kind.name: kind for kind in rules.units if kind.available and kind.race == Protoss}
    makers = _table(TRAIN_INFO)
    warped: Mapping[Any, Any] = TRAIN_INFO[UnitTypeId.WARPGATE]
    warps = {made.name: facts["ability"].value for made, facts in warped.items()}
    for name, key in (UNITS | BUILDINGS).items():
        if (kind := kinds.get(key)) is None:
            continue
        if name == "archon":
            yield Item(name, TEMPLAR, "", MERGE, 0, 0, 0, kind.build_time)
        elif kind.ability_id:
            maker, facts = makers[key.upper()]
            needs = _NAMES.get(names.get(kind.tech_requirement or -1, "").upper()) or _needs(facts)
            price = kind.mineral_cost, kind.vespene_cost, round(kind.food_required), kind.build_time
            yield Item(name, maker, needs, kind.ability_id, *price, warps.get(key.upper(), 0))


def _upgrades(rules: api.ResponseData) -> Iterator[Item]:
    found = {each.name: each for each in rules.upgrades if each.ability_id and each.research_time}
    makers = _table(RESEARCH_INFO)
    menus = {each.ability_id: each.link_name for each in rules.abilities}
    for name, stem in UPGRADES.items():
        for key in [f"{stem}{level}" for level in (1, 2, 3)] if stem.endswith("Level") else [stem]:
            if each := found.get(key):
                usual, facts = makers[key.upper()]
                menu = menus.get(each.ability_id, "").removesuffix("Research")
                maker = _NAMES.get(menu.upper(), usual)
                price = each.mineral_cost, each.vespene_cost, 0, each.research_time
                yield Item(name, maker, _needs(facts), each.ability_id, *price, upgrade=key)
