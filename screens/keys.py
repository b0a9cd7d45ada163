"""Every key of the play screen. Its id is the name to rebind it by, under [keys] in config.toml."""

from collections.abc import Mapping
from typing import Any

from textual.binding import Binding
from textual.screen import Screen


def _key(key: str, name: str, label: str, meaning: str, *, show: bool = False) -> Binding:
    return Binding(key, name, label, show=show, id=name, tooltip=meaning)


PLAY_KEYS = [
    _key("space", "pause", "pause", "Pause or resume; at once, even mid-reply", show=True),
    _key("n", "step", "step", "Step: play one turn, then pause", show=True),
    _key("t", "take_over", "take over", "Take over: type commands; esc hands back", show=True),
    _key("h", "hint", "hint", "Whisper a hint to the agent", show=True),
    _key("m", "memory", "memory", "Edit the memory; esc saves and leaves", show=True),
    _key("v", "versions", "versions", "Memory versions: see each change, or restore one"),
    _key("f", "force_tactic", "tactic", "Force a tactic (or click one)"),
    _key("o", "options", "model", "Switch model, temperature or thinking", show=True),
    _key("plus,equals_sign", "faster", "faster", "Speed: faster"),
    _key("minus", "slower", "slower", "Speed: slower"),
    _key("z", "zoom", "zoom", "Zoom the focused pane; tab or a click moves the focus"),
    _key("question_mark", "help", "help", "Help", show=True),
    _key("q", "leave", "leave", "Leave the game; every turn is saved"),
]
KEY_IDS = [
    *(key.id for key in PLAY_KEYS if key.id),
    *("hand_back", "complete", "history_back", "history_forward", "save_memory", "leave_memory"),
    *("open_file", "theme", "quit"),
]


def keys_of(screen: Screen[Any]) -> list[Binding]:
    """A screen's keys and the app's, as the user has bound them, whatever has the focus."""
    keymap: Mapping[str, str] = getattr(screen.app, "rebound", {})
    declared = [
        each for each in (*screen.BINDINGS, *screen.app.BINDINGS) if isinstance(each, Binding)
    ]
    return [
        each.with_key(keymap.get(each.id or "", each.key).split(",")[0], each.key_display)
        for each in declared
        if each.tooltip
    ]
