"""The arena, changed to behave as others report that real clients do."""

from s2clientprotocol.error_pb2 import NotEnoughVespene, Success

from kibitz.games.starcraft.arena.catalog import KINDS, Ability
from kibitz.games.starcraft.arena.handler import RequestHandler

TRANSFORMATION = 25


def add_unknown_ids(board):
    board.player.upgrade_ids.append(9999)
    board.effects.add(effect_id=9999).pos.add(x=50, y=50)
    own = next(unit for unit in board.units if unit.alliance == 1)
    own.buff_ids.append(9999)
    for tag, alliance in enumerate((1, 3, 4), 1):
        stranger = board.units.add()
        stranger.CopyFrom(own)
        stranger.tag, stranger.unit_type, stranger.alliance = tag, 9000 + tag, alliance
        stranger.orders.add(ability_id=4444)
    for unit in board.units:
        if unit.unit_type in (KINDS["Pylon"].id, KINDS["Assimilator"].id):
            unit.orders.add(ability_id=4132)


class NewerClient(RequestHandler):
    """8 workers, a Warp Gate that must be ordered and paid for, and ids that burnysc2 lacks.

    Like every real client, it ignores cooldowns when it is asked to ignore costs.
    """

    def __init__(self, *, price_in_data=True):
        super().__init__()
        self._price_in_data = price_in_data
        self.transformed = set()

    def answer(self, request):
        name = request.WhichOneof("request")
        if name == "query" and request.query.ignore_resource_requirements:
            return self._without_cooldowns(request)
        response = super().answer(request)
        if name == "join_game":
            self.transformed.clear()
            for worker in [unit for unit in self.side.units if unit.kind.name == "Probe"][8:]:
                self.match.world.remove(worker)
        elif name == "data":
            self._patch_data(response.data)
        elif name == "observation":
            add_unknown_ids(response.observation.observation.raw_data)
        elif name == "action":
            self._charge(request.action.actions, response.action.result)
        elif name == "query" and not self._can_pay:
            for unit in response.query.abilities:
                for each in [a for a in unit.abilities if a.ability_id == Ability.TO_WARP_GATE]:
                    unit.abilities.remove(each)
        for unit in self.side.units if name in ("step", "action") else ():
            if unit.tag not in self.transformed:
                unit.orders[:] = [o for o in unit.orders if o.ability != Ability.TO_WARP_GATE]
        return response

    @property
    def side(self):
        return self.match.world.sides[1]

    @property
    def _can_pay(self):
        return min(self.side.minerals, self.side.gas) >= TRANSFORMATION

    def _without_cooldowns(self, request):
        cooldowns = {unit: unit.cooldown for unit in self.side.units}
        for unit in cooldowns:
            unit.cooldown = 0
        response = super().answer(request)
        for unit, cooldown in cooldowns.items():
            unit.cooldown = cooldown
        return response

    def _patch_data(self, data):
        data.abilities.add(ability_id=4132, available=True)
        data.abilities.add(ability_id=Ability.STOP + 1, remaps_to_ability_id=4444, available=True)
        gate = next(kind for kind in data.units if kind.name == "WarpGate")
        gate.mineral_cost += TRANSFORMATION * self._price_in_data
        gate.vespene_cost += TRANSFORMATION * self._price_in_data

    def _charge(self, actions, results):
        for at, command in enumerate(each.action_raw.unit_command for each in actions):
            if command.ability_id != Ability.TO_WARP_GATE or results[at] != Success:
                continue
            if not self._can_pay:
                results[at] = NotEnoughVespene
                continue
            self.side.minerals -= TRANSFORMATION
            self.side.gas -= TRANSFORMATION
            self.transformed.update(command.unit_tags)
