"""Starting the game's program, and ending it. burnysc2's own way exits, and kills all of Wine."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from kibitz.games.errors import GameError
from kibitz.games.starcraft.install import Install, this_system

_LOOPBACK = "127.0.0.1"
_GRACE_SECONDS = 3
_PID = "kibitz-pid "


def windows_path(path: Path) -> str:
    """Of a file under WSL's /mnt."""
    _, _, drive, *rest = path.parts
    return str(PureWindowsPath(f"{drive.upper()}:/", *rest))


def command_line(install: Install, host: str, port: int, temp: str, system: str) -> list[str]:
    arguments = ["-listen", host, "-port", str(port), "-displayMode", "0"]
    for_windows = install.program.suffix == ".exe"
    if for_windows and system == "WSL":
        if install.folder.parts[1:2] != ("mnt",):
            cause = "From WSL it must be on a drive under /mnt."
            raise GameError("Cannot start StarCraft II", cause)
        # Ending the Linux side of a Windows program does not end it, so its own id is needed.
        paths = install.program, install.folder / "Support64"
        program, folder = (windows_path(each).replace("'", "''") for each in paths)
        listed = " ".join(arguments).replace("'", "''")
        start = f"Start-Process -PassThru '{program}' '{listed}' -WorkingDirectory '{folder}'"
        script = f"$p = {start}; Write-Output ('{_PID}' + $p.Id); $p.WaitForExit()"
        return ["powershell.exe", "-NoProfile", "-Command", script]
    wine = [os.environ.get("WINE", "wine")] if for_windows and system != "Windows" else []
    folders = ["-dataDir", str(install.folder), "-tempDir", temp]
    return [*wine, str(install.program), *arguments, *folders]


class GameProcess:
    def __init__(self, install: Install) -> None:
        host = os.environ.get("SC2CLIENTHOST", _LOOPBACK)
        with socket.socket() as probe:
            probe.bind((_LOOPBACK, 0))
            port = probe.getsockname()[1]
        self.asked_to_quit = False
        self.address = f"ws://{host}:{port}/sc2api"
        # The Linux build looks only in `maps`, in lower case. A Windows one cannot read our paths.
        self.maps_folder = "" if install.program.suffix == ".exe" else f"{install.maps_folder}/"
        self._temp = Path(tempfile.mkdtemp(prefix="kibitz-sc2-"))
        self._log = self._temp / "output.txt"
        support = install.folder / "Support64"
        try:
            listen = os.environ.get("SC2SERVERHOST", host)
            command = command_line(install, listen, port, str(self._temp), this_system())
            folder = support if support.is_dir() else self._temp
            with self._log.open("wb") as log:
                self._process = subprocess.Popen(
                    command, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log
                )
        except (OSError, GameError) as error:
            shutil.rmtree(self._temp, ignore_errors=True)
            if isinstance(error, GameError):
                raise
            cause = f"{error.filename or install.program}: {error.strerror}."
            raise GameError("Cannot start StarCraft II", cause) from None

    def _output(self) -> list[str]:
        return self._log.read_text("utf-8", "replace").strip().splitlines()

    def exit_reason(self, wait: float = 0) -> str:
        """How it ended, or nothing while it runs."""
        with suppress(subprocess.TimeoutExpired):
            status = self._process.wait(wait)
            how = f"was ended by signal {-status}" if status < 0 else f"ended with status {status}"
            said = [line for line in self._output() if not line.startswith(_PID)][-2:]
            return f"Its program {how}." + (f" It said: {' '.join(said)[:300]}" if said else "")
        return ""

    def end(self) -> None:
        if not self.exit_reason(_GRACE_SECONDS if self.asked_to_quit else 0):
            for line in self._output():
                if line.startswith(_PID):
                    kill = ["taskkill.exe", "/F", "/PID", line.removeprefix(_PID)]
                    with suppress(OSError):
                        subprocess.run(kill, capture_output=True, check=False)
            self._process.terminate()
            if not self.exit_reason(_GRACE_SECONDS):
                self._process.kill()
                self._process.wait()
        shutil.rmtree(self._temp, ignore_errors=True)
