"""Following what the story asks or demands, so that the next command can answer it."""

from kibitz.agents.adventure.language import answers
from kibitz.agents.adventure.language.answers import Verdict
from kibitz.agents.adventure.tracking import things
from kibitz.agents.adventure.tracking.outcome import Outcome
from kibitz.agents.adventure.world.scene import Question
from kibitz.agents.adventure.world.world import World
from kibitz.agents.loop.dialogs import LONGEST, dialog_in
from kibitz.games.adventure.vocabulary import Vocabulary
from kibitz.saves.state import count

_MOST_OBEYED = 5


def in_full(world: World, command: str, text: str) -> str:
    """An answer to a question stands for the command that led to the question."""
    asked = world.scene.asked
    if not asked or command not in asked.choices:
        return command
    if asked.dialog:
        count(world.story.dialogs, asked.dialog)
        return command if answers.complaint(text) else asked.command or "look"
    said = [word for word in asked.command.split()[1:] if word in command.split()]
    return asked.command.replace(" ".join(said), command, 1) if said else command


def follow_dialog(world: World, command: str, text: str, *, awaits_key: bool) -> None:
    scene, dialog = world.scene, dialog_in(text, awaits_key=awaits_key)
    turns = scene.asked.turns + 1 if scene.asked and scene.asked.dialog else 0
    # It may be no dialog after all, but something that the story says at every turn.
    if dialog is None or (turns >= 2 * LONGEST and not awaits_key):
        scene.asked = None
        return
    name = f"{scene.room} {answers.shape('', text[-160:].replace(chr(10), ' '))}"
    seen = 0 if command in world.here.exits and not turns else world.story.dialogs.get(name, 0)
    scene.asked = Question(command, dialog.answer(seen, turns), name, dialog.why, turns)


def follow_which(world: World, command: str, text: str, vocabulary: Vocabulary) -> bool:
    """Whether the parser has asked which thing is meant. Each then goes by its full name."""
    if not (choices := answers.choices(text, vocabulary)):
        return False
    is_again = world.scene.asked and world.scene.asked.choices == choices
    world.scene.asked = None if is_again else Question(command, choices)
    for thing in world.things_named(command):
        is_meant = all(thing in each.split() for each in choices)
        if thing not in choices and (is_meant or len(world.things_named(command)) == 1):
            world.here.absent[thing] = things.FOR_GOOD
    things.notice(world, {each: False for each in choices if not world.holds(each)}, apart=True)
    world.tries_for(command).record(command, Verdict.NOTHING, 0)
    return True


def follow_demands(world: World, turn: Outcome, text: str, vocabulary: Vocabulary) -> bool:
    """Whether the command was refused until something else is done, and so is still untried."""
    scene = world.scene
    if has_obeyed := turn.command in scene.demands:
        count(scene.obeyed, turn.command)
    elif turn.new or turn.points > 0:
        scene.obeyed = {}
    is_refused = not turn.moved and turn.points <= 0
    asked_for = answers.demanded(text, vocabulary) if is_refused else []
    fresh = [each for each in asked_for if scene.obeyed.get(each, 0) < _MOST_OBEYED]
    scene.demands = sorted(fresh, key=lambda each: scene.obeyed.get(each, 0))
    is_put_off = bool(fresh) and turn.command not in asked_for
    if has_obeyed and not asked_for and not turn.moved and scene.put_off:
        scene.demands, scene.put_off = [scene.put_off], ""
    elif is_put_off:
        scene.put_off = turn.command
    return is_put_off
