import re
from pathlib import Path

from kibitz.agents.options import Options
from kibitz.agents.playbook.reading import parse_playbook
from kibitz.app.arguments import parser
from kibitz.app.bench.request import read_request
from tests import reference

ROOT = Path(__file__).parents[1]


def test_the_command_reference_is_up_to_date():
    assert reference.PAGE.read_text() == reference.page(), "run `make docs`"


def test_every_link_between_pages_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
        return [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]

    links = [
        (page.parent / file if file else page, anchor)
        for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())
    ]
    assert len(links) > 10
    assert [page for page, _ in links if not page.exists()] == []
    assert [
        (page, anchor) for page, anchor in links if anchor and anchor not in anchors(page)
    ] == []


def test_the_source_files_that_the_docs_name_exist():
    text = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
    named = re.findall(r"`((?:agents|app|core|games|saves|screens|tests)/[a-z_/]+(?:\.py)?)`", text)
    assert len(named) > 20
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_the_example_playbooks_are_sound():
    examples = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/playbooks.md").read_text(), re.S)
    assert [parse_playbook(each, "docs").name for each in examples] == ["Magpie", "Two bases"]


def test_the_example_bench_file_is_sound(tmp_path):
    example = re.search(r"```toml\n(.*?)```", (ROOT / "docs/bench.md").read_text(), re.S)[1]
    (tmp_path / "b.toml").write_text(example)
    asked = read_request(
        parser().parse_args(["bench", "--file", str(tmp_path / "b.toml")]), Options()
    )
    assert [group.seconds for group in asked.groups] == [0, 600, 120]
