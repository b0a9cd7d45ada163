"""The army's micro: the observation as a battle, and its commands as the game's."""

from collections import Counter
from collections.abc import Sequence

from s2clientprotocol import raw_pb2 as raw
from sc2.position import Point2
from sc2.unit import Unit

from kibitz.games.starcraft.bot.ai import MERGE, SHOWN_AS, Bot, orders_of
from kibitz.games.starcraft.micro import spells
from kibitz.games.starcraft.micro.battle import Battle, Command, Fighter, Point, Profile, within
from kibitz.games.starcraft.micro.commands import ATTACK, CONTACT, MOVE, commands
from kibitz.games.starcraft.micro.spells import SPELLS, Spell

_STORM_EFFECT = 1
_LASTING_EFFECTS = {2: spells.GUARDIAN_SHIELD, 3: spells.TIME_WARP, 4: spells.TIME_WARP}
_UNINTERRUPTED = (*SHOWN_AS[MERGE], spells.GRAVITON_BEAM, spells.NOVA)
_NO_TARGETS = ("egg", "larva", "interceptor", "adept phase shift", spells.NOVA_UNIT)


class Micro:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        offered = {each.ability_id: each for each in bot.rules.abilities if each.available}
        self._spells = {spell.ability: spell for spell in SPELLS if spell.ability in offered}
        self._general = {number: offered[number].remaps_to_ability_id for number in self._spells}
        self._force_fields = {k.unit_id for k in bot.rules.units if k.name == "ForceField"}
        self._profiles: dict[int, Profile] = {}
        self._units: dict[int, Unit] = {}
        self.cast: Counter[str] = Counter()

    async def act(self, army: Sequence[Unit], *, retreating: bool) -> None:
        """Before the army moves: those that get a command here are left out of that."""
        bot = self._bot
        bot.busy.update(
            unit.tag for unit in army for o in orders_of(unit)[:1] if o.ability_id in _UNINTERRUPTED
        )
        army = [] if retreating else [unit for unit in army if unit.tag not in bot.busy]
        novas = bot.own[spells.NOVA_UNIT]
        beaming = {u.tag for u in bot.own["oracle"] if spells.BEAMING in u._proto.buff_ids}
        enemies = [unit for unit in bot.all_enemy_units if self._is_in_the_fight(unit)]
        if not (novas or (army and (enemies or beaming))):
            return
        battle = self._battle(enemies)
        own = {fighter.tag: fighter for fighter in battle.own}
        for nova in (own[unit.tag] for unit in novas):
            if place := spells.steer_nova(battle, nova):
                battle.claims.append((spells.NOVA, place))
                self._give(Command(nova, MOVE, place))
        engaged = [
            fighter
            for fighter in (own[unit.tag] for unit in army)
            if fighter.tag in beaming or within(battle.enemies, fighter.place, CONTACT)
        ]
        for command in commands(battle, engaged, await self._ready(engaged)):
            self._give(command)

    def count_refused(self, purpose: str) -> None:
        """A spell that the game would not take was not cast."""
        self.cast -= Counter([purpose])

    def _is_in_the_fight(self, enemy: Unit) -> bool:
        is_real = not (enemy.is_snapshot or enemy.is_hallucination)
        return is_real and self._bot.name_of(enemy) not in _NO_TARGETS

    def _battle(self, enemies: list[Unit]) -> Battle:
        bot = self._bot
        own = [unit for unit in bot.units if bot.name_of(unit) != "interceptor"]
        self._units = {unit.tag: unit for unit in (*own, *enemies)}
        ours, theirs = (
            sorted(map(self._fighter, units), key=lambda each: each.tag) for units in (own, enemies)
        )
        battle, board = Battle(ours, theirs, self._is_walkable), bot.state.observation_raw
        for effect in board.effects:
            places: list[Point] = [(at.x, at.y) for at in effect.pos]
            if effect.effect_id == _STORM_EFFECT:
                battle.storms += places
            elif effect.effect_id in _LASTING_EFFECTS and effect.alliance == raw.Self:
                battle.claims += [(_LASTING_EFFECTS[effect.effect_id], at) for at in places]
        if self._force_fields and bot.own["sentry"]:
            fields = (unit.pos for unit in board.units if unit.unit_type in self._force_fields)
            battle.claims += [(spells.FORCE_FIELD, (at.x, at.y)) for at in fields]
        lifting = (unit for unit in bot.own["phoenix"] if unit.tag in bot.busy)
        battle.claims += [(spells.GRAVITON_BEAM, unit.position_tuple) for unit in lifting]
        return battle

    def _fighter(self, unit: Unit) -> Fighter:
        seen = unit._proto
        if seen.unit_type not in self._profiles:
            profile = Profile.of(self._bot.name_of(unit), self._bot.type_of(unit))
            self._profiles[seen.unit_type] = profile
        return Fighter(
            *(seen.tag, self._profiles[seen.unit_type], (seen.pos.x, seen.pos.y), seen.radius),
            flies=seen.is_flying or spells.LIFTED in seen.buff_ids,
            health=seen.health,
            shield=seen.shield,
            energy=seen.energy,
            cooldown=seen.weapon_cooldown,
            buffs=list(seen.buff_ids),
            is_hidden=seen.display_type == raw.Hidden or seen.cloak == raw.Cloaked,
        )

    def _is_walkable(self, x: float, y: float) -> bool:
        grid = self._bot.game_info.pathing_grid
        return 0 <= x < grid.width and 0 <= y < grid.height and bool(grid[int(x), int(y)])

    async def _ready(self, units: list[Fighter]) -> dict[int, list[Spell]]:
        """Only the game knows the cooldowns. It is asked about those with energy and research."""
        bot, hoped = self._bot, dict[int, list[Spell]]()
        for spell in self._spells.values():
            if not spell.upgrade or spell.upgrade in bot.researched:
                for unit in units:
                    if unit.profile.name == spell.caster and unit.energy >= spell.energy:
                        hoped.setdefault(unit.tag, []).append(spell)
        if not hoped:
            return {}
        listed = await bot.connection.abilities_of(list(hoped), paying=True)
        return {
            tag: [s for s in found if {s.ability, self._general[s.ability]} & listed[tag]]
            for tag, found in hoped.items()
            if tag in listed
        }

    def _give(self, command: Command) -> None:
        unit, aim = self._units[command.unit.tag], command.target
        target = self._units[aim.tag] if isinstance(aim, Fighter) else aim and Point2(aim)
        if spell := self._spells.get(command.ability):
            if spell.ability != spells.BEAM_OFF:
                self.cast[spell.name] += 1
        elif isinstance(aim, Fighter) and any(
            order.ability_id in SHOWN_AS[ATTACK] and order.target_unit_tag == aim.tag
            for order in orders_of(unit)[:1]
        ):
            # The same order again would restart the attack.
            self._bot.busy.add(unit.tag)
            return
        self._bot.command([unit], command.ability, target, spell.name if spell else "fighting")
