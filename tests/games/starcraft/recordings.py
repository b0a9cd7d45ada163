"""Turns the test data of BurnySc2/python-sc2 into the `starcraft` folder of KIBITZ_TEST_DATA.

Its maps are pickles, which could run anything if loaded. So only their byte strings are read.
"""

import argparse
import lzma
import pickletools
import subprocess
from pathlib import Path

from s2clientprotocol import sc2api_pb2 as api


def messages(packed):
    strings = (value for _, value, _ in pickletools.genops(lzma.decompress(packed)))
    data, info, observation = (each for each in strings if isinstance(each, bytes))
    return {
        "data": api.Response.FromString(data).data.SerializeToString(),
        "game_info": api.Response.FromString(info).game_info.SerializeToString(),
        "observation": observation,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path, help="a clone of python-sc2, bare or not")
    parser.add_argument("folder", type=Path, help="KIBITZ_TEST_DATA; what is there is kept")
    arguments = parser.parse_args()

    def git(*words):
        return subprocess.check_output(["git", "-C", arguments.clone, *words])

    wanted = "test/pickle_data", "test/replays", "data/data.json"
    for name in git("ls-tree", "-rz", "--name-only", "HEAD", *wanted).decode().split("\0")[:-1]:
        path, content = Path(name), git("show", f"HEAD:{name}")
        if path.suffix == ".xz":
            files = {f"{path.stem}/{kind}.pb": each for kind, each in messages(content).items()}
        else:
            files = {
                "tech_tree.json" if path.suffix == ".json" else f"replays/{path.name}": content
            }
        for file, each in files.items():
            if not (target := arguments.folder / "starcraft" / file).exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(each)


if __name__ == "__main__":
    main()
