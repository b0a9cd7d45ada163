"""Commands worth trying in a game that lists none, from its text and the customs of a language."""

import re
from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    name: str
    ways: str
    verbs: str
    """For things, the likeliest first."""
    alone: str
    articles: str
    links: str
    """Words that end a thing's name."""
    replies: str
    says_to_type: str
    leaving: str
    """Commands about the program and not the game. They are never suggested."""


LANGUAGES = {
    "eng": Language(
        "English",
        "north south east west up down in out",
        "take open examine read light",
        "look inventory",
        "a an the some",
        "is are was and or of to in on at by for with from here there that which you nearby into "
        "before behind under over near around through",
        "no yes",
        "type enter say",
        "quit q exit save restore restart bye",
    ),
    "spa": Language(
        "Spanish",
        "norte sur este oeste subir bajar entrar salir",
        "coger abrir examinar leer encender",
        "mirar inventario",
        "un una unos unas el la los las",
        "es está están hay y o de del a al en con por para que aquí sobre",
        "no sí",
        "escribe teclea di",
        "fin terminar abandonar grabar guardar cargar",
    ),
}
_WORD = re.compile(r"[^\W\d_]+")
_QUOTED = re.compile(r"""(?<!\w)["'“«`\[(<]([^\W_][\w -]{0,24})["'”»`\])>]""")
_LISTED = re.compile(r"(?m)^\W{0,4}(\d{1,2}|[a-zA-Z])[.)\]:] +\S")
_CHOICES = re.compile(r"[(\[]([^\W_]{1,10}(?:[/|,] ?[^\W_]{1,10})+)[)\]]")
_RANGE = re.compile(r"(\d{1,6}) ?(?:-|–|\.\.|to|and|a|y) ?(\d{1,6})")


_AFRESH = re.compile(
    r"(?:^|[.,;]|\bthen\b)\W*(?:re(?:start|store|load|set)|load|undo|quit|q|bye|new|start over"
    r"|reiniciar|recuperar|cargar|deshacer|terminar|fin)(?: (?:the |my )?game| partida| \d+)?\W*"
    r"(?:$|[.,;]|\bthen\b)",
    re.IGNORECASE,
)


NO_SUCH_WORD = re.compile(
    r"n't (know|understand|recogni[sz]e|see)|\bsee no\b|no such|unknown|\bno (veo|entiendo|conozco)"
)
_REFUSAL = re.compile(
    r"n't\b|\b(no|not|cannot|nothing|unknown|invalid|locked|huh|what|please|sorry)\b"
)


def asks(answer: str) -> bool:
    """For a value or a choice, as a game does that has no parser."""
    return answer.rstrip().endswith(("?", ":")) or bool(_RANGE.search(answer[-120:]))


def refuses(answer: str) -> bool:
    return len(answer) < 100 and bool(_REFUSAL.search(answer.lower()))


def starts_afresh(command: str) -> bool:
    """Whether it would leave the game in hand, or take it back. `load the gun` is play."""
    return bool(_AFRESH.search(command))


def language_of(code: str) -> Language | None:
    return LANGUAGES.get(code.partition("+")[0])


def prompted(text: str, language: Language | None) -> Iterator[tuple[str, float]]:
    """What the last answer itself asks for, each with its odds."""
    tail = text[-120:]
    for choices in _CHOICES.findall(tail):
        yield from ((each.strip().lower(), 2) for each in re.split("[/|,]", choices))
    yield from ((each.lower(), 1.5) for each in _LISTED.findall(text))
    if language and tail.endswith("?"):
        yield from zip(language.replies.split(), (1.4, 1.2), strict=True)


def suggested(text: str, language: Language | None) -> Iterator[tuple[str, float]]:
    """What a description of the scene suggests."""
    yield from ((each.lower(), 0.6) for each in _QUOTED.findall(text))
    for low, high in (sorted(map(int, pair)) for pair in _RANGE.findall(text)):
        yield from ((str(low + (high - low) * at // 10), 0.5) for at in range(11))
    words = _WORD.findall(text.lower())
    if language is None:
        yield from ((word, 0.2) for word in words if len(word) > 3)
        return
    yield from ((way, 0.8 if way in words else 0.25) for way in language.ways.split())
    yield from ((each, 0.1) for each in language.alone.split())
    for before, word in zip(words, words[1:], strict=False):  # noqa: RUF007
        yield from [(word, 0.6)] * (before in language.says_to_type.split() and len(word) > 3)
    for thing in _things(text, language):
        yield from (
            (f"{verb} {thing}", 0.9 / n) for n, verb in enumerate(language.verbs.split(), 1)
        )
        yield thing, 0.15


def _things(text: str, language: Language) -> Iterator[str]:
    """English has the noun last in its phrase, and Spanish first."""
    articles = language.articles.split()
    ends = {*articles, *language.links.split(), *language.ways.split()}
    for clause in re.split(r"[.,;:!?]", text.lower()):
        words = _WORD.findall(clause)
        for at in (at for at, word in enumerate(words) if word in articles):
            rest = words[at + 1 : at + 4]
            phrase = rest[: next((n for n, word in enumerate(rest) if word in ends), 3)]
            yield from phrase[-1:] if language.name == "English" else phrase[:1]
