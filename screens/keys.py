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


_PACE = [
    _key("space", "pause", "pause", "Pause or resume; at once, even mid-reply"),
    _key("n", "step", "step", "Step: play one turn, then pause"),
    _key("plus,equals_sign", "faster", "faster", "Speed: faster", "speed(1)"),
    _key("minus", "slower", "slower", "Speed: slower", "speed(-1)"),
]
_STEERING = [
    _key("t", "take_over", "take over", "Take over: type commands; esc hands back"),
    _key("h", "hint", "hint", "Whisper a hint to the agent"),
    _key("m", "memory", "memory", "Edit the memory; esc saves and leaves"),
    _key("v", "versions", "versions", "Memory versions: see each change, or restore one"),
    _key("f", "force_tactic", "tactic", "Force a tactic (or click one)"),
    _key("o", "options", "model", "Switch model, temperature or thinking"),
    _key("p", "playbook", "playbook", "Edit the playbook"),
    _key("A", "aids", "aids", "Aids: switch state, rewind and scout"),
    _key("S", "stop_scout", "stop scout", "Stop the scout's search, and use what it has found"),
]
_MOVING = [
    _key("left", "back", "back", "One turn back (or click the timeline)", "move(-1)"),
    _key("right", "forward", "on", "One turn on", "move(1)"),
    _key("shift+left", "far_back", "back", "Ten turns back", "move(-10)"),
    _key("shift+right", "far_forward", "on", "Ten turns on", "move(10)"),
    _key("g", "go_to", "go to", "Go to a turn by its number"),
    _key("escape", "present", "present", "Back to the last turn"),
    _key("slash", "search", "search", "Search the turns by text"),
    *_jumps("left_square_bracket", "right_square_bracket", "score", "change of score"),
    *_jumps("left_curly_bracket", "right_curly_bracket", "death", "death"),
    *_jumps("left_parenthesis", "right_parenthesis", "transition", "change of tactic"),
    *_jumps("less_than_sign", "greater_than_sign", "bookmark", "bookmark"),
]
_LOOKING = [
    _key("M", "map", "map", "Map: arrows or a click pick a room", "pane('Map')"),
    _key("P", "plan", "plan", "Plan: goal, steps, puzzles and skills", "pane('Plan')"),
    _key(
        "B",
        "mind",
        "mind",
        "Mind: the episodes, facts and skills behind the memory",
        "pane('Mind')",
    ),
    _key("i", "inspect", "inspect", "Inspect the turn: prompt, reply, timings, odds"),
    _key("l", "branches", "branches", "Branches: see the tree, switch, rename"),
    _key("c", "compare", "compare", "Compare this branch with another"),
    _key("E", "export", "export", "Export as HTML, Markdown or JSON lines"),
]
_LEVELS = [
    _key("G", "play_level", "play it", "Workshop: play the level yourself"),
    _key("R", "show_run", "run", "Workshop: watch the solution being played"),
    _key("W", "write_level", "write", "Workshop: write the level to a file, or as a picture"),
]
_TERMS = _key("T", "terms", "targets", "Workshop: change the targets, the brief and the terms")
_DEBUGGING = [
    _key("r", "rewind", "rewind", "Rewind: play on from this turn, on a new branch"),
    _key("w", "what_if", "what if", "What if: ask this turn again, with changes"),
    _key("k", "bookmark", "bookmark", "Bookmark the turn, or remove its bookmark"),
    _key("b", "breakpoints", "breaks", "Breakpoints"),
    _key("s", "step_inside", "step inside", "Step inside a turn: stop at prompt and action"),
    _key("a", "approval", "approval", "Approval mode: stop at every action"),
    _key("enter", "approve", "approve", "Approve the prompt or action that waits"),
    _key("e", "edit", "edit", "Edit the prompt or action that waits"),
    _key("x", "reject", "reject", "Reject the action that waits, with a reason"),
]
_WINDOW = [
    _key("z", "zoom", "zoom", "Zoom the focused pane; tab or a click moves the focus"),
    _key("question_mark", "help", "help", "Help"),
    _key("q", "leave", "leave", "Leave the game; every turn is saved"),
]
PLAY_KEYS = [*_PACE, *_STEERING, *_LOOKING, *_DEBUGGING, *_MOVING, _TERMS, *_LEVELS, *_WINDOW]
REPLAY_KEYS = [*_PACE, *_LOOKING, *_MOVING, *_LEVELS, *_WINDOW]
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
