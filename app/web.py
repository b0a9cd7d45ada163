"""The app in a browser, on this machine alone. Each tab gets a Kibitz of its own."""

import shlex
import socket
import subprocess
import sys
from collections.abc import Sequence

from aiohttp import web
from aiohttp.typedefs import Handler
from textual_serve.server import Server

from kibitz.app.terminal import say
from kibitz.core.errors import BadInput

_LOOPBACK = "127.0.0.1"
_FOCUS = """<script>
setInterval(() => document.querySelector(".xterm-helper-textarea")?.focus(), 200);
</script></body>"""
"""Or no key would work before a click."""


class _Server(Server):
    async def _make_app(self) -> web.Application:
        app, own = await super()._make_app(), self.public_url.removeprefix("http://")

        @web.middleware
        async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
            """Any page that the user visits can reach loopback, and the app can start programs."""
            if request.host == own.replace(_LOOPBACK, "localhost") and request.path == "/":
                raise web.HTTPFound(f"{self.public_url}{request.path_qs}")
            origin = request.headers.get("Origin", self.public_url)
            if request.host != own or origin != self.public_url:
                raise web.HTTPForbidden(text=f"Open {self.public_url}")
            response = await handler(request)
            if not response.prepared:  # The page would fetch a font from another site.
                response.headers["Content-Security-Policy"] = (
                    f"default-src 'self' 'unsafe-inline' data: ws://{own}; frame-ancestors 'none'"
                )
            return response

        app.middlewares.append(guard)
        return app

    async def handle_index(self, request: web.Request) -> web.StreamResponse:
        page = await super().handle_index(request)
        assert isinstance(page, web.Response)
        page.text = (page.text or "").replace("</body>", _FOCUS)
        return page

    async def on_startup(self, app: web.Application) -> None:
        pass


def serve(words: Sequence[str], port: int) -> None:
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise BadInput(
            "Cannot use that port", f"{port}: {error.strerror}. --port 0 takes any free one."
        ) from None
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    command = join([sys.executable, "-P", "-m", "kibitz.app", *words])
    server = _Server(command, _LOOPBACK, listener.getsockname()[1], "Kibitz")
    say(f"Open {server.public_url} in a browser. Ctrl-C stops it.")
    web.run_app(server._make_app(), sock=listener, print=None, shutdown_timeout=3)
