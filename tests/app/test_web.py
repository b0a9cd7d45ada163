import re
import shutil
import signal
import subprocess

import aiohttp
import psutil
import pytest
from playwright.sync_api import sync_playwright

from tests.driving import KIBITZ

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
GAME = ("play", "--model=none", "--paused", "--seed=1", "--save=s")


@pytest.fixture
def served():
    command = [*KIBITZ, "serve", "--port=0", *GAME]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process, re.search(r"http://\S+", process.stderr.readline())[0]
        finally:
            family = psutil.Process(process.pid).children(recursive=True)
            process.send_signal(signal.SIGINT)
            process.wait(20)
    left = psutil.wait_procs(family, 10)[1]
    assert [each for each in left if each.status() != psutil.STATUS_ZOMBIE] == []


async def test_it_listens_on_loopback_and_answers_only_its_own_page(served):
    process, url = served
    assert {each.laddr.ip for each in psutil.Process(process.pid).net_connections()} == {
        "127.0.0.1"
    }
    async with aiohttp.ClientSession() as session:
        assert (await session.get(url)).status == 200
        assert (await session.get(url, headers={"Host": "example.test"})).status == 403
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await session.ws_connect(f"{url}/ws", origin="http://example.test")


def test_a_command_with_no_screen_is_refused(cli):
    assert "has no screen" in cli("serve", "bench").err


def test_chromium_shows_the_app_and_its_keys_play(served, cli):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    shown, fetched = [], []

    def see(text):
        for _ in range(400):
            if text in b"".join(frame for frame in shown if isinstance(frame, bytes)):
                return
            page.wait_for_timeout(100)
        raise AssertionError(f"{text} was never shown")

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=QUIET).new_page()
        page.on("websocket", lambda ws: ws.on("framereceived", lambda frame: shown.append(frame)))
        page.on("response", lambda response: fetched.append(response.url))
        page.goto(served[1])
        see(b"paused")
        page.wait_for_selector(".xterm-helper-textarea:focus", state="attached")
        page.keyboard.press("n")
        see(b"turn 1")
    assert len(cli("show", "s", "--json").objects) == 1
    assert all(url.startswith((served[1], "data:")) for url in fetched)
