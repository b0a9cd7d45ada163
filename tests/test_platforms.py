"""Kibitz starts where Unix's modules and signals are missing, as they are on Windows."""

import subprocess
import sys

from tests.driving import ROOT

WITHOUT_UNIX = """
import asyncio, importlib, signal, sys
import filelock, psutil  # These choose by the platform's name.

for name in "fcntl grp pty ptyprocess pwd readline resource termios tty".split():
    sys.modules[name] = None
for name in dir(signal):
    if name[:3] == "SIG" and name[3:] not in "ABRT FPE ILL INT SEGV TERM _DFL _IGN".split():
        delattr(signal, name)
for name in sys.argv[1:]:
    importlib.import_module(name)
"""
NEED_AN_EXTRA = ("trainer", "merging")


def test_every_module_imports_without_unix():
    names = [
        ".".join(("kibitz", *path.relative_to(ROOT).with_suffix("").parts))
        for package in ("agents", "app", "games", "saves", "screens")
        for path in sorted((ROOT / package).rglob("[!_]*.py"))
        if path.stem not in NEED_AN_EXTRA
    ]
    assert "kibitz.app.commands.bench" in names
    command = [sys.executable, "-c", WITHOUT_UNIX, *names]
    ran = subprocess.run(
        command, capture_output=True, text=True, stdin=subprocess.DEVNULL, check=False
    )
    assert ran.returncode == 0, ran.stderr
