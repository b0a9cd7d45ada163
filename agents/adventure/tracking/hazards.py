"""What can kill: the dark, a foe, hunger and thirst. And what did."""

from kibitz.agents.adventure.language import answers, prose
from kibitz.agents.adventure.language.affordances import is_lifeless, suits
from kibitz.agents.adventure.language.answers import ATTACKS, Verdict
from kibitz.agents.adventure.tracking.locating import View
from kibitz.agents.adventure.tracking.outcome import Outcome
from kibitz.agents.adventure.world.scene import Fight
from kibitz.agents.adventure.world.tries import HANDS
from kibitz.agents.adventure.world.world import World
from kibitz.agents.orders.commands import noun_of
from kibitz.saves.state import add_once

_LONGEST_FIGHT = 14


def blame(world: World, turn: Outcome, text: str) -> None:
    scene, room = world.scene, world.room(turn.room)
    if scene.dark or answers.DARK.search(text):
        world.story.deaths_in_the_dark += 1
    first, _, rest = text.partition("\n")
    # Hunger, say, and not the command: that was refused in the usual way.
    scene.overdue = answers.shape(turn.command, first) in world.story.shapes and len(rest) > 60
    turn.verdict = Verdict.NOTHING if scene.overdue else Verdict.KILLED
    if not scene.overdue and not scene.dark:
        add_once(room.fatal, turn.command)
        room.deaths += 1


def follow_light(world: World, turn: Outcome, view: View, text: str) -> None:
    scene, was_dark = world.scene, world.scene.dark
    lighting = turn.command.startswith(("light", "turn on", "switch on")) and turn.used
    if view.dark or view.titled or turn.moved:
        scene.dark = view.dark
    elif lighting and not answers.refuses(text):
        scene.dark, scene.needs_a_look = False, was_dark
    if view.dark:
        world.here.dark = True
        if scene.lit and not was_dark:
            scene.lit = ""
            world.tries(HANDS).refresh()
    if was_dark and not scene.dark and not turn.moved and turn.used:
        world.story.lights[noun_of(turn.used[0])] = turn.command
        world.here.dark, turn.verdict = True, Verdict.WORKED
    if lighting and not scene.dark and (turn.verdict is Verdict.WORKED or "already" in text):
        scene.lit = turn.used[0]
    elif lighting and scene.dark and turn.command.startswith("light"):
        scene.burnt_out.append(turn.used[0])
    if turn.taken and scene.burnt_out:  # It may be what the light needs.
        scene.burnt_out.clear()
        world.tries(HANDS).refresh()
    if scene.lit and not world.holds(scene.lit):
        scene.lit = ""


def follow_fight(world: World, turn: Outcome, text: str) -> None:
    scene, slain = world.scene, answers.SLAIN.search(text)
    if turn.command.startswith(ATTACKS):
        rounds = scene.fight.rounds + 1 if scene.fight else 1
        struck = turn.verdict is Verdict.WORKED and rounds < _LONGEST_FIGHT
        goes_on = struck and not slain and turn.points <= 0
        scene.fight = Fight(turn.command, rounds) if goes_on else None
        for foe in world.things_named(turn.command)[:1] if struck and not goes_on else ():
            scene.left[foe] = ""
    elif turn.moved or turn.verdict is Verdict.KILLED:
        scene.fight = None
    lines = [] if scene.fight else text.split("\n")[not turn.moved :]
    blows = " ".join(line for line in lines if answers.BLOWS.search(line) and "you" in line.lower())
    foes = world.things_named(" ".join(["-", *prose.words_of(blows)]))
    foes = [foe for foe in foes if suits(foe, "foe") or not (turn.moved or is_lifeless(foe))]
    world.story.has_foes |= bool(foes)
    scene.threat = foes[0] if foes and not slain else ""


def follow_needs(world: World, turn: Outcome, text: str) -> None:
    for need, words in answers.NEEDS.items():
        if turn.command.startswith(need):
            world.scene.needs.pop(need, None)
        elif words.search(text):
            world.scene.needs[need] = True
