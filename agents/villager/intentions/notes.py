"""What a person writes for a character, read once into its intentions."""

from kibitz.agents.memory.intention import INTENTION, Intention, Origin, Status
from kibitz.agents.orders.notes import persons_notes
from kibitz.agents.protocol import RULE
from kibitz.agents.villager import beliefs
from kibitz.agents.villager.character import Character
from kibitz.agents.villager.intentions import outcomes, reading
from kibitz.agents.villager.intentions.wording import Setting
from kibitz.core.plaintext import one_line
from kibitz.games.village.world import VISITOR
from kibitz.saves.turn import Remark

_MOST_NOTES, _LONGEST = 30, 500


def _notes(me: Character) -> list[str]:
    """The lines of its memory file, and the episodes that a person has added."""
    mind, notebook = me.mind, me.notebook
    episodes = (mind.episodes[key].text for key in mind.written if key in mind.episodes)
    lines = persons_notes(notebook.memory, notebook.agents_lines)
    return list(dict.fromkeys([*lines, *episodes]))[:_MOST_NOTES]


def _is_unread(me: Character, intention: Intention) -> bool:
    """A model gets its try at what was read when there was none."""
    is_unplain = intention.status is Status.NOT_UNDERSTOOD and intention.reader == RULE
    return intention.status is Status.UNREAD or (is_unplain and me.has_model)


def is_behind(me: Character) -> bool:
    intentions = me.mind.intentions.values()
    known = {each.said for each in intentions if each.origin is Origin.NOTE}
    return known != {*_notes(me)} or any(_is_unread(me, each) for each in intentions)


async def catch_up(me: Character, turn: int) -> None:
    """It can be cancelled between two notes."""
    mind, notes = me.mind, _notes(me)
    for key, each in list(mind.intentions.items()):
        if each.origin is Origin.NOTE and each.said not in notes:
            del mind.intentions[key]
            if each.is_open:
                words = f"{mind.title} no longer means to {each.words}."
                me.runtime.remark(Remark(INTENTION, words))
    known = {each.said for each in mind.intentions.values() if each.origin is Origin.NOTE}
    for note in (note for note in notes if note not in known):
        mind.add_intention(Intention(note, Origin.NOTE))
    for key, each in list(mind.intentions.items()):
        if _is_unread(me, each):
            await _read(me, key, each, turn)


async def _read(me: Character, key: str, note: Intention, turn: int) -> None:
    world, village, model = me.game.world, me.game.state, await me.model()
    writer = next(
        (who for who in (note.to, village.played, VISITOR) if who not in ("", me.key)), ""
    )
    setting = Setting(world, me.key, writer, village.clock, me.person.place, is_note=True)
    is_short = len(note.said) <= _LONGEST
    deeds, by_model = await reading.read(note.said, setting, model) if is_short else ([], False)
    if me.mind.intentions.get(key) is not note:  # A person has replaced it meanwhile.
        return
    beliefs.take_word(me.mind, world, note.said, turn)
    note.reader = me.model_name if by_model or (model and not deeds) else RULE
    if deeds or note.origin is Origin.HINT:
        del me.mind.intentions[key]
    for deed in deeds:
        outcomes.take_on(me, outcomes.formed(me, deed, note))
    if not deeds and note.origin is not Origin.HINT:
        plainly = "" if model else " in words that can be read with no model"
        why = (
            f"names nothing to do{plainly}" if is_short else f"has more than {_LONGEST} characters"
        )
        note.status, note.why = Status.NOT_UNDERSTOOD, f"It {why}."
        words = f'Read "{one_line(note.said, 60)}" for {me.mind.title}: it {why}.'
        me.runtime.remark(Remark("memory", words))
