"""How much of each prompt repeats the start of the one before, in SmolLM2's own tokens."""

import argparse
import tempfile
from pathlib import Path

import httpx
from tokenizers import Tokenizer

from kibitz.agents.models.asker import collate
from kibitz.agents.runner import events
from tests.benchmarks.playing import new_game, play, real_model, scripted_model

TOKENIZER = "https://huggingface.co/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/main/tokenizer.json"


def tokens_of(call, tokenizer):
    chat = "".join(f"<|im_start|>{m.role}\n{m.content}<|im_end|>\n" for m in collate(call.messages))
    return list(tokenizer.encode(chat + "<|im_start|>assistant\n").ids)


def measure(agent, arguments, url, tokenizer):
    calls = []

    def hear(event):
        if isinstance(event, events.Answered):
            calls.append(event.call)

    with tempfile.TemporaryDirectory() as folder:
        request = new_game(
            arguments.game, Path(folder), agent=agent, model=arguments.model or "fake"
        )
        play(request, arguments.turns, url, hear)
    previous, sent, repeated, largest, counted = [], 0, 0, 0, 0
    for call in calls:
        tokens = tokens_of(call, tokenizer)
        same = [old == new for old, new in zip(previous, tokens, strict=False)]
        repeated += [*same, False].index(False)
        sent += len(tokens)
        largest = max(largest, len(tokens) + call.options["max_tokens"])
        counted += call.prompt_tokens
        previous = tokens
    revisions = sum(call.purpose == "revise" for call in calls)
    print(
        f"{agent:7} {len(calls)} requests, {revisions} of them revisions: "
        f"{repeated / sent:.1%} repeated, {(sent - repeated) / arguments.turns:.0f} new tokens a "
        f"turn, largest prompt with room for its reply {largest}"
        + (f"; Ollama counted {counted / sent:.3f} times our tokens" if arguments.model else ""),
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="a SmolLM2 in Ollama (default: scripted replies)")
    parser.add_argument("--game", default="zork1")
    parser.add_argument("--turns", type=int, default=300)
    parser.add_argument("--agents", default="kibitz,window,guide")
    arguments = parser.parse_args()
    download = httpx.get(TOKENIZER, follow_redirects=True, timeout=60).raise_for_status()
    tokenizer = Tokenizer.from_str(download.text).compile()
    with real_model(arguments.model) if arguments.model else scripted_model() as url:
        for agent in arguments.agents.split(","):
            measure(agent, arguments, url, tokenizer)


if __name__ == "__main__":
    main()
