"""The tree of branches."""

from collections.abc import Callable
from dataclasses import replace

from textual.binding import Binding
from textual.widgets import OptionList

from kibitz.agents.runner.commands import Rename
from kibitz.saves.branches import LONGEST_NAME, Branch
from kibitz.saves.listing import list_branches
from kibitz.saves.save import Save
from kibitz.screens.dialogs.dialog import Dialog
from kibitz.screens.dialogs.form import FormDialog, text_field
from kibitz.screens.text import GOOD, LIT, MUTED, styled

_DEEPEST = 12
"""Columns of the tree that are drawn. An agent that rewinds nests branches by the dozen."""
_MANY = 14


def _shortened(lead: str) -> str:
    return f"… {lead[2 - _DEEPEST :]}" if len(lead) > _DEEPEST else lead


class BranchesDialog(Dialog[tuple[str, str]]):
    """Closes with `switch` or `compare`, and a branch's name. `verb` is what Enter means."""

    BINDINGS = [Binding("c", "choose('compare')"), Binding("r", "rename"), Binding("b", "best")]

    def __init__(
        self, save: Save, shown: Branch, verb: str, send: Callable[[Rename], None] | None
    ) -> None:
        self._branches, self._verb, self._send = save.timeline.branches, verb, send
        self._listed = [replace(each, lead=_shortened(each.lead)) for each in list_branches(save)]
        names, scores = (
            [each.branch for each in self._listed],
            [each.score for each in self._listed],
        )
        self._best = scores.index(max(scores))
        self._shown = names.index(self._branches.get(shown.id).name)
        self.large, comparing = len(names) > _MANY, verb == "compare"
        keys = ["enter compares"] if comparing else ["enter switches", "c compares"]
        keys += ["r renames"] * bool(send) + ["b best"] * self.large
        self.keys = " · ".join([*keys, "esc closes"])
        title = f"Compare {shown.name} with…" if comparing else "Branches"
        self._list = OptionList(classes="lines fill" if self.large else "lines")
        super().__init__(f"{title} ({len(names)})" if self.large else title, self._list)
        parent = self._listed[self._shown].parent
        self._fill(names.index(parent) if comparing and parent else self._shown)

    def on_mount(self) -> None:
        self.call_after_refresh(self._list.scroll_to_highlight)

    def _fill(self, highlighted: int) -> None:
        width = min(28, max(len(each.lead + each.branch) for each in self._listed))
        self._list.set_options(
            styled("● " if at == self._shown else "  ", LIT)
            + styled(each.lead, MUTED)
            + styled(each.branch.ljust(width - len(each.lead)), "bold")
            + styled(f"  {each.words}", GOOD if self.large and at == self._best else MUTED)
            for at, each in enumerate(self._listed)
        )
        self._list.highlighted = highlighted

    def on_option_list_option_selected(self) -> None:
        self.action_choose(self._verb)

    def action_choose(self, verb: str) -> None:
        at = self._list.highlighted or 0
        if verb == "compare" and at == self._shown:
            self.notify("That is the branch you are on. Choose another.")
        else:
            self.dismiss((verb, self._listed[at].branch))

    def action_best(self) -> None:
        self._list.highlighted = self._best

    def action_rename(self) -> None:
        at, send = self._list.highlighted or 0, self._send
        old = self._listed[at].branch
        if send is None:
            return

        def rename(given: dict[str, str]) -> None:
            if given["Name"] != old:
                send(Rename(old, self._branches.check_name(given["Name"])))
                self._listed[at] = replace(self._listed[at], branch=given["Name"])
                self._fill(at)

        fields = [text_field("Name", old, limit=LONGEST_NAME)]
        self.app.push_screen(FormDialog("Rename the branch", "", fields, rename))
