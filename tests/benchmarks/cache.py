"""How much of each prompt repeats the start of the one before, in SmolLM3's own tokens."""

import argparse
import tempfile
from pathlib import Path

import httpx
from tokenizers import Tokenizer

from kibitz.agents.models.asker import collate
from kibitz.saves.save import Save
from tests.benchmarks.playing import new_game, play, real_model, scripted_model

TOKENIZER = "https://huggingface.co/HuggingFaceTB/SmolLM3-3B/resolve/main/tokenizer.json"


def tokens_of(call, tokenizer):
    chat = "".join(f"<|im_start|>{m.role}\n{m.content}<|im_end|>\n" for m in collate(call.messages))
    return list(tokenizer.encode(chat + "<|im_start|>assistant\n").ids)


def play_for_calls(agent, arguments, url):
    with tempfile.TemporaryDirectory() as folder:
        model = arguments.model or "fake"
        request = new_game(arguments.game, Path(folder), agent=agent, model=model)
        return stored_calls(Path(play(request, arguments.turns, url)["path"]), arguments.turns)


def stored_calls(path, turns):
    with Save.read(path) as save:
        timeline = save.timeline
        played = [
            timeline.turn(timeline.branches.current(), number) for number in range(1, turns + 1)
        ]
        calls = [call for turn in played for call in timeline.calls.of(turn.branch, turn.number)]
    return [call for call in calls if call.prompt_tokens]


def measure(agent, calls, arguments, tokenizer):
    previous, sent, repeated, largest, counted = [], 0, 0, 0, 0
    for call in calls:
        tokens = tokens_of(call, tokenizer)
        same = [old == new for old, new in zip(previous, tokens, strict=False)]
        repeated += [*same, False].index(False)
        sent += len(tokens)
        largest = max(largest, len(tokens) + call.options["max_tokens"])
        counted += call.prompt_tokens
        previous = tokens
    real = calls[0].model != "fake"
    revisions = sum(call.purpose == "revise" for call in calls)
    print(
        f"{agent:7} {len(calls)} requests, {revisions} of them revisions: "
        f"{repeated / sent:.1%} repeated, {(sent - repeated) / arguments.turns:.0f} new tokens a "
        f"turn, largest prompt with room for its reply {largest}"
        + (f"; Ollama counted {counted / sent:.3f} times our tokens" if real else ""),
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="a SmolLM3 in Ollama (default: scripted replies)")
    parser.add_argument("--save", type=Path, help="read this save of a SmolLM3's play instead")
    parser.add_argument("--game", default="zork1")
    parser.add_argument("--turns", type=int, default=300)
    parser.add_argument("--agents", default="kibitz,window,guide")
    arguments = parser.parse_args()
    download = httpx.get(TOKENIZER, follow_redirects=True, timeout=60).raise_for_status()
    tokenizer = Tokenizer.from_str(download.text)
    if arguments.save:
        measure("stored", stored_calls(arguments.save, arguments.turns), arguments, tokenizer)
        return
    with real_model(arguments.model) if arguments.model else scripted_model() as url:
        for agent in arguments.agents.split(","):
            measure(agent, play_for_calls(agent, arguments, url), arguments, tokenizer)


if __name__ == "__main__":
    main()
