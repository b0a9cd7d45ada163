"""What the model is told besides the game's text: what failed here, and what the scout has seen."""

from collections.abc import Iterator, Sequence

from kibitz.agents.adventure import reading
from kibitz.agents.adventure.answers import Verdict
from kibitz.agents.adventure.menu import Option, ranked
from kibitz.agents.adventure.scene import Scene
from kibitz.games.adventure.scout.findings import Probe

_MOST = 6
_SCORES, _NEW_ROOM, _DOES_SOMETHING = 8.0, 1.0, 0.25


def on_return(scene: Scene) -> dict[str, list[str]]:
    """What is known of a room that the player has just come back to."""
    room, tries = scene.atlas.room(scene.room), scene.tries()
    exits = room.get("exits", {})
    failed = [
        command
        for command, (verdict, *_) in tries.all.items()
        if verdict in (Verdict.NOTHING, Verdict.BLOCKED) and not tries.has_worked(command)
    ]
    known = {
        "Exits": [f"{way} to {scene.atlas.label(to)}" for way, to in exits.items()][:_MOST],
        "Did nothing": failed[-_MOST:],
        "Killed you": list(room.get("fatal", ()))[-_MOST:],
    }
    return {name: listed for name, listed in known.items() if listed}


def scouted(scene: Scene, options: Sequence[Option], probe: Probe) -> list[Option]:
    """The options, with guesses replaced by what the scout has seen."""
    fatal = {effect.command for effect in probe.effects if effect.fatal}
    known = {option.command: option for option in options}
    found = [
        each._replace(worth=each.worth / 1000)
        if each.command in fatal or (each.command in probe.idle and each.kind != "look")
        else each
        for each in options
    ]
    tried = scene.tries().spent
    for effect in probe.effects:
        command = effect.command
        if effect.fatal or command in tried or effect.points < 0:
            continue
        if effect.points:
            worth, why = _SCORES, "The scout has seen it score."
        elif effect.leads_to is not None:
            new = command not in scene.atlas.room(scene.room).get("exits", ())
            new = new and not scene.atlas.called(effect.leads_to)
            worth, why = _NEW_ROOM * new, "The scout has seen it lead to a new room."
        else:
            undoes = command.startswith(("drop", "close", "put", "throw", "turn off", "remove"))
            fresh = command not in scene.tries(scene.home_of(command)).all
            worth, why = _DOES_SOMETHING * (fresh and not undoes), "The scout has seen it work."
        if worth > (known[command].worth if command in known else 0):
            found.append(Option(command, reading.kind_of(command), worth, why))
    return ranked(found)


def scouts_word(probe: Probe) -> Iterator[tuple[str, list[str]]]:
    useful = [
        effect.command + (f" ({effect.points:+d})" if effect.points else "")
        for effect in probe.effects
        if not effect.fatal and not effect.command.startswith("drop")
    ]
    fatal = [effect.command for effect in probe.effects if effect.fatal]
    for name, listed in (("These do something", useful[:10]), ("These kill you", fatal[:4])):
        if listed:
            yield name, listed
