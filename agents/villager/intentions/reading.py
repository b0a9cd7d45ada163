"""Reading a line or a note for what it asks. What is not plain goes to the model."""

import re
from collections.abc import Mapping
from typing import Any

from kibitz.agents.memory.intention import Deed, Verb
from kibitz.agents.models.asker import Asker
from kibitz.agents.models.replies import BadReply, object_schema, one_of, sentence_schema
from kibitz.agents.prompts import conversation
from kibitz.agents.villager.intentions import screening, wording
from kibitz.agents.villager.intentions.relatives import with_names
from kibitz.agents.villager.intentions.times import when_in
from kibitz.agents.villager.intentions.wording import Setting

_NOTHING = "nothing"
_SOMETHING = Deed(Verb.BRING)
_FOR_A_THING = re.compile(r"(?i)\b(get|fetch|bring|buy) (me|us) ")
_HUSHED = re.compile(
    r"(?i)n'?t\b|\b(no|not|never|nobody|only|keep|stays?|quiet|s?hush|secret|between|private|lips"
    r"|confiden\w+|swear)\b"
)


async def read(text: str, setting: Setting, model: Asker | None) -> tuple[list[Deed], bool]:
    """And whether it is the model that has read it."""
    text = with_names(text, setting.world, setting.doer)
    if deeds := wording.plain_deeds(text, setting):
        return deeds, False
    if model is None or not screening.may_ask(text, setting):
        return [], False
    choices = _choices(text, setting)
    if _SOMETHING in choices.values() and _FOR_A_THING.search(text):
        deed: Deed | None = _SOMETHING
    else:
        deed = await _pick(model, "request", text, setting, choices)
    if deed is _SOMETHING:
        names = setting.world.names
        things = {names[key]: Deed(Verb.BRING, setting.other, key) for key in setting.world.items}
        deed = await _pick(model, "thing", text, setting, things)
    return [wording.detailed(deed, text, setting, text)] if deed else [], True


async def _pick(
    model: Asker, field: str, text: str, setting: Setting, deeds: Mapping[str, Deed]
) -> Deed | None:
    choices = [*deeds, _NOTHING]

    def picked(reply: dict[str, Any]) -> Deed | None:
        if reply.get(field) not in choices:
            raise BadReply(f'"{field}" must be one of the choices')
        return deeds.get(reply[field])

    prompt = conversation(f"villager/{field}", text=text, choices=choices)
    schema = object_schema({"wish": sentence_schema(80), field: one_of(choices)})
    purpose = "note" if setting.is_note else "request"
    try:
        return await model.cooled(0).ask(purpose, prompt, schema, 70, picked)
    except BadReply:
        return None


def _choices(text: str, setting: Setting) -> dict[str, Deed]:
    """They are made of the line's own names."""
    people, places, things = setting.people(text), setting.places(text), setting.things(text)
    is_of_others = setting.is_note or (people and wording.THIRD_PERSON.search(text))
    writer = "me|us" if setting.is_note else "i|me|my|we|us|let'?s"
    is_writer_meant = not is_of_others or re.search(rf"(?i)\b({writer})\b", text)
    names, other = setting.world.names, setting.other if is_writer_meant else ""
    called = {who: names[who] for who in people} | ({other: "me"} if other else {})
    choices = (
        {"bring a thing to me": _SOMETHING} if other and not things and not setting.is_note else {}
    )
    for thing in things:
        for who, name in called.items():
            choices[f"bring {names.get(thing, thing)} to {name}"] = Deed(Verb.BRING, who, thing)
        if setting.is_note and thing in names:
            choices[f"get {names[thing]}"] = Deed(Verb.GET, thing=thing)
    has_time = when_in(text, setting.clock).clock is not None
    for who, name in called.items():
        for place in places:
            choices[f"meet {name} at {names[place]}"] = Deed(Verb.MEET, who, place=place)
        if not places and (who != other or has_time):
            choices[f"meet {name}"] = Deed(Verb.MEET, who)
        if who != other:
            choices[f"pass a message to {name}"] = Deed(Verb.TELL, who)
    for place in places:
        choices[f"go to {names[place]}"] = Deed(Verb.GO, place=place)
        choices[f"stay away from {names[place]}"] = Deed(Verb.NEVER, place=place, words="go")
    # A small model takes any personal remark for a secret.
    is_hushed = setting.is_whispered or _HUSHED.search(text)
    return choices | ({"keep a secret": wording.secret_in(text)} if is_hushed else {})
