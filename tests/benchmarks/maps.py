"""The bot on every recorded real map: whether it finds the bases and can build up each."""

import argparse
import asyncio

from loguru import logger

from tests.games.starcraft.real_maps import faults_on
from tests.reference_data import FOLDER


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="*", help="all of them by default")
    recorded = sorted(file.parent.name for file in FOLDER.glob("starcraft/*/game_info.pb"))
    names = parser.parse_args().maps or recorded
    logger.remove()
    faulty = 0
    for name in names:
        if faults := asyncio.run(faults_on(name)):
            faulty += 1
            print(f"{name}: {'; '.join(faults)}", flush=True)
    print(f"no fault on {len(names) - faulty} of {len(names)} maps")


if __name__ == "__main__":
    main()
