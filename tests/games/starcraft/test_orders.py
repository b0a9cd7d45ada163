import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz.games.starcraft.orders import BadOrder, parse_order
from kibitz.games.starcraft.report import Maker, Offer, Report
from kibitz.games.starcraft.validation import ImpossibleOrder, OrderValidator


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("train stalker 4", "train stalker 4"),
        ("  TRAIN 4 Stalkers ", "train stalker 4"),
        ("train void_ray x2", "train void ray 2"),
        ("train colossi", "train colossus"),
        ("<BUILD CYBERNETICSCORE>", "build cybernetics core"),
        ("build a robo", "build robotics facility"),
        ("build nexus", "expand"),
        ("chrono boost gateway", "chrono gateway"),
        ("research ground armour", "research ground armor"),
        ("attack the enemy main", "attack main"),
        ("workers 1", "workers 1"),
    ],
)
def test_orders_are_read_loosely(typed, meant):
    assert str(parse_order(typed)) == meant


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("trian zealot", "Did you mean train?"),
        ("train stalkr", "Did you mean stalker?"),
        ("train pylon", "Did you mean build pylon?"),
        ("train", "train what?"),
        *(
            (f"train zealot {n}", "from 1 to 20")
            for n in ("0", "-1", "21", "1.5", "2 3", "9" * 5000)
        ),
        ("expand 2", "no number"),
        ("defend now", "no name"),
        ("?!", "no order"),
    ],
)
def test_a_bad_order_says_why(typed, why):
    with pytest.raises(BadOrder, match=why.replace("?", r"\?")):
        parse_order(typed)


@given(
    st.lists(st.sampled_from(["train", "build", "zealot", "²", "٣", "-", "7", "x", "İ", " "]))
    | st.text()
)
def test_whatever_is_typed_is_an_order_that_reads_back_or_is_refused(words):
    try:
        order = parse_order(" ".join(words))
    except BadOrder as fault:
        assert str(fault)
    else:
        assert parse_order(str(order)) == order


def report(**changes):
    offers = {
        "zealot": Offer(100, 0, 2, "gateway"),
        "stalker": Offer(125, 50, 2, "gateway", lacks="it needs a finished cybernetics core"),
        "immortal": Offer(275, 100, 4, "robotics facility"),
        "pylon": Offer(100, 0, 0, "probe"),
    }
    makers = {"gateway": Maker(5, 2), "robotics facility": Maker(5, 1)}
    usual = {"minerals": 350, "supply_cap": 20, "offers": offers, "makers": makers, "workers": 1}
    return Report(**usual | changes)


def test_each_order_leaves_less_for_the_next():
    validator = OrderValidator(report())
    order, why = validator.take(parse_order("train zealot 4"))
    assert (order.count, why) == (3, "it costs 100 minerals, and you have 350")
    with pytest.raises(ImpossibleOrder, match="costs 100 minerals, and you have 50"):
        validator.take(parse_order("build pylon"))


def test_only_what_is_possible_now_is_offered():
    offered = [str(order) for order in OrderValidator(report()).possible()]
    assert offered == ["train zealot", "train zealot 2", "build pylon", "scout", "defend", "wait"]
    assert "train zealot" not in map(str, OrderValidator(report(supply_used=19)).possible())
    assert OrderValidator(report(result="defeat")).possible() == []


def test_the_priority_units_price_is_kept_from_other_units_but_not_from_buildings():
    validator = OrderValidator(report(priority="immortal", saving=True))
    with pytest.raises(ImpossibleOrder, match="saved for the priority unit, immortal"):
        validator.take(parse_order("train zealot"))
    assert validator.take(parse_order("build pylon 3"))[0].count == 3
