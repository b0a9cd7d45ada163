"""One X11 window: its pixels, and keys that reach it and no other."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from PIL import Image
from Xlib import XK, X, display, error
from Xlib.ext import xtest

from kibitz.core.encoding import decode
from kibitz.games.errors import BadGame, GameError

_HOLD_SECONDS = 0.03
"""An emulator looks at its keyboard once a frame."""
_UNICODE = 0x01000000


class X11Window:
    def __init__(self, title: str) -> None:
        try:
            self._display = display.Display()
        except (error.DisplayError, error.ConnectionClosedError, OSError, OverflowError) as cause:
            advice = "Set DISPLAY to the one that has the game. On Wayland, use XWayland."
            raise BadGame("No X11 display", f"{advice} ({cause})") from None
        self._display.set_error_handler(lambda *_: None)
        self._borrowed: dict[int, int] = {}
        """Key codes that the keyboard had no use for, by the symbols that they now type."""
        try:
            self.title, self._window = self._find(title)
        except BadGame:
            self._display.close()
            raise

    def _titled(self, window: Any) -> Iterator[tuple[str, Any]]:
        names = self._display.intern_atom("_NET_WM_NAME"), self._display.intern_atom("WM_NAME")
        with suppress(error.XError):
            for child in window.query_tree().children:
                if child.get_attributes().map_state != X.IsViewable:
                    continue
                # A frame of the window manager's may bear its window's title.
                if below := list(self._titled(child)):
                    yield from below
                    continue
                found = (child.get_full_property(each, X.AnyPropertyType) for each in names)
                for name in [each.value for each in found if each and each.value][:1]:
                    yield decode(bytes(name)), child

    def _find(self, title: str) -> tuple[str, Any]:
        # A terminal's title may show Kibitz's own command line, and so hold the game's title.
        windows = [w for w in self._titled(self._display.screen().root) if "--window" not in w[0]]
        found = [each for each in windows if each[0] == title]
        found = found or [each for each in windows if title.lower() in each[0].lower()]
        if len(found) == 1:
            return found[0]
        titles = ", ".join(repr(name) for name, _ in (found or windows)[:12]) or "none"
        if found:
            raise BadGame("Several windows have that title", f"Give one in full: {titles}.")
        advice = f"Start the game first. No title has {title!r}. Open now: {titles}."
        raise BadGame("No such window", advice)

    @contextmanager
    def _while_open(self) -> Iterator[None]:
        try:
            yield
        except (error.XError, error.ConnectionClosedError):
            raise GameError(
                "The window cannot be reached",
                f"{self.title!r} is closed, minimized or partly off the screen. "
                "Bring it back and go on, or start it again and resume the save.",
            ) from None

    def picture(self) -> Image.Image:
        with self._while_open():
            shape = self._window.get_geometry()
            size = shape.width, shape.height
            data = self._window.get_image(0, 0, *size, X.ZPixmap, 0xFFFFFFFF).data
        if len(data) != 4 * size[0] * size[1]:
            raise BadGame("Cannot read the window", "The display needs 24-bit colour.")
        return Image.frombytes("RGB", size, data, "raw", "BGRX")

    def enter(self, line: str) -> None:
        """With XTEST, since xterm and most emulators ignore the keys that are sent to a window."""
        symbols = [ord(each) if ord(each) < 256 else _UNICODE | ord(each) for each in line]
        with self._while_open():
            before = self._display.get_input_focus()
            try:
                for symbol in (*symbols, XK.XK_Return):
                    self._press(self._keys_for(symbol))
            finally:
                self._display.set_input_focus(before.focus, before.revert_to, X.CurrentTime)
                self._display.sync()

    def _keys_for(self, symbol: int) -> list[int]:
        screen = self._display
        for code, level in screen.keysym_to_keycodes(symbol):
            if level < 2 and code not in self._borrowed.values():
                return [*[screen.keysym_to_keycode(XK.XK_Shift_L)] * level, code]
        if symbol not in self._borrowed:
            first, last = screen.display.info.min_keycode, screen.display.info.max_keycode
            table = screen.get_keyboard_mapping(first, last - first + 1)
            free = [first + at for at, each in enumerate(table) if not any(each)]
            if not free and not self._borrowed:
                raise GameError("Cannot type that", "The keyboard has no key for a character.")
            code = free[-1] if free else self._borrowed.pop(next(iter(self._borrowed)))
            screen.change_keyboard_mapping(code, [(symbol, symbol)])
            screen.sync()
            time.sleep(_HOLD_SECONDS)
            self._borrowed[symbol] = code
        return [self._borrowed[symbol]]

    def _press(self, keys: list[int]) -> None:
        """While the server is held, nothing can move the focus between the check and the key."""
        screen, window = self._display, self._window
        screen.grab_server()
        try:
            window.set_input_focus(X.RevertToParent, X.CurrentTime)
            held = window.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime)
            screen.ungrab_keyboard(X.CurrentTime)
            if held != X.GrabSuccess or screen.get_input_focus().focus != window:
                cause = "A menu or a screen lock has it, or the window is hidden."
                raise GameError("The window cannot have the keyboard", cause)
            try:
                for key in keys:
                    xtest.fake_input(screen, X.KeyPress, key)
                screen.sync()
                time.sleep(_HOLD_SECONDS)
            finally:
                for key in reversed(keys):
                    xtest.fake_input(screen, X.KeyRelease, key)
        finally:
            screen.ungrab_server()
            screen.sync()
        time.sleep(_HOLD_SECONDS)

    def close(self) -> None:
        with suppress(error.XError, error.ConnectionClosedError):
            for code in self._borrowed.values():
                self._display.change_keyboard_mapping(code, [(X.NoSymbol, X.NoSymbol)])
            self._display.sync()
            self._display.close()
