import sys
import zipfile
from importlib import import_module

import pytest

from kibitz.app.setup import installer
from kibitz.app.setup.errors import DownloadFailed


@pytest.fixture
def wheels(tmp_path, monkeypatch):
    """pip looks in this folder alone, and the rattler that is installed is out of sight."""
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    monkeypatch.setattr(sys, "path", [each for each in sys.path if "-packages" not in each])
    monkeypatch.setitem(sys.modules, "rattler", None)
    del sys.modules["rattler"]
    return tmp_path


@pytest.fixture(autouse=True, scope="module")
def _imported_while_in_sight():
    import_module("filelock")


def test_nothing_is_offered_where_rattler_is_installed(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    assert installer.offer_rattler(tmp_path) is None


def test_it_is_installed_once_under_the_home_and_can_be_imported_at_once(wheels):
    version = installer.RATTLER.partition("==")[2]
    info = f"py_rattler-{version}.dist-info"
    with zipfile.ZipFile(wheels / f"py_rattler-{version}-py3-none-any.whl", "w") as wheel:
        wheel.writestr("rattler.py", "")
        wheel.writestr(f"{info}/METADATA", f"Name: py-rattler\nVersion: {version}\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{info}/RECORD", "")
    folder = wheels / "home" / "installer"
    offer = installer.offer_rattler(folder)
    assert not folder.exists()
    offer.accept(lambda *step: None)
    assert import_module("rattler").__file__ == str(folder / "rattler.py")
    assert installer.offer_rattler(folder) is None


def test_a_failure_names_the_other_way_and_leaves_nothing(wheels, monkeypatch):
    monkeypatch.setattr(installer, "RATTLER", "py-rattler==0")
    with pytest.raises(DownloadFailed, match=r"No matching distribution.*ollama\.com/download"):
        installer.offer_rattler(wheels / "home" / "installer").accept(lambda *step: None)
    assert not [path for path in (wheels / "home").iterdir() if path.is_dir()]
