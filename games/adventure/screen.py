"""The Z-machine's two windows: prose in the lower one, the status line in the upper one."""

STATUS_ROWS = 3
COLUMNS = 128
TEXT_LIMIT = 64 * 1024
MOST_ROWS = 255

Status = tuple[str, ...]
NO_STATUS: Status = ("",) * STATUS_ROWS


class Screen:
    """Collects what one turn prints.

    Stories also use the upper window for menus and boxed quotations. A drawing that reaches below
    the rows of a status line is one of those, and joins the prose.
    """

    def __init__(self, status: Status = NO_STATUS) -> None:
        self._status = list(status)
        self.prose = ""
        self._writes: list[tuple[int, int, str]] = []
        self._row = self._column = 0

    @property
    def status(self) -> Status:
        return tuple(self._status)

    def write(self, text: str, *, upper: bool) -> None:
        if not upper:
            self._add_prose(text)
            return
        for index, line in enumerate(text.split("\n")):
            if index:
                self._row, self._column = self._row + 1, 0
            if line and self._row < MOST_ROWS and self._column < COLUMNS:
                self._writes.append((self._row, self._column, line))
                self._column += len(line)

    def move_cursor(self, row: int, column: int) -> None:
        """Both count from 1, as the story does; 0 leaves one as it is."""
        if row:
            self._row = row - 1
        if column:
            self._column = column - 1 if column <= COLUMNS else 0

    def finish_drawing(self) -> None:
        writes, self._writes = self._writes, []
        self._row = self._column = 0
        if any(row >= STATUS_ROWS and text.strip() for row, _, text in writes):
            rows = _paint([""] * MOST_ROWS, writes)
            self._add_prose("\n\n" + "\n".join(row.strip() for row in rows).strip() + "\n\n")
        else:
            _paint(self._status, writes)

    def keep_rows(self, count: int) -> None:
        """The upper window has shrunk to this many rows, or been erased."""
        self._status[count:] = NO_STATUS[count:]

    def clear_lower(self) -> None:
        """A transcript keeps what was wiped, so this only ends the paragraph."""
        self._add_prose("\n\n")

    def _add_prose(self, text: str) -> None:
        if len(self.prose) < TEXT_LIMIT:
            self.prose += text


def _paint(rows: list[str], writes: list[tuple[int, int, str]]) -> list[str]:
    for row, column, text in writes:
        if row < len(rows):
            line = rows[row].ljust(column)
            rows[row] = (line[:column] + text + line[column + len(text) :])[:COLUMNS].rstrip()
    return rows
