"""Keep the answers in saves for test_editions: python -m tests.games.answers.record SAVE…"""

import json
import sys
import zlib
from pathlib import Path

from kibitz.saves.save import Save

FOLDER = Path(__file__).parent


def digest(answer):
    return zlib.crc32(json.dumps([answer.text, answer.score, answer.done]).encode())


def record(path):
    with Save.read(path) as save:
        spec = {"edition": 1, **save.about("spec")}
        turns = save.timeline.turns(save.timeline.branches.current(), 0)
        lines = [spec, *([t.observation["moves"], digest(t), t.actions] for t in turns)]
    text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
    (FOLDER / f"{spec['edition']}-{path.stem}.jsonl").write_text(text)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        record(Path(name))
