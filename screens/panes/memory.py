"""memory.md in an editor. The agent may write while the user does; the runner joins the two."""

from collections.abc import Callable
from typing import cast

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static, TextArea

from kibitz.agents.orders.order import Orders
from kibitz.agents.runner import events
from kibitz.agents.runner.commands import EditMemory
from kibitz.saves.memory.text import MAX_BYTES, Memory, diff, too_large
from kibitz.saves.memory.versions import USER, Version
from kibitz.saves.state import State
from kibitz.screens.drawing import Titled
from kibitz.screens.feed import Feed
from kibitz.screens.panes.orders import with_orders
from kibitz.screens.text import MUTED, diff_lines, lines, styled


class _Editor(TextArea):
    def get_line(self, line_index: int) -> Text:
        line = super().get_line(line_index)
        if line.plain.startswith("#"):
            line.stylize("bold")
        return line


class _Reading(Feed):
    BINDINGS = [Binding("escape", "screen.leave_pane", "leave", id="leave_pane", show=False)]

    def on_click(self) -> None:
        cast(MemoryPane, self.parent).begin_editing()


class MemoryPane(Vertical, Titled):
    ALLOW_MAXIMIZE = True
    BINDINGS = [
        Binding("escape", "leave", "save and leave", id="leave_memory", priority=True),
        Binding("ctrl+s", "save", "save", id="save_memory"),
    ]

    def __init__(self, send: Callable[[EditMemory], None]) -> None:
        super().__init__(id="memory", classes="pane")
        self.editor = _Editor(soft_wrap=True, compact=True, highlight_cursor_line=False)
        self._change = Static(id="memory-change", markup=False)
        self._change.display = False
        self._reading = _Reading(id="memory-orders")
        self._orders, self._annotated = Orders(), list[Content]()
        self._is_editing = False
        self._send = send
        self._unconfirmed: EditMemory | None = None
        self._original = Memory()
        self._loaded = ""
        self._newest: Version | None = None
        self._wanted: Version | None = None

    def compose(self) -> ComposeResult:
        yield self.editor
        yield self._reading
        yield self._change

    @property
    def dirty(self) -> bool:
        return self.editor.text != self._loaded

    def move_to(self, memory: Version | events.MemoryChanged, *, read_only: bool) -> None:
        """At another moment than the one shown so far."""
        if self.editor.read_only != read_only:
            self.editor.read_only = read_only
            self.editor.show_cursor = not read_only
        if isinstance(memory, Version):
            self._change.display = False
            self.show(memory)
        else:
            self.changed(memory)

    def show_state(self, state: State) -> None:
        self._orders = Orders.of(state)
        self._arrange()

    def _arrange(self) -> None:
        """The orders take the editor's place until it is wanted, and then stand below it."""
        annotated = with_orders(self._original, self._orders)
        if annotated != self._annotated:
            self._annotated = annotated
            self._reading.replace(annotated, top=self._reading.scroll_y)
        self.set_class(bool(annotated), "-with-orders")
        self.editor.display = not annotated or self._is_editing or self.dirty
        self.set_class(self.editor.display, "-editing")

    def show(self, version: Version) -> None:
        """Unsaved typing is never overwritten."""
        self._newest = self._wanted = version
        self.call_later(self.load)

    def load(self) -> None:
        version, self._wanted = self._wanted, None
        if version is None:
            return
        if not self.dirty and (version.memory != self._original or not self._loaded):
            cursor = self.editor.cursor_location
            self._original, self._loaded = version.memory, version.memory.markdown()
            self.editor.load_text(self._loaded)
            self.editor.move_cursor(self.editor.clamp_visitable(cursor))
            self.editor.refresh()  # TextArea repaints by itself only if its size or cursor changed.
        self._label()
        self._arrange()

    def changed(self, change: events.MemoryChanged) -> None:
        version = change.version
        self._unconfirmed = None
        self.show(version)
        self._change.display = version.author != USER
        if version.author != USER:
            heading = styled(f"After turn {version.turn}: {version.reason}", MUTED)
            changes = [line for line in diff(change.before, version.memory) if line[0] != "#"]
            self._change.update(lines([heading, diff_lines(changes[:12])]))

    @on(TextArea.Changed)
    def _label(self) -> None:
        version = f"version {self._newest.id}" if self._newest else ""
        self.set_titles(subtitle=styled("unsaved: esc saves" if self.dirty else version))

    def begin_editing(self) -> None:
        """With the cursor on a fresh line under Pinned, which is where advice goes."""
        self._is_editing = True
        self._arrange()
        self.editor.focus()
        if not self.dirty:
            pinned = self._original.pinned
            self.editor.move_cursor((2 + pinned.count("\n") if pinned else 1, 0))

    def action_save(self) -> None:
        text = self.editor.text
        if not self.dirty:
            return
        if too_large(text):
            self.notify(f"Not saved: the limit is {MAX_BYTES // 1024} KB.", severity="error")
            return
        # A call and not a message, which would be lost if the app were closing.
        self._unconfirmed = EditMemory(text, self._original)
        self._send(self._unconfirmed)
        self._original, self._loaded = Memory.parse(text), text
        self._label()

    def write_failed(self) -> None:
        """An edit that the save may not have taken stays in the editor, to be saved once more."""
        if self._unconfirmed is not None and self._unconfirmed.original is not None:
            self._original = self._unconfirmed.original
            self._loaded = self._original.markdown()
            self._label()

    def action_leave(self) -> None:
        self.action_save()
        self.screen.minimize()
        self.screen.query_one("#view").focus()

    def on_descendant_focus(self) -> None:
        self._is_editing = self.editor.has_focus

    def on_descendant_blur(self) -> None:
        if self.app.app_focus:  # Going to another window is no reason to save half a sentence.
            self.action_save()
            self._is_editing = False
            self._arrange()
