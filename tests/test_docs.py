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
    links = [
        page.parent / target
        for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    ]
    assert len(links) > 10
    assert [link for link in links if not link.exists()] == []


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
