"""A turn that was shown is on disk, and a save at rest is one file."""

import json
import shutil
import subprocess

from kibitz.saves.save import Save
from tests.driving import KIBITZ


def turns_in_a_copy(cli, path, folder):
    return cli("branches", shutil.copy(path, folder), "--json").objects[0]["turns"]


def test_each_commit_waits_for_the_disk(cli, home):
    cli("play", "--model=none", "--turns=1", "--json", "--save=s")
    with Save.write(home / "saves/s.db") as save:
        assert [save.store.one(f"PRAGMA {n}")[0] for n in ("synchronous", "fullfsync")] == [2, 1]


def test_a_crashed_save_is_one_whole_file_once_it_is_opened(cli, home, tmp_path):
    command, path = [*KIBITZ, "play", "--model=none", "--json", "--save=s"], home / "saves/s.db"
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        shown = [json.loads(process.stdout.readline()) for _ in range(5)][-1]["turn"]
        process.kill()
    assert path.with_suffix(".db-wal").stat().st_size
    with Save.read(path):
        assert turns_in_a_copy(cli, path, tmp_path) >= shown
    assert not list(path.parent.glob("s.db-*"))


def test_a_save_is_whole_when_play_ends_while_another_reads_it(cli, home, tmp_path):
    cli("play", "--model=none", "--turns=1", "--json", "--save=s")
    with Save.read(path := home / "saves/s.db"):
        cli("resume", "s", "--turns=3", "--json")
        assert turns_in_a_copy(cli, path, tmp_path) == 4


def test_the_notes_of_a_deleted_save_are_set_aside_by_a_new_one_of_its_name(cli, home):
    (home / "saves").mkdir()
    (home / "saves/s.memory.md").write_text("Mine.")
    cli("play", "--model=none", "--turns=1", "--json", "--save=s")
    assert (home / "saves/s.memory.md.old-1").read_text() == "Mine."
    assert "Mine." not in (home / "saves/s.memory.md").read_text()
