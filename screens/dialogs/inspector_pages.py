"""The inspector's pages for one turn."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import partial
from itertools import groupby

from textual.content import Content

from kibitz.agents.models.budget import rough_prompt_tokens
from kibitz.agents.models.prompt_cache import repeated_share
from kibitz.core.plaintext import one_line
from kibitz.saves.branches import Branch
from kibitz.saves.credit import in_words
from kibitz.saves.memory.text import changed_lines
from kibitz.saves.timeline import Timeline
from kibitz.saves.turn import Call, Message, Turn
from kibitz.screens.curve import bar
from kibitz.screens.save_reader import SaveReader
from kibitz.screens.text import BAD, COOL, GOOD, LIT, MUTED, WARN, joined, played_by, styled

Page = Callable[[], Iterable[Content]]

_LOOK_BACK = 200
"""Turns to search for the previous prompt."""
_PIECE = 8000
_PICTURES = {code: 0x2400 + code for code in range(32) if code != 10}


def pages(past: SaveReader, branch: Branch, number: int) -> dict[str, Page]:
    timeline = past.timeline
    turn = timeline.turn(branch, number)
    calls = timeline.calls.of(turn.branch, number)
    earlier = [_last_call_before(timeline, branch, number) if calls else None, *calls]
    found: dict[str, Page] = {
        "Overview": partial(_overview, turn, past.timeline.points_by(turn), calls, earlier)
    }
    # The call that was played comes first, and needs no number.
    for at in reversed(range(len(calls))):
        call, tag = calls[at], "" if at == len(calls) - 1 else f"{at + 1}: "
        found[f"{tag}Prompt"] = partial(_prompt, call)
        found[f"{tag}Changes"] = partial(_changes, earlier[at], call)
        found[f"{tag}Schema"] = partial(_schema, call)
        found[f"{tag}Reply"] = partial(_reply, call)
    return found


def _last_call_before(timeline: Timeline, branch: Branch, number: int) -> Call | None:
    for earlier in range(number - 1, max(0, number - _LOOK_BACK), -1):
        if calls := timeline.calls.of(timeline.turn(branch, earlier).branch, earlier):
            return calls[-1]
    return None


def _heading(text: str, aside: str = "") -> Content:
    return styled(f"\n{text}", "bold") + styled(f"  {aside}", MUTED)


def _exact(text: str, style: str = "") -> Iterator[Content]:
    """All of it, with control characters made visible."""
    shown = text.translate(_PICTURES)
    while len(shown) > _PIECE:
        cut = shown.rfind("\n", 1, _PIECE)
        yield styled(shown[: cut if cut > 0 else _PIECE], style)
        shown = shown[cut + 1 if cut > 0 else _PIECE :]
    yield styled(shown, style)


def _overview(
    turn: Turn, points: Mapping[str, int], calls: Sequence[Call], earlier: Sequence[Call | None]
) -> Iterator[Content]:
    score = styled(f"Score {turn.score}", "bold") + styled(f"  {in_words(points)}")
    if turn.number == 0:
        yield styled("The game's opening. Nobody chose it.", MUTED)
        yield score
        return
    yield joined(
        [styled(f"> {turn.action}", "bold"), played_by(turn), styled(turn.tactic, LIT)], "  "
    )
    yield styled(turn.reasoning or "No reasoning was given.", "" if turn.reasoning else MUTED)
    yield styled(f"The game: {one_line(turn.text, 160)}", MUTED)
    yield styled("Chosen by", "bold") + styled(f"  {turn.chosen_by}")
    yield score
    for way in turn.transitions:
        yield styled(f"{way.source} → {way.target} ({way.by}): {way.condition or way.reason}", LIT)
    for remark in turn.remarks:
        yield styled(f"• {remark.labelled}", WARN)
    if turn.recalled:
        yield _heading("Recalled, and why")
        yield from (styled(what) + styled(f" – {why}", MUTED) for what, why in turn.recalled)
    if calls:
        yield _heading("Requests")
        for at, call in enumerate(calls):
            yield from _request(at, call, earlier[at])
        yield from _tokens(calls[-1])
    times = (f"{name} {_seconds(seconds)}" for name, seconds in turn.timings.items())
    yield _heading("Time") + styled(", ".join(times))


def _seconds(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms"


def _request(at: int, call: Call, before: Call | None) -> Iterator[Content]:
    fate = styled(call.fate, GOOD if call.fate == "used" else WARN)
    yield joined([styled(f"{at + 1}: {call.purpose}"), styled(call.model), fate], " · ")
    if call.problem:
        yield styled(f"   {call.problem}", WARN)
    if call.prompt_tokens:
        same = repeated_share(before, call) if before else 0
        yield styled(
            f"   read {call.prompt_tokens:,} tokens in {_seconds(call.prompt_seconds)} "
            f"({same:.0%} as before), wrote {call.reply_tokens} in {_seconds(call.reply_seconds)}",
            MUTED,
        )


def _tokens(call: Call) -> Iterator[Content]:
    rough: Counter[str] = Counter()
    for message in call.messages:
        rough[message.section or message.role] += rough_prompt_tokens([message])
    total = call.prompt_tokens or rough.total()
    counted = "the server's count, split by estimate" if call.prompt_tokens else "estimated"
    yield _heading(f"{total:,} prompt tokens", counted)
    for name, size in rough.items():
        share = size / rough.total()
        yield styled(f"{name:<9}{round(share * total):>6,} ") + styled(bar(share, 24), COOL)


def _prompt(call: Call) -> Iterator[Content]:
    options = ", ".join(f"{name} {value}" for name, value in call.options.items())
    yield styled(f"{call.model}: {options}", MUTED)
    for role, group in groupby(call.messages, lambda message: message.role):
        sections = list(group)
        names = " + ".join(dict.fromkeys(each.section for each in sections))
        yield styled(f"\n {role} ", f"bold reverse {COOL}") + styled(f" {names}", MUTED)
        yield from _exact("\n\n".join(each.content for each in sections))


def _changes(before: Call | None, call: Call) -> Iterator[Content]:
    if before is None:
        yield styled("There is no earlier prompt to compare with.", MUTED)
        return
    old, new = ([(each.role, each.content) for each in c.messages] for c in (before, call))
    yield styled("From the request before this one.", MUTED)
    for tag, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag == "equal":
            yield styled(f"\n{_sections(call.messages[c:d])}: the same", MUTED)
            continue
        gone, come = before.messages[a:b], call.messages[c:d]
        while gone and come and gone[0].role == come[0].role == "system":
            yield _heading(come[0].section, "changed")
            for line in changed_lines(gone[0].content.split("\n"), come[0].content.split("\n")):
                yield from _exact(line, GOOD if line[0] == "+" else BAD)
            gone, come = gone[1:], come[1:]
        if len(gone) > 4:
            yield styled(f"\n{_sections(gone)}: dropped", BAD)
            gone = ()
        for messages, word, style in ((gone, "dropped", BAD), (come, "new", GOOD)):
            for message in messages:
                yield _heading(f"{message.section} ({message.role})", word)
                yield from _exact(message.content, style)


def _sections(messages: Sequence[Message]) -> str:
    counts = Counter(message.section for message in messages)
    return ", ".join(name + f" ({count} messages)" * (count > 1) for name, count in counts.items())


def _schema(call: Call) -> Iterator[Content]:
    return _exact(json.dumps(call.schema, indent=2, ensure_ascii=False))


def _reply(call: Call) -> Iterator[Content]:
    style = MUTED if call.fate == "used" else WARN
    yield styled(f"{call.purpose}: {call.fate}. {call.problem}", style)
    if call.thinking:
        yield _heading("Thoughts")
        yield from _exact(call.thinking, f"italic {MUTED}")
    yield _heading("As it came", f"{len(call.reply)} characters")
    yield from _exact(call.reply)


def odds(turn: Turn, found: Mapping[str, Mapping[str, float]]) -> list[Content]:
    shown = [styled("How the model would go on from its own reasoning, at temperature 1.", MUTED)]
    for field, chances in found.items():
        total = sum(chances.values())
        shown.append(_heading(field, f"shares of the {total:.0%} that it gives to these choices"))
        for choice, chance in sorted(chances.items(), key=lambda each: -each[1]):
            share, chosen = chance / (total or 1), choice in (turn.action, turn.tactic)
            gauge = styled(f"{share:>4.0%} ") + styled(bar(share, 16), COOL)
            words = styled(f" {choice}", "bold" if chosen else "")
            shown.append(gauge + words + styled(" ◀ chosen" * chosen, LIT))
    return shown
