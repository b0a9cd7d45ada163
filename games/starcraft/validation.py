"""Which orders are possible now. The agent's menu and the match's own check are both this."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from kibitz.core.errors import Failure
from kibitz.games.starcraft.names import BUILDINGS, SUPPORT, UNITS, plural
from kibitz.games.starcraft.orders import MOST, NOTHING, Order
from kibitz.games.starcraft.report import Offer, Report


class ImpossibleOrder(Failure):
    def __init__(self, why: str, *, for_money: bool = False) -> None:
        super().__init__(why)
        self.for_money = for_money


class OrderValidator:
    """Each order that it takes leaves less for the next."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self.minerals, self.gas = report.minerals, report.gas
        self._supply = report.supply_cap - report.supply_used
        self._boosts, self._scouting = report.boosts, report.scouting
        self._saving = report.priority if report.saving else ""
        self._held = 0, 0
        self.ordered: Counter[str] = Counter()
        self._used: Counter[str] = Counter()

    def check(self, order: Order, *, unqueued: bool = False) -> tuple[Order, str]:
        """As much of the order as is possible, and why not more. Raises if that is none of it.

        With `unqueued`, a building takes no more than it can begin before the next decision.
        """
        if self._report.result:
            raise ImpossibleOrder("the match is over")
        if not order.product:
            if why := self._obstacle(order):
                raise ImpossibleOrder(why)
            return order, ""
        offer = self._report.offers.get(order.product)
        if offer is None or offer.lacks:
            raise ImpossibleOrder(offer.lacks if offer else "this game does not have it")
        limits = self._limits(order.product, offer, unqueued)
        count, why, for_money = min(limits, key=lambda limit: max(limit[0], 0))
        if count < 1:
            raise ImpossibleOrder(why, for_money=for_money)
        return (order, "") if count >= order.count else (replace(order, count=count), why)

    def take(self, order: Order, *, unqueued: bool = False) -> tuple[Order, str]:
        order, why = self.check(order, unqueued=unqueued)
        self._boosts -= order.verb == "chrono"
        self._scouting |= order.verb == "scout"
        reprioritized = order.verb == "prioritize" and order.what != self._saving
        if reprioritized or order.product == self._saving:
            self._saving = ""
        if offer := self._report.offers.get(order.product):
            self.minerals -= offer.minerals * order.count
            self.gas -= offer.gas * order.count
            self._supply -= offer.supply * order.count
            self._used[offer.maker] += order.count
            self.ordered[order.product] += order.count
        return order, why

    def set_aside(self, order: Order) -> None:
        """Keep the price of one from the orders that follow."""
        offer = self._report.offers[order.product]
        self._held = self._held[0] + offer.minerals, self._held[1] + offer.gas

    def _limits(self, name: str, offer: Offer, unqueued: bool) -> list[tuple[int, str, bool]]:
        limits = [(offer.most - self.ordered[name], f"there is no room for another {name}", False)]
        if maker := self._report.makers.get(offer.maker):
            places = (maker.idle if unqueued else maker.room) - self._used[offer.maker]
            limits.append((places, f"every {offer.maker} is busy", False))
        if offer.supply:
            why = f"each takes {offer.supply} supply, and {max(self._supply, 0)} is free"
            limits.append((self._supply // offer.supply, why, False))
        rival = name in UNITS and name not in SUPPORT and name != self._saving
        saved = self._report.offers[self._saving] if self._saving and rival else Offer(0, 0, 0, "")
        for word, price, have, kept, held in (
            ("minerals", offer.minerals, self.minerals, saved.minerals, self._held[0]),
            ("gas", offer.gas, self.gas, saved.gas, self._held[1]),
        ):
            why = f"it costs {price} {word}, and you have {have}"
            why += f", saved for the priority unit, {self._saving}" if kept else ""
            limits += [((have - kept - held) // price, why, True)] if price else []
        return limits

    def _obstacle(self, order: Order) -> str:
        report = self._report
        if order.verb == "chrono":
            if self._boosts < 1:
                return "no nexus has the energy"
            if not report.boostable or (order.what and order.what not in report.boostable):
                return f"no {order.what or 'building'} is at work without a boost"
        if order.verb == "scout" and (self._scouting or not report.workers):
            return "a scout is out already" if self._scouting else "there is nobody to send"
        if order.verb in ("attack", "retreat") and not report.army_supply:
            return "you have no army"
        if order.verb == "prioritize" and order.what not in (NOTHING, *report.offers):
            return f"this game has no {plural(order.what)}"
        return ""

    def possible(self) -> list[Order]:
        """Each is possible on its own. A unit comes singly, and as many as can be begun soon."""
        candidates = []
        for name in self._report.offers:
            if name in UNITS:
                candidates += [Order("train", name), Order("train", name, MOST)]
            elif name == "nexus":
                candidates.append(Order("expand"))
            else:
                candidates.append(Order("build" if name in BUILDINGS else "research", name))
        candidates += map(Order, ("chrono", "scout", "attack", "defend", "retreat", "wait"))
        found = []
        for order in candidates:
            with suppress(ImpossibleOrder):
                found.append(self.check(order, unqueued=True)[0])
        return list(dict.fromkeys(found))
