"""The default install plays stories and matches, and each optional job names its extra."""

import os
import sys
import tomllib

import pytest

from kibitz.core import extras
from tests.driving import ROOT, kibitz, objects

OPTIONAL = ["rattler", "spacy", *(name for names in extras.EXTRAS.values() for name in names)]
MILL = "play", "village", "--world=mill", "--model=none", "--json", "--turns=12", "--seed=1"


@pytest.fixture
def without(monkeypatch):
    def block(*names):
        for name in names:
            monkeypatch.setitem(sys.modules, name, None)

    return block


@pytest.fixture
def bare(tmp_path):
    """The real command. Neither it nor its child processes can import an optional module."""
    blocker = f"import sys; sys.modules.update(dict.fromkeys({OPTIONAL}))"
    (tmp_path / "sitecustomize.py").write_text(blocker)
    path = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    return lambda *words: kibitz(*words, env={"PYTHONPATH": path})


def test_each_extra_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert project["optional-dependencies"].keys() == {*extras.EXTRAS, "dev"}


@pytest.mark.parametrize(
    "game", [("tidewater", "--recall", "--lead=model"), ("starcraft", "--arena")], ids=str
)
@pytest.mark.parametrize("server", ["ollama", "served"])
def test_a_story_and_a_match_play_with_no_extra(bare, request, game, server):
    url = request.getfixturevalue(server).url
    flags = ["--model=fake"] if server == "ollama" else ["--server", url]
    ran = bare("play", *game, *flags, "--json", "--turns=3")
    assert ran.returncode == 0, ran.stderr
    assert objects(ran.stdout)[-1]["summary"]["turns"] == 3


@pytest.mark.parametrize(
    ("extra", "words"),
    [
        ("village", MILL),
        ("village", ("world", "check", "mill")),
        (
            "minilm",
            (
                "play",
                "--commands=/dev/null",
                "--json",
                "--lead=model",
                "--recall",
                "--embedder=minilm",
            ),
        ),
        ("png", ("level", "design", "--domain=binary", "--model=none", "--json", "-o", "a.png")),
        ("window", ("play", "--window=a", "--json")),
        ("serve", ("serve",)),
        ("train", ("train", "--name=a")),
        ("cluster", ("bench", "--ray=auto")),
    ],
)
def test_a_job_names_its_extra_in_one_line_before_it_begins(bare, home, extra, words):
    ran = bare(*words)
    (line,) = ran.stderr.splitlines()
    assert (ran.returncode, f"needs kibitz[{extra}]" in line) == (1, True)
    assert extras.how_to_install(extra) in line
    assert not (home / "saves").exists()


def test_the_advice_fits_the_way_that_kibitz_was_installed(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    assert "-m pip install '.[png]'" in extras.how_to_install("png")
    (tmp_path / ".made").touch()
    assert "make install EXTRAS=png" in extras.how_to_install("png")


def test_a_run_that_would_have_used_minilm_goes_on_by_word(cli, without):
    without("onnxruntime")
    ran = cli(*MILL, "--yes")
    assert ran.summary["turns"] == 12
    assert "MiniLM needs kibitz[minilm], so episodes are found by word alone" in ran.err


def test_a_village_save_goes_on_without_its_extras_and_says_so(cli, home, without):
    cli(*MILL, "--save=v")
    (folder := home / "embeddings" / "minilm").mkdir(parents=True)
    for name in ("model_quantized.onnx", "tokenizer.json"):
        (folder / name).touch()
    without("clingo", "onnxruntime")
    ran = cli("resume", "v", "--json", "--turns=40")
    assert ran.summary["turns"] == 52
    assert "kibitz[village]" in ran.out
    assert "kibitz[minilm]" in ran.out
    assert cli("verify", "v").status == 0
