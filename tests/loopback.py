"""A small threaded HTTP server on loopback, on which the fakes are built."""

import json
import select
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self


def wait_until(condition: Callable[[], object], seconds: float = 20) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.01)
    return True


class Exchange(BaseHTTPRequestHandler):
    """One connection, and the request that it is now serving."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: "_Server"

    def do_GET(self) -> None:
        self.server.owner.serve(self)

    do_POST = do_HEAD = do_DELETE = do_GET

    def body(self) -> bytes:
        if self.headers.get("transfer-encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("content-length", 0)))
        parts = []
        while size := int(self.rfile.readline(), 16):
            parts.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(parts)

    def send(self, status: int, data: bytes = b"", headers: str = "") -> None:
        head = f"HTTP/1.1 {status} -\r\n{headers}Content-Length: {len(data)}\r\n\r\n"
        self.wfile.write(head.encode() + data)

    def send_json(self, status: int, value: object) -> None:
        self.send(status, json.dumps(value).encode(), "Content-Type: application/json\r\n")

    def hangs_up(self, within: float | None) -> bool:
        # A client sends nothing while it waits, so a readable socket is a closed one.
        gone = bool(select.select([self.connection], [], [], within)[0])
        if gone:
            self.hang_up()
        return gone

    def hang_up(self) -> None:
        self.close_connection = True

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Loopback:
    """Listens on a free port. Subclasses say how to `serve`."""

    def __init__(self, port: int = 0) -> None:
        self.port = port
        self.connections = 0
        self._server: _Server | None = None

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def serve(self, exchange: Exchange) -> None:
        raise NotImplementedError

    def start(self) -> None:
        """After `stop`, this listens on the same port again."""
        self._server = _Server(self)
        self.port = self._server.server_address[1]
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self) -> None:
        """Drops every connection, as a server that was killed would."""
        server, self._server = self._server, None
        if server is None:
            return
        server.shutdown()
        server.server_close()
        for connection in list(server.open):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


class _Server(ThreadingHTTPServer):
    def __init__(self, owner: Loopback) -> None:
        self.owner = owner
        self.open: set[socket.socket] = set()
        super().__init__(("127.0.0.1", owner.port), Exchange)

    def process_request(self, request: Any, client_address: Any) -> None:
        self.owner.connections += 1
        self.open.add(request)
        super().process_request(request, client_address)

    def close_request(self, request: Any) -> None:
        self.open.discard(request)
        super().close_request(request)

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class FakeSite(Loopback):
    """Serves `pages` by path: bytes, a status, or a URL to redirect to."""

    def __init__(self) -> None:
        super().__init__()
        self.pages: dict[str, bytes | int | str] = {}
        self.asked: list[str] = []

    def serve(self, exchange: Exchange) -> None:
        self.asked.append(exchange.path)
        exchange.body()
        page = self.pages.get(exchange.path, 404)
        if isinstance(page, int):
            exchange.send(page)
        elif isinstance(page, str):
            exchange.send(302, headers=f"Location: {page}\r\n")
        else:
            exchange.send(200, page)


def dead_url() -> str:
    """The address of a server of ours that has just stopped."""
    with FakeSite() as site:
        return site.url
