"""The verbs of a story's dictionary that no pattern has, one for each meaning."""

from functools import lru_cache

from kibitz.agents.adventure.language import patterns, prose
from kibitz.games.adventure.vocabulary import Vocabulary


@lru_cache(maxsize=2)
def others(known: Vocabulary) -> dict[bytes | str, str]:
    usual = (each.text.partition(" ")[0] for each in patterns.ON_THINGS if each.other)
    barred = (*prose.ABOUT_THE_GAME, *patterns.BARRED_VERBS.split(), *usual)
    meanings = {known.meaning(word) for word in barred} | {known.stem(word) for word in barred}
    # The dictionary cuts long words short, so those come last.
    words = sorted(known.words, key=lambda word: known.stem(f"{word}s") != word)
    return {
        known.meaning(word): word
        for word in words
        if len(word) > 2 and word.isalpha() and known.is_verb(word)
        if not known.is_meta(word) and not known.is_direction(word)
        if known.meaning(word) not in meanings and prose.kind_of(word) == "use"
    }


@lru_cache(maxsize=2)
def unusual(known: Vocabulary) -> dict[bytes | str, str]:
    everyday = {known.meaning(word) for word in patterns.EVERYDAY_VERBS.split()}
    return {meaning: verb for meaning, verb in others(known).items() if meaning not in everyday}
