"""Every version of the memory, each as a diff, and a way back to any of them."""

from textual.containers import Horizontal, VerticalScroll
from textual.widgets import OptionList, Static

from kibitz.saves.memory.text import Memory, diff
from kibitz.saves.memory.versions import USER, Version, Versions
from kibitz.screens.dialogs.dialog import Dialog
from kibitz.screens.text import COOL, MUTED, diff_lines, lines, styled, who

_PAGE = 100


class VersionsDialog(Dialog[Memory]):
    """Closes with the memory to go back to."""

    large = True
    keys = "enter restores this version · esc closes"

    def __init__(self, versions: Versions) -> None:
        self._list, self._detail = OptionList(), Static()
        detail = VerticalScroll(self._detail, classes="detail")
        super().__init__("Memory versions", Horizontal(self._list, detail, classes="sides"))
        self._versions = versions
        self._listed: list[Version] = []

    def on_mount(self) -> None:
        self._list_more()
        self._list.highlighted = 0

    def _list_more(self) -> None:
        more = self._versions.newest(_PAGE, self._listed[-1].id if self._listed else None)
        self._listed += more
        self._list.add_options(
            styled(f"{each.id} ", "bold")
            + (who("human") if each.author == USER else styled(each.author, COOL))
            + styled(f" turn {each.turn}", MUTED)
            for each in more
        )

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        version = self._listed[event.option_index]
        changes = diff(self._versions.before(version), version.memory)
        parts = [
            styled(version.reason.capitalize(), "bold"),
            diff_lines(changes[:400]),
            styled("\nThe whole version", "bold"),
            styled(version.memory.markdown(), MUTED),
        ]
        self._detail.update(lines(parts))
        if event.option_index == len(self._listed) - 1:
            self._list_more()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._listed[event.option_index].memory)
