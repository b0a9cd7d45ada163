"""Keeping a promised secret. A model cannot give away what it is not shown."""

from collections.abc import Collection, Iterator

from kibitz.agents.memory.guide import content_words
from kibitz.agents.memory.intention import Intention, Verb
from kibitz.agents.villager.character import Character
from kibitz.games.village.state import Event

_PLEADING = content_words(
    "about really please secret keep between anyone anybody nobody tell never know just very word"
    " quiet yourself promise remember would could right okay now"
)


def _gives_away(me: Character, secret: Intention, text: str) -> bool:
    """People's names alone give nothing away."""
    world, words = (
        me.game.world,
        content_words(secret.deed.words if secret.deed else "") - _PLEADING,
    )
    names = content_words(" ".join(world.names[who] for who in world.characters))
    shared = words & content_words(text)
    return bool(shared - names) and len(shared) >= min(2, len(words - names))


def _kept_from(me: Character, hearers: Collection[str]) -> Iterator[Intention]:
    for each in me.mind.intentions.values():
        is_secret = each.is_open and each.deed and each.deed.verb is Verb.SECRET
        if is_secret and {*hearers} - {me.key, each.to, *each.hearers}:
            yield each


def is_withheld(
    me: Character, hearers: Collection[str], text: str, sources: Collection[int] = ()
) -> bool:
    """`sources` are the turns that a memory comes from."""
    return any(
        _gives_away(me, secret, text) or {*sources} & {*secret.sources}
        for secret in _kept_from(me, hearers)
    )


def let_out_to(me: Character, secret: Intention, event: Event) -> str:
    """The name of somebody who has now heard it from the character, if anybody has."""
    strangers = [who for who in event.witnesses if who not in (me.key, secret.to, *secret.hearers)]
    is_out = strangers and event.actor == me.key and _gives_away(me, secret, event.words)
    return me.game.world.names[strangers[0]] if is_out else ""
