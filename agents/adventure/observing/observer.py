"""Learning from a turn: what the command did, and what that says of others like it."""

from kibitz.agents.adventure import answers, belongings, patterns, reading
from kibitz.agents.adventure.affordances import suits
from kibitz.agents.adventure.answers import Verdict
from kibitz.agents.adventure.lore import pattern_of
from kibitz.agents.adventure.observing.lesson import Lesson
from kibitz.agents.adventure.observing.locating import view_of
from kibitz.agents.adventure.observing.moves import Moves
from kibitz.agents.adventure.observing.perils import Perils
from kibitz.agents.adventure.observing.sights import Sights
from kibitz.agents.adventure.observing.stock import Stock
from kibitz.agents.adventure.observing.verdicts import Judge
from kibitz.agents.adventure.ruts import Step
from kibitz.agents.adventure.scene import Scene
from kibitz.agents.adventure.tries import HANDS, Tries
from kibitz.games.adventure.vocabulary import Vocabulary
from kibitz.games.protocol import Observation

_NO_DEEDS = ("take", "drop", "wait", "move")
_UNDOING = ("close", "shut", "put", "insert", "lock", "extinguish")


class Observer:
    def __init__(self, scene: Scene, vocabulary: Vocabulary) -> None:
        self._scene = scene
        self._atlas = scene.atlas
        self._lore = scene.lore
        self._vocabulary = vocabulary
        self._moves, self._perils = Moves(scene), Perils(scene)
        self._sights, self._stock = Sights(scene, vocabulary), Stock(scene, vocabulary)
        self._judge = Judge(scene, vocabulary, self._sights)
        self.locator = self._moves.locator

    def learn(self, typed: str, result: Observation, guess: tuple[str, float] | None) -> Lesson:
        """`guess` is the menu's pattern for the command, and the odds that it gave it."""
        scene, lore = self._scene, self._lore
        if scene.room:
            lore.add("clock")
        if result.restarted or not scene.room:
            return self._begin(result)
        lesson = Lesson(self._in_full(reading.normal(typed)), scene.room)
        command, discoveries = lesson.command, lore.discoveries
        in_hand, things, carried = (
            scene.home_of(command) == HANDS,
            list(scene.things),
            scene.carried,
        )
        lesson.used = belongings.named_in(command, carried)
        lesson.points = result.score - scene.score
        scene.set("score", result.score)
        scene.set("died", result.outcome == "death")
        if command in ("verbose", "brief", "superbrief"):
            scene.set("verbose", command == "verbose")
        if " " not in command and reading.kind_of(command) == "use":
            lore.put("said", command, "thing" if answers.wants_more(result.text) else "alone")
        found = self._take_in(lesson, result)
        self._perils.mind_the_fight(lesson, result)
        self._perils.mind_needs(lesson, result)
        if command and not self._is_asked(command, result):
            tries = scene.tries(HANDS if in_hand else lesson.room)
            pattern = pattern_of(command, things, carried)
            self._weigh(lesson, tries.of(command) is None, guess, pattern)
            self._record(lesson, tries, result, found)
        lesson.new = lore.discoveries > discoveries
        self._watch_for_ruts(lesson, result, belongings.named_in(command, things + carried))
        return lesson

    def _take_in(self, lesson: Lesson, result: Observation) -> list[str]:
        """Gives the lesson its verdict. Returns the things that have come to light."""
        scene = self._scene
        cut_short = result.done and not lesson.points and not result.outcome
        if result.refused:
            lesson.verdict = Verdict.UNPARSED
            return []
        if cut_short or result.outcome in ("death", "defeat"):
            self._perils.blame(lesson, result)
            if not result.done:
                self._moves.revive(result)
                scene.set("carried", belongings.after([], "", result, self._vocabulary)[0])
            return []
        view = view_of(lesson.command, result)
        self._moves.follow(lesson, view, result)
        found = self._sights.look(lesson, view, result)
        self._stock.follow(lesson, result)
        if not lesson.moved:
            self._judge.judge(lesson, result, found)
            if lesson.command in self._atlas.room(scene.room).get("exits", ()):
                self._atlas.note(scene.room, "gated", lesson.command)
        self._perils.mind_the_light(lesson, view, result)
        return found

    def _record(self, lesson: Lesson, tries: Tries, result: Observation, found: list[str]) -> None:
        scene, command = self._scene, lesson.command
        tries.record(command, lesson.verdict, self._lore.discoveries)
        if scene.get("fight"):
            tries.refresh()
        elif lesson.verdict is Verdict.WORKED and _is_deed(lesson):
            if tries.do(command):
                self._lore.discover()
            self._hint_at_exits(lesson, result)
            for thing in found if command in scene.tries().deeds else ():
                self._atlas.put(scene.room, "revealed_by", thing, command)

    def _begin(self, result: Observation) -> Lesson:
        scene = self._scene
        scene.begin_again()
        scene.set("score", result.score)
        scene.set("born", self._lore.clock)
        lesson, view = Lesson("", "", Verdict.WORKED), view_of("", result)
        self._moves.follow(lesson, view, result)
        self._lore.set("start", scene.room)
        self._sights.look(lesson, view, result)
        self._stock.follow(lesson, result)
        scene.set("unsure", "inventory" not in result.state)
        scene.set("dark", view.dark)
        self._is_asked("", result)
        return Lesson("", scene.room, Verdict.WORKED, began=True)

    def _in_full(self, command: str) -> str:
        """An answer to "which do you mean?" completes the command that the parser asked about."""
        asked = self._scene.get("asked") or {}
        if command not in asked.get("choices", ()) or asked["command"] == "":
            return command
        said = [word for word in asked["command"].split()[1:] if word in command.split()]
        return str(asked["command"].replace(" ".join(said), command, 1)) if said else command

    def _is_asked(self, command: str, result: Observation) -> bool:
        scene, text = self._scene, result.text
        choices = answers.choices(text, self._vocabulary)
        asked = {"command": command, "choices": choices} if choices else None
        if not choices and answers.YES_OR_NO.search(text[-120:]):
            asked = {"command": "", "choices": ["no", "yes"]}
        scene.set("asked", asked)
        if choices:
            # From now on each is called by its full name.
            things = self._atlas.room(scene.room).get("things", {})
            vague = {thing for thing in things if all(thing in each.split() for each in choices)}
            for thing in vague:
                self._atlas.put(scene.room, "things", thing, None)
            self._sights.notice(
                {each: False for each in choices if not scene.holds(each)}, apart=True
            )
            scene.tries(scene.home_of(command)).record(command, Verdict.NOTHING, 0)
        return bool(choices)

    def _hint_at_exits(self, lesson: Lesson, result: Observation) -> None:
        said = f"{lesson.command} {result.text}"
        opened = lesson.command.removeprefix("open ")
        if opened != lesson.command and suits(opened, "enter"):
            self._atlas.note(lesson.room, "ideas", f"enter {opened}", keep=4)
        for way in (*reading.exits_in(result.text), *reading.exits_implied(said)):
            self._atlas.note(lesson.room, "hints", way)

    def _weigh(
        self, lesson: Lesson, first: bool, guess: tuple[str, float] | None, pattern: str
    ) -> None:
        worked = lesson.verdict is Verdict.WORKED
        idle = lesson.command.startswith(_UNDOING) and not lesson.points
        # A way to a room that is known already has found nothing.
        idle = idle or (lesson.moved and self._atlas.room(self._scene.room)["visits"] > 1)
        if guess and first:
            self._lore.weigh(*guess, Verdict.NOTHING if idle and worked else lesson.verdict)
        if worked and not idle and not guess and pattern not in patterns.USUAL:
            self._lore.adopt(pattern)
        if lesson.points > 0 and lesson.used and not lesson.moved and "{held}" in pattern:
            spot = lesson.command.replace(lesson.used[0], "{held}", 1)
            spot = (
                spot if "{held}" in spot else spot.replace(reading.noun(lesson.used[0]), "{held}")
            )
            self._atlas.note(lesson.room, "takes", spot, keep=3)
        if lesson.points > 0:
            for thing in lesson.taken:
                self._lore.note("treasures", reading.noun(thing))

    def _watch_for_ruts(self, lesson: Lesson, result: Observation, named: list[str]) -> None:
        scene, shape = self._scene, answers.shape(lesson.command, result.text)
        gained = lesson.new or lesson.points > 0 or bool(lesson.taken)
        scene.set("stale", 0 if gained else scene.get("stale", 0) + 1)
        scene.set("same", scene.get("same", 0) + 1 if shape == scene.get("shape") else 1)
        scene.set("shape", shape)
        thing = reading.noun(named[0] if named else lesson.command.partition(" ")[2])
        step = Step(lesson.room, lesson.command, shape, thing)
        busy = gained or bool(scene.get("fight"))
        lesson.rut = scene.ruts.follow(step, result.place, got_somewhere=busy)


def _is_deed(lesson: Lesson) -> bool:
    command = lesson.command
    if lesson.moved or (command.startswith(_UNDOING) and not lesson.points):
        return False
    return reading.kind_of(command) not in _NO_DEEDS or command.startswith(("climb", "enter"))
