"""Other people's files, which tests read and the project does not hold."""

import os
from pathlib import Path

import pytest

FOLDER = Path(os.environ.get("KIBITZ_TEST_DATA") or Path(__file__).parents[2] / "shared/data")


def reference(name):
    if not (FOLDER / name).exists():
        pytest.skip(f"{name} is not in KIBITZ_TEST_DATA")
    return FOLDER / name
