import pytest

from kibitz.agents.expression import Expression

FACTS = {"score": 25, "tactic": "solve", "dark": False}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('score > 20 and tactic == "solve"', True),
        ("not dark and 10 < score <= 24", False),
        ('tactic in ["explore", "solve"] or dark', True),
        ('"olv" in tactic and dark == false', True),
        ("score * 2 - 10 == 40 and score % 5 == 0 and -score < 0", True),
        ("1 / (score - 25) > 0", False),
    ],
)
def test_a_condition_is_judged(text, expected):
    assert Expression(text, FACTS).holds(FACTS) is expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("__import__('os').system('true')", "may hold only"),
        ("tactic.__class__", "may hold only"),
        ("[x for x in tactic]", "may hold only"),
        ("9 ** 9 ** 9", "may hold only"),
        ("tactic * 999999999", "mixes text and numbers"),
        ("dark and tactic > 3", "mixes text and numbers"),
        ('score == "20"', "mixes text and numbers"),
        ("scor > 3", "Did you mean score"),
        ("score >", "not a condition"),
        ("score = 3", "not a condition"),
        ("(" * 500, "longer than"),
    ],
)
def test_anything_else_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        Expression(text, FACTS)
