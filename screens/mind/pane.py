"""A look into any mind, at any turn. At the present one, what it holds can be changed."""

from itertools import islice

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.events import Resize
from textual.widgets import Input, OptionList, Static

from kibitz.agents.memory import amending
from kibitz.agents.memory.amendment import Amendment
from kibitz.agents.memory.mind import EPISODES, FACTS, INTENTIONS, SKILLS, Mind, minds_in
from kibitz.saves.state import State
from kibitz.screens.dialogs.editor import memory_editor, playbook_editor
from kibitz.screens.dialogs.form import FormDialog, text_field
from kibitz.screens.mind.entries import NOW, TITLES, Entry, details, entries, parts_of
from kibitz.screens.text import LIT, MUTED, clickable, joined, styled
from kibitz.screens.views import Amended

_MOST_LISTED = 200
_FORMS = {
    EPISODES: "What happened, in words.",
    FACTS: "A predicate, such as owes(finn, mara, 12).",
    SKILLS: "The task and its steps, such as: get ore: go cave; make ore",
    INTENTIONS: "What it is to do, such as: meet Mara at the inn at 18:00",
}


class _Search(Input):
    BINDINGS = [Binding("escape,down", "screen.focus('#entries')", show=False)]


class MindPane(Vertical):
    ALLOW_MAXIMIZE = True
    DEFAULT_CSS = """
    MindPane #mind-heading { height: auto; }
    MindPane #entries { height: 1fr; min-height: 1; border: none; padding: 0;
        background: transparent; text-wrap: nowrap; text-overflow: ellipsis;
        scrollbar-size-vertical: 1; }
    MindPane #entry { height: auto; max-height: 55%; background: $surface; }
    MindPane #mind-search { display: none; }
    """
    BINDINGS = [
        Binding("right", "turn(1)", "part", key_display="←→"),
        Binding("left", "turn(-1)", show=False),
        Binding("c", "next_mind(1)", "whose", id="mind_next"),
        Binding("C", "next_mind(-1)", show=False),
        Binding("slash", "search", "search", id="mind_search"),
        Binding("e", "write('edit')", "edit", id="mind_edit"),
        Binding("p", "change('pin')", "pin", id="mind_pin"),
        Binding("d", "change('delete')", "delete", id="mind_delete"),
        Binding("a", "write('add')", "add", id="mind_add"),
        Binding("escape", "screen.leave_pane", "leave", id="leave_pane"),
    ]

    def __init__(self) -> None:
        super().__init__(id="mind-pane", classes="pane")
        self.whose, self.part = "", EPISODES
        self.entries: list[Entry] = []
        self._minds: dict[str, Mind] = {}
        self._latest: dict[str, int] = {}
        self._heading, self._entry = Static(id="mind-heading"), Static(id="entry", markup=False)
        self._list = OptionList(id="entries")
        self._search = _Search(placeholder="Search", compact=True, id="mind-search")
        self._heading.auto_links = False

    def compose(self) -> ComposeResult:
        yield from (self._heading, self._list, self._search, self._entry)

    def show_state(self, state: State) -> None:
        """It turns to a new intention, unless the person is working in it."""
        self._minds = {mind.name: mind for mind in minds_in(state)}
        before, self._latest = self._latest, {n: m.last_intention for n, m in self._minds.items()}
        new = [name for name, last in self._latest.items() if last > before.get(name, last)]
        if new and not self.has_focus_within:
            self.whose = new[-1]
            self.show_part(INTENTIONS)
        else:
            self._fill()

    def look_into(self, whose: str) -> None:
        self.whose = whose
        self._fill()

    @property
    def _chosen(self) -> Entry | None:
        at = self._list.highlighted
        return self.entries[at] if at is not None and at < len(self.entries) else None

    def _fill(self) -> None:
        if not self._minds:
            self._heading.update(styled("Nothing is remembered yet.", MUTED))
            self._list.clear_options()
            self._entry.display = False
            return
        self.whose = self.whose if self.whose in self._minds else next(iter(self._minds))
        mind, was = self._minds[self.whose], self._chosen
        self._heading.update(joined(map(self._tab, parts_of(mind)), " "))
        self.entries = list(islice(entries(mind, self.part, self._search.value), _MOST_LISTED))
        more = "+" * (len(self.entries) == _MOST_LISTED)
        self.border_subtitle = styled(f"{mind.title} · {len(self.entries)}{more}")
        at = self._list.highlighted or 0
        self._list.set_options(each.sign + styled(f" {each.words[:200]}") for each in self.entries)
        keys = [each.key for each in self.entries]
        if was and was.key in keys:
            at = keys.index(was.key)
        self._list.highlighted = min(at, len(keys) - 1) if keys else None
        self._describe()

    def _tab(self, part: str) -> Content:
        title = styled(TITLES[part], f"bold {LIT}" if part == self.part else MUTED)
        return clickable(title, f"screen.mind_part({part!r})")

    @on(Resize)
    @on(OptionList.OptionHighlighted)
    def _describe(self) -> None:
        entry, (width, height) = self._chosen, self.size
        self._entry.display = entry is not None and height >= 5
        if entry:
            mind = self._minds[self.whose]
            self._entry.update(details(mind, self.part, entry, max(width, 8), roomy=height >= 16))

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        self._fill()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self._list.focus()

    def on_descendant_blur(self) -> None:
        self._search.display = bool(self._search.value) or self._search.has_focus

    def show_part(self, part: str) -> None:
        self.part, self.entries, self._list.highlighted = part, [], None
        self._fill()

    def action_turn(self, step: int) -> None:
        if self._minds:
            parts = parts_of(self._minds[self.whose])
            self.show_part(parts[(parts.index(self.part) + step) % len(parts)])

    def action_next_mind(self, step: int) -> None:
        if names := list(self._minds):
            self.look_into(names[(names.index(self.whose) + step) % len(names)])

    def action_search(self) -> None:
        self._search.display = True
        self._search.focus()

    def _send(self, verb: str, key: str = "", text: str = "") -> None:
        self.post_message(Amended(Amendment(self.whose, self.part, verb, key, text)))

    def action_change(self, verb: str) -> None:
        if (entry := self._chosen) and entry.source and self.part != NOW:
            self._send(verb, entry.key)
        else:
            self.notify("That cannot be changed.", timeout=2)

    def action_write(self, verb: str) -> None:
        entry, part = self._chosen if verb == amending.EDIT else None, self.part
        key, source = (entry.key, entry.source) if entry else ("", "")
        if not self._minds or (verb == amending.EDIT and not source) or (part == NOW and not entry):
            self.notify("That cannot be changed.", timeout=2)
        elif part == NOW:
            editor = (
                memory_editor(source) if key == "memory" else playbook_editor(source, "village")
            )
            self.app.push_screen(
                editor, lambda text: None if text is None else self._send(verb, key, text)
            )
        else:

            def take(given: dict[str, str]) -> None:
                self._send(verb, key, amending.checked(part, given["Text"]))

            title = f"{verb.title()}: {part} of {self._minds[self.whose].title}"
            fields = [text_field("Text", source, limit=amending.LONGEST)]
            self.app.push_screen(FormDialog(title, _FORMS[part], fields, take))
