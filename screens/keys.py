"""Every key of the play and replay screens. Its id is the name to rebind it by in config.toml."""

from collections.abc import Iterable, Mapping
from typing import Any

from textual.app import App
from textual.binding import Binding
from textual.screen import Screen


def _key(key: str, name: str, label: str, meaning: str, action: str = "") -> Binding:
    return Binding(key, action or name, label, show=False, id=name, tooltip=meaning)


def _jumps(back: str, on: str, mark: str, words: str) -> list[Binding]:
    return [
        _key(back, f"last_{mark}", mark, f"To the {words} before", f"jump('{mark}', -1)"),
        _key(on, f"next_{mark}", mark, f"To the next {words}", f"jump('{mark}', 1)"),
    ]


GROUPS = {
    "Play": [
        _key("space", "pause", "pause", "Pause or resume, at once"),
        _key("n", "step", "step", "Step: play one turn"),
        _key("plus,equals_sign", "faster", "faster", "Speed: faster", "speed(1)"),
        _key("minus", "slower", "slower", "Speed: slower", "speed(-1)"),
        _key("S", "stop_scout", "stop scout", "Stop the scout's search"),
    ],
    "Find what went wrong": [
        _key("exclamation_mark", "problems", "problems", "Problems: loops, stalls…"),
        _key("J", "last_problem", "problem", "To the problem before", "to_problem(-1)"),
        _key("j", "next_problem", "problem", "To the next problem", "to_problem(1)"),
        _key("slash", "search", "search", "Search this save, or all"),
        _key("i", "inspect", "inspect", "Inspect: prompt, reply, odds"),
        _key("M", "map", "map", "Map: the rooms that it knows", "pane('Map')"),
        _key("P", "plan", "plan", "Plan: goal, puzzles, skills", "pane('Plan')"),
        _key("B", "mind", "mind", "Mind: episodes, facts, skills", "pane('Mind')"),
    ],
    "Change something": [
        _key("m", "memory", "memory", "Edit the memory; esc saves"),
        _key("h", "hint", "hint", "Whisper a hint to the agent"),
        _key("u", "undo", "undo", "Briefs: see edits, or undo"),
        _key("t", "take_over", "take over", "Take over; esc hands back"),
        _key("p", "playbook", "playbook", "Edit the playbook"),
        _key("f", "force_tactic", "tactic", "Force a tactic (or click one)"),
        _key("o", "options", "model", "Model and its options"),
        _key("A", "aids", "aids", "Aids: state, rewind and scout"),
        _key("v", "versions", "versions", "Memory versions"),
    ],
    "See if it helped": [
        _key("y", "trial", "trial", "Trial: does a change help?"),
        _key("w", "what_if", "what if", "What if: ask this turn again"),
        _key("r", "rewind", "rewind", "Rewind, on a new branch"),
        _key("l", "branches", "branches", "Branches: switch or rename"),
        _key("c", "compare", "compare", "Compare with another branch"),
        _key("K", "keep_case", "keep", "Keep this moment as a case"),
        _key("C", "cases", "cases", "Cases: run the kept moments"),
    ],
    "Stop inside a turn": [
        _key("b", "breakpoints", "breaks", "Breakpoints"),
        _key("s", "step_inside", "step inside", "Step to a prompt or action"),
        _key("a", "approval", "approval", "Approval: stop at each turn"),
        _key("enter", "approve", "approve", "Approve what waits"),
        _key("e", "edit", "edit", "Edit what waits"),
        _key("x", "reject", "reject", "Reject the action that waits"),
    ],
    "Move in time": [
        _key("left", "back", "back", "One turn back", "move(-1)"),
        _key("right", "forward", "on", "One turn on", "move(1)"),
        _key("shift+left", "far_back", "back", "Ten turns back", "move(-10)"),
        _key("shift+right", "far_forward", "on", "Ten turns on", "move(10)"),
        _key("g", "go_to", "go to", "Go to a turn"),
        _key("escape", "present", "present", "Back to the last turn"),
        *_jumps("left_square_bracket", "right_square_bracket", "score", "change of score"),
        *_jumps("left_curly_bracket", "right_curly_bracket", "death", "death"),
        *_jumps("left_parenthesis", "right_parenthesis", "transition", "change of tactic"),
        *_jumps("less_than_sign", "greater_than_sign", "bookmark", "bookmark"),
        _key("k", "bookmark", "bookmark", "Bookmark the turn"),
    ],
    "Workshop": [
        _key("T", "terms", "targets", "Change the targets or brief"),
        _key("G", "play_level", "play it", "Play the level yourself"),
        _key("R", "show_run", "run", "Watch the level's solution"),
        _key("W", "write_level", "write", "Write the level to a file"),
    ],
    "Window": [
        _key("z", "zoom", "zoom", "Zoom the pane; tab moves on"),
        _key("E", "export", "export", "Export: HTML, Markdown, JSON"),
        _key("question_mark", "help", "help", "Help"),
        _key("q", "leave", "leave", "Leave; every turn is saved"),
    ],
}
"""By job, as the help shows them."""
_CHANGE_THE_SAVE = {
    *(key.id for job in ("Change something", "Stop inside a turn") for key in GROUPS[job]),
    *("stop_scout", "what_if", "rewind", "bookmark", "terms"),
}
PLAY_KEYS = [key for group in GROUPS.values() for key in group]
REPLAY_KEYS = [key for key in PLAY_KEYS if key.id not in _CHANGE_THE_SAVE]
KEY_IDS = [
    *(key.id for key in PLAY_KEYS if key.id),
    *("hand_back", "complete", "history_back", "history_forward", "save_memory", "leave_memory"),
    *("map_follow", "map_scale", "leave_pane"),
    *("paint", "paint_corner", "paint_lock", "paint_undo", "paint_command"),
    *("mind_next", "mind_search", "mind_edit", "mind_pin", "mind_delete", "mind_add"),
    *("benches", "train", "tune", "debug_run", "plot_score"),
    *("open_file", "replay", "theme", "quit"),
]


def as_bound(app: App[Any], declared: Iterable[object]) -> list[Binding]:
    """Each with the first key that the user has it on."""
    keymap: Mapping[str, str] = getattr(app, "rebound", {})
    return [
        each.with_key(keymap.get(each.id or "", each.key).split(",")[0], each.key_display)
        for each in declared
        if isinstance(each, Binding)
    ]


def keys_of(screen: Screen[Any]) -> list[Binding]:
    """A screen's keys and the app's, whatever has the focus."""
    bound = as_bound(screen.app, [*screen.BINDINGS, *screen.app.BINDINGS])
    return [each for each in bound if each.tooltip]


def by_job(keys: Iterable[Binding]) -> dict[str, list[Binding]]:
    """The app's own keys go with the window's."""
    jobs = {key.id: job for job, group in GROUPS.items() for key in group}
    found: dict[str, list[Binding]] = {job: [] for job in GROUPS}
    for key in keys:
        found[jobs.get(key.id, "Window")].append(key)
    return {job: group for job, group in found.items() if group}
