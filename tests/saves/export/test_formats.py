import shutil
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from kibitz.agents.runner import commands, events
from kibitz.saves.save import Save
from tests.driving import new_game, reply, running
from tests.fake_ollama import Say

NASTY = "</script><img src=x onerror=alert(1)> <!-- [a](http://b) ``` {{js}} *c* &amp;"


@pytest.fixture
async def nasty(ollama, home):
    """A save with markup wherever a model or a person can put it."""
    move = reply("take lantern", NASTY, tactic="collect", variables={"Goal": NASTY[:50]})
    ollama.script.append(Say(move, thinking=f"thought {NASTY}"))
    async with running(new_game(home, model="thinker", think=True), ollama) as run:
        await run.do(commands.Hint(f"hint {NASTY}"), events.Remarked)
        await run.step()
        await run.edit_memory(pinned=f"pinned {NASTY}")
        await run.type(f"say {NASTY}", "north")
        await run.do(commands.Bookmark(2, f"mark {NASTY}"), events.Relabelled)
        await run.do(commands.Rename("main", "<b>x</b>"), events.Relabelled)


def test_in_markdown_text_stays_text(cli, nasty):
    rendered = MarkdownIt("gfm-like").render(cli("export", "s", "--format", "md").out)
    assert not [tag for tag in ("<img", "<a ", "<em", "<b>", "<!--") if tag in rendered]
    assert rendered.count("&lt;/script&gt;&lt;img src=x onerror=alert(1)&gt;") == 5
    assert "<h2>3. north</h2>" in rendered


def test_every_format_says_when_code_found_the_models_command(cli, ollama):
    cli("play", "--save=s", "--model=fake", "--turns=1", "--json")
    with Save.write(Path(cli("saves", "--json").objects[0]["path"])) as save:
        save.store.run(
            "UPDATE turns SET \"by\" = 'model', details = json_set(details, '$.chosen_by', 'rule')"
        )
    assert "By model, via rule" in cli("export", "s", "--format=md").out
    assert '"chooser":"model, via rule"' in cli("export", "s", "--format=html").out
    assert cli("export", "s", "--format=jsonl").objects[0]["chosen_by"] == "rule"


@pytest.fixture
def page(cli, nasty, tmp_path):
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if chromium is None:
        pytest.skip("needs Chromium on PATH")
    cli("export", "s", "-o", tmp_path / "run.html")
    return chromium, (tmp_path / "run.html").as_uri()


async def test_the_page_scrubs_all_four_panes_and_text_stays_text(page):
    from playwright.async_api import async_playwright, expect

    chromium, address = page
    trouble, requests = [], []
    async with async_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        browser = await playwright.chromium.launch(executable_path=chromium, args=quiet)
        tab = await browser.new_page()
        for event in ("dialog", "pageerror", "console"):
            tab.on(event, lambda what: trouble.append(what))
        tab.on("request", lambda request: requests.append(request.url))
        await tab.goto(address)
        await expect(tab.locator("#status")).to_have_text("turn 0 of 3 · score 0/100")
        await expect(tab.locator(".state.now")).to_have_text("explore")
        assert "pinned" not in await tab.inner_text("#memory")

        await tab.locator("#scrubber").fill("2")
        await expect(tab.locator("#status")).to_have_text("turn 2 of 3 · score 3/100")
        await expect(tab.locator(".state.now")).to_have_text("collect")
        for pane, texts in {
            "transcript": [f"hint {NASTY}", f"> say {NASTY}", f"mark {NASTY}"],
            "reasoning": [f"thought {NASTY}", f"1 {NASTY}"],
            "tactic": [NASTY[:50], "explore → collect"],
            "memory": [f"pinned {NASTY}"],
            "about": ["<b>x</b>"],
        }.items():
            shown = await tab.inner_text(f"#{pane}")
            assert [text for text in texts if text not in shown] == []
        assert "> north" not in await tab.inner_text("#transcript")

        await tab.click("#play")
        await expect(tab.locator("#transcript")).to_contain_text("> north")
        assert await tab.locator("img, b, a").count() == 0
        await browser.close()
    assert (trouble, requests) == ([], [address])
