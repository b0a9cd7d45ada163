"""Finding StarCraft II on Windows, macOS, Linux and WSL."""

import os
import platform
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from kibitz.games.errors import BadGame
from kibitz.games.starcraft.maps import SUFFIX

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
        return sorted(
            (Path(folder) / name).relative_to(self.maps_folder).as_posix()
            for folder, _, names in os.walk(self.maps_folder, followlinks=True)
            for name in names
            if name.lower().endswith(SUFFIX.lower())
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
