"""Learning from a turn: what the command did, and what that says of others like it."""

from kibitz.agents.adventure.language import answers, inventory, patterns, prose
from kibitz.agents.adventure.language.affordances import suits
from kibitz.agents.adventure.language.answers import Verdict
from kibitz.agents.adventure.tracking import hazards, loops, moves, questions, things, verdicts
from kibitz.agents.adventure.tracking.locating import view_of
from kibitz.agents.adventure.tracking.outcome import Outcome
from kibitz.agents.adventure.world.scene import Scene
from kibitz.agents.adventure.world.story import HELD, THING, pattern_of
from kibitz.agents.adventure.world.tries import HANDS, Tries
from kibitz.agents.adventure.world.world import World
from kibitz.agents.orders.commands import noun_of
from kibitz.games.adventure.vocabulary import Vocabulary
from kibitz.games.protocol import Observation
from kibitz.saves.state import add_once, count, push

_FOCUS = 5
_UNUSUAL = 0.3
"""A pattern that the lists do not have gets few chances: each try counts for these odds."""
_NO_DEEDS = ("take", "drop", "wait", "move")
_UNDOING = ("close", "shut", "put", "insert", "lock", "extinguish")


class Tracker:
    def __init__(self, world: World, vocabulary: Vocabulary) -> None:
        self._world = world
        self._vocabulary = vocabulary

    def learn(
        self,
        typed: str,
        result: Observation,
        guess: tuple[str, float] | None,
        *,
        awaits_key: bool = False,
    ) -> Outcome:
        """`guess` is the menu's pattern for the command, and the odds that it gave it."""
        world, scene, story, text = self._world, self._world.scene, self._world.story, result.text
        story.clock += bool(scene.room)
        if result.restarted or not scene.room:
            return self._begin(result, awaits_key)
        turn = Outcome(questions.in_full(world, prose.normal(typed), text), scene.room)
        scene.text = ""
        if awaits_key:  # A menu says nothing of the world, and a page is followed by another.
            questions.follow_dialog(world, turn.command, text, awaits_key=True)
            return turn
        command, discoveries = turn.command, story.discoveries
        in_hand = world.tries_for(command).key == HANDS
        around, carried = list(world.things), scene.carried
        turn.used = inventory.named_in(command, carried)
        turn.points = result.score - scene.score
        scene.score, scene.died = result.score, result.outcome == "death"
        if command in ("verbose", "brief", "superbrief"):
            scene.verbose = command == "verbose"
        if " " not in command and prose.kind_of(command) == "use":
            story.said[command] = "thing" if answers.wants_more(text) else "alone"
        found = self._read(turn, result)
        hazards.follow_fight(world, turn, text)
        hazards.follow_needs(world, turn, text)
        turn.new = story.discoveries > discoveries
        is_put_off = questions.follow_demands(world, turn, text, self._vocabulary)
        if not questions.follow_which(world, command, text, self._vocabulary):
            questions.follow_dialog(world, command, text, awaits_key=False)
            if command and not is_put_off:
                tries = world.tries(HANDS if in_hand else turn.room)
                pattern = pattern_of(command, around, carried)
                self._weigh(turn, command not in tries.all, guess, pattern, text)
                self._record(turn, tries, text, found)
        turn.new, scene.verdict = story.discoveries > discoveries, turn.verdict
        if turn.verdict is Verdict.WORKED or scene.text:
            for thing in (*inventory.named_in(command, around + carried), *turn.taken, *found[:3]):
                push(scene.focus, noun_of(thing), _FOCUS)
        turn.loop = loops.follow(scene, turn, result, inventory.named_in(command, around + carried))
        return turn

    def _read(self, turn: Outcome, result: Observation) -> list[str]:
        """Gives the turn its verdict. Returns the things that have come to light."""
        world, vocabulary = self._world, self._vocabulary
        cut_short = result.done and not turn.points and not result.outcome
        if result.refused:
            turn.verdict = Verdict.UNPARSED
            return []
        if cut_short or result.outcome in ("death", "defeat"):
            hazards.blame(world, turn, result.text)
            if not result.done:
                moves.revive(world, result)
                world.scene.carried = inventory.after([], "", result, vocabulary)[0]
            return []
        view = view_of(turn.command, result)
        moves.follow(world, turn, view, result)
        found = things.look(world, turn, view, result, vocabulary)
        things.follow_inventory(world, turn, result, vocabulary)
        if not turn.moved:
            turn.verdict = verdicts.judge(world, turn, result, found, vocabulary)
            if turn.command in world.here.exits:
                add_once(world.here.gated, turn.command)
        hazards.follow_light(world, turn, view, result.text)
        return found

    def _record(self, turn: Outcome, tries: Tries, text: str, found: list[str]) -> None:
        world, command = self._world, turn.command
        if command in tries.all and not turn.new:
            count(world.scene.repeats, f"{turn.room} {command}")
        tries.record(command, turn.verdict, world.story.discoveries)
        if world.scene.fight:
            tries.refresh()
        elif turn.verdict is Verdict.WORKED and _is_deed(turn):
            if tries.do(command):
                world.story.discover()
            room, opened = world.room(turn.room), command.removeprefix("open ")
            if opened != command and suits(opened, "enter"):
                add_once(room.ideas, f"enter {opened}", things.MOST_IDEAS)
            for way in (*prose.exits_in(text), *prose.exits_implied(f"{command} {text}")):
                add_once(room.hints, way)
            if command in world.here.deeds:
                world.here.revealed_by |= dict.fromkeys(found, command)

    def _begin(self, result: Observation, awaits_key: bool) -> Outcome:
        world = self._world
        scene = world.scene = Scene(score=result.score, born=world.story.clock)
        turn, view = Outcome("", "", Verdict.WORKED), view_of("", result)
        moves.follow(world, turn, view, result)
        world.story.start = scene.room
        things.look(world, turn, view, result, self._vocabulary)
        things.follow_inventory(world, turn, result, self._vocabulary)
        scene.unsure, scene.dark = "inventory" not in result.state, view.dark
        questions.follow_dialog(world, "", result.text, awaits_key=awaits_key)
        return Outcome("", scene.room, Verdict.WORKED, began=True)

    def _weigh(
        self, turn: Outcome, first: bool, guess: tuple[str, float] | None, pattern: str, text: str
    ) -> None:
        world, story, worked = self._world, self._world.story, turn.verdict is Verdict.WORKED
        idle = turn.command.startswith(_UNDOING) and not turn.points
        # A way to a room that is known already has found nothing.
        idle = idle or (turn.moved and world.here.visits > 1)
        if guess and first:
            is_lost = not turn.points and not all(map(world.holds, turn.used))
            verdict = Verdict.NOTHING if (idle or is_lost) and worked else turn.verdict
            is_misused = answers.wants_more(text) or answers.NOT_ALIVE.search(text)
            is_unusual = THING in guess[0] and guess[0] not in patterns.LISTED
            verdict = Verdict.UNPARSED if is_misused and is_unusual else verdict
            story.weigh(guess[0], max(guess[1], _UNUSUAL * is_unusual), verdict)
        if worked and not idle and not guess and pattern not in patterns.USUAL:
            story.adopt(pattern)
        if turn.points > 0 and turn.used and not turn.moved and HELD in pattern:
            spot = turn.command.replace(turn.used[0], HELD, 1)
            spot = spot if HELD in spot else spot.replace(noun_of(turn.used[0]), HELD)
            add_once(world.room(turn.room).takes, spot, 3)
        for thing in turn.taken if turn.points > 0 else ():
            add_once(story.treasures, noun_of(thing), 60)


def _is_deed(turn: Outcome) -> bool:
    command = turn.command
    if turn.moved or (command.startswith(_UNDOING) and not turn.points):
        return False
    return prose.kind_of(command) not in _NO_DEEDS or command.startswith(("climb", "enter"))
