"""Finding StarCraft II on Windows, macOS, Linux and WSL."""

import os
import platform
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from kibitz.games.errors import BadGame
from kibitz.games.starcraft.map_files import check_map_file, check_not_zipped, refuse_zip
from kibitz.games.starcraft.maps import SUFFIX, NoSuchMap, choose_map

OLDEST_BUILD = 55958
"""3.16.1, the first with the API."""
_PROGRAMS = ("SC2_x64.exe", "SC2.app/Contents/MacOS/SC2", "SC2_x64")
_RECORD = "StarCraft II/ExecuteInfo.txt"


@dataclass(frozen=True)
class Install:
    folder: Path
    program: Path
    build: int

    @property
    def maps_folder(self) -> Path:
        folders = [self.folder / name for name in ("Maps", "maps")]
        return next((each for each in folders if each.is_dir()), folders[0])

    def maps(self) -> list[str]:
        """As paths inside the maps folder."""
        return self._files(SUFFIX)

    def find_map(self, wanted: str) -> str:
        """Its path inside the maps folder. If it is not there, the error says where it may be."""
        refuse_zip(wanted, str(folder := self.maps_folder))
        try:
            return choose_map(wanted, self.maps(), str(folder))
        except NoSuchMap:
            check_not_zipped(wanted, [folder / name for name in self._files(".zip")], str(folder))
            if folder.is_symlink() and not folder.is_dir():
                cause = f"{folder} is a link to {folder.readlink()}, which is not there."
                raise BadGame("StarCraft II has no maps", cause) from None
            if os.path.isfile(wanted):  # noqa: PTH113
                cause = f"{wanted} is not among the game's maps. Copy it into {folder}."
                raise BadGame("No such map", cause) from None
            raise

    def check_map(self, path: str) -> None:
        check_map_file(self.maps_folder / path)

    def _files(self, suffix: str) -> list[str]:
        return sorted(
            (Path(folder) / name).relative_to(self.maps_folder).as_posix()
            for folder, _, names in os.walk(self.maps_folder, followlinks=True)
            for name in names
            if name.lower().endswith(suffix.lower())
        )


def this_system() -> str:
    system = platform.system()
    return "WSL" if system == "Linux" and "microsoft" in platform.release().lower() else system


def _install_in(folder: Path) -> Install | None:
    found = [
        Install(folder, version / program, int(version.name[4:]))
        for version in folder.glob("Versions/Base*")
        for program in _PROGRAMS
        if version.name[4:].isdecimal() and (version / program).is_file()
    ]
    return max(found, key=lambda each: each.build, default=None)


def install_at(folder: Path) -> Install:
    try:
        found = _install_in(folder)
    except OSError as error:
        cause = f"{folder}: {error.strerror}."
        raise BadGame("Cannot read the StarCraft II folder", cause) from None
    if found is None:
        lacks = "has no Versions/Base*/SC2 program" if os.path.isdir(folder) else "is not a folder"  # noqa: PTH112
        raise BadGame(
            "No StarCraft II there",
            f"{folder} {lacks}. Set SC2PATH to the folder that holds Versions, "
            "or play the practice arena with --arena.",
        )
    if found.build < OLDEST_BUILD:
        raise BadGame("StarCraft II is too old", f"Build {found.build} has no API. Update it.")
    return found


def find_install(
    system: str = "", home: Path | None = None, root: Path = Path("/")
) -> Install | None:
    """Where the game last ran from, then where it usually is."""
    for folder in _likely(system or this_system(), home or Path.home(), root):
        with suppress(OSError):
            if found := _install_in(folder):
                return found
    return None


def _likely(system: str, home: Path, root: Path) -> Iterator[Path]:
    if system == "Windows":
        yield from map(Path, _recorded(home, f"**Documents/{_RECORD}"))
        programs = os.environ.get("PROGRAMFILES(X86)", "C:/Program Files (x86)")
        yield Path(programs) / "StarCraft II"
    elif system == "Darwin":
        yield from map(Path, _recorded(home, f"Library/Application Support/Blizzard/{_RECORD}"))
        yield root / "Applications/StarCraft II"
    else:
        if system == "WSL":
            recorded = _recorded(root / "mnt/c/Users", f"*/**Documents/{_RECORD}")
            for folder in map(PureWindowsPath, recorded):
                yield root.joinpath("mnt", folder.drive[:1].lower(), *folder.parts[1:])
            yield root / "mnt/c/Program Files (x86)/StarCraft II"
        yield home / "StarCraftII"
        yield home / ".wine/drive_c/Program Files (x86)/StarCraft II"


def _recorded(folder: Path, pattern: str) -> Iterator[str]:
    """`**` stands for OneDrive's folder or none."""
    for prefix in ("", "OneDrive/") if "**" in pattern else ("",):
        with suppress(OSError):
            for file in sorted(folder.glob(pattern.replace("**", prefix))):
                if found := re.search(r"= *(.+?)[\\/]Versions", file.read_text("utf-8", "replace")):
                    yield found[1]
