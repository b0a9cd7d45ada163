"""What `pip install` gets is the whole product, and it runs outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

from tests.driving import ROOT

FOLDERS = ("app", "screens", "agents", "games", "saves", "core")
BUILT = shutil.ignore_patterns("__pycache__", "*.so")
COMPILED = {
    "kibitz/games/adventure/scout/native/engine.abi3.so",
    "kibitz/games/levels/native/_solvers.abi3.so",
}


def test_the_wheel_has_every_file_and_plays_elsewhere(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, source / folder, ignore=BUILT)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    files = {f"kibitz/{f.relative_to(source)}" for f in source.glob("*/**/*") if f.is_file()}
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == files | COMPILED
        wheel.extractall(site)
    play = (
        "import sys, kibitz.app.cli as cli; assert cli.__file__.startswith(sys.argv[1]); "
        "sys.exit(cli.main('play --json --model none --turns 3'.split()))"
    )
    ran = subprocess.run(
        [sys.executable, "-c", play, str(site)],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
        capture_output=True,
        check=True,
    )
    assert json.loads(ran.stdout.splitlines()[-1])["summary"]["turns"] == 3
