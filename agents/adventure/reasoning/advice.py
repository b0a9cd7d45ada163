"""What the model is told besides the game's text: what failed here, and what the scout has seen."""

from collections.abc import Sequence

from msgspec.structs import replace

from kibitz.agents.adventure.language import prose
from kibitz.agents.adventure.language.answers import Verdict
from kibitz.agents.adventure.menu.candidates import Option
from kibitz.agents.adventure.menu.ranking import ranked
from kibitz.agents.adventure.world.world import World
from kibitz.agents.loop.situation import Line
from kibitz.games.adventure.scout.findings import Probe

_MOST = 6
_SCORES, _NEW_ROOM, _DOES_SOMETHING = 8.0, 1.0, 0.25


def lines(world: World, probe: Probe | None) -> list[Line]:
    scene, room, tries = world.scene, world.here, world.tries()
    known = {"Stuck": [scene.loop.why] if scene.loop else []}
    if scene.came_back:
        known["Exits"] = [f"{way} to {world.label(to)}" for way, to in room.exits.items()][:_MOST]
        known["Did nothing"] = [
            command
            for command, each in room.tries.items()
            if each.verdict in (Verdict.NOTHING, Verdict.BLOCKED) and not tries.has_worked(command)
        ][-_MOST:]
        known["Killed you"] = room.fatal[-_MOST:]
    known["Next in your plan"] = world.plan.remaining[:1]
    effects = probe.effects if probe else ()
    known["These do something"] = [
        effect.command + (f" ({effect.points:+d})" if effect.points else "")
        for effect in effects
        if not effect.fatal and not effect.command.startswith("drop")
    ][:10]
    known["These kill you"] = [effect.command for effect in effects if effect.fatal][:4]
    why = "from the map, the plan or the scout"
    return [Line(f"{name}: {', '.join(listed)}", why) for name, listed in known.items() if listed]


def scouted(world: World, options: Sequence[Option], probe: Probe) -> list[Option]:
    """The options, with guesses replaced by what the scout has seen."""
    fatal = {effect.command for effect in probe.effects if effect.fatal}
    known = {option.command: option for option in options}
    found = [
        replace(each, worth=each.worth / 1000)
        if each.command in fatal or (each.command in probe.idle and each.kind != "look")
        else each
        for each in options
    ]
    tried = world.tries().spent
    for effect in probe.effects:
        command = effect.command
        if effect.fatal or command in tried or effect.points < 0:
            continue
        if effect.points:
            worth, why = _SCORES, "The scout has seen it score."
        elif effect.leads_to is not None:
            new = command not in world.here.exits and not world.called(effect.leads_to)
            worth, why = _NEW_ROOM * new, "The scout has seen it lead to a new room."
        else:
            undoes = command.startswith(("drop", "close", "put", "throw", "turn off", "remove"))
            fresh = command not in world.tries_for(command).all
            worth, why = _DOES_SOMETHING * (fresh and not undoes), "The scout has seen it work."
        if worth > (known[command].worth if command in known else 0):
            found.append(Option(command, prose.kind_of(command), worth, why))
    return ranked(found)
