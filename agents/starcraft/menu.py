"""The orders that a model is offered: those that are possible now, less those that are waste."""

from kibitz.agents.starcraft.facts import PRODUCERS
from kibitz.games.starcraft.orders import Order
from kibitz.games.starcraft.report import Report
from kibitz.games.starcraft.validation import OrderValidator

_WANTED_OFTEN = (*PRODUCERS, "assimilator", "photon cannon", "shield battery")
_NEED_ABILITIES = ("warp prism", "gravitic drive")
"""They are worth something only through abilities that the army does not use."""
_SPARE_SUPPLY, _SPARE_WORKERS = 8, 4


def worth_offering(report: Report) -> list[Order]:
    return [order for order in OrderValidator(report).possible() if not _is_waste(order, report)]


def _is_waste(order: Order, report: Report) -> bool:
    name, coming = order.what, report.making.get(order.what, 0)
    if name == "probe":
        return report.workers + coming >= report.worker_places + _SPARE_WORKERS
    if name == "pylon":
        return bool(coming) or report.supply_cap - report.supply_used >= _SPARE_SUPPLY
    if order.verb == "build" and name not in _WANTED_OFTEN:
        return report.buildings.get(name, 0) + coming > (name == "forge" and report.bases > 1)
    return name in _NEED_ABILITIES
