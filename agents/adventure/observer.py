"""Learning from a turn: the map, the things, what the command did, and the parser's wishes."""

from dataclasses import dataclass, field

from kibitz.agents.adventure import answers, belongings, patterns, reading
from kibitz.agents.adventure.affordances import is_lifeless, suits
from kibitz.agents.adventure.answers import ATTACKS, Verdict
from kibitz.agents.adventure.locating import Locator, View, view_of
from kibitz.agents.adventure.lore import pattern_of
from kibitz.agents.adventure.ruts import Rut, Step
from kibitz.agents.adventure.scene import Scene
from kibitz.agents.adventure.tries import HANDS
from kibitz.games.adventure.vocabulary import Vocabulary
from kibitz.games.protocol import Observation

MOST_THINGS = 20
LONGEST_FIGHT = 14
_FOR_GOOD = -1
"""Every bit set: no deed makes it worth another look."""
_NO_DEEDS = ("take", "drop", "wait", "move")
_UNDOING = ("close", "shut", "put", "insert", "lock", "extinguish")


@dataclass
class Lesson:
    """What one turn came to."""

    command: str
    room: str
    """Where the command was given."""
    verdict: Verdict = Verdict.NOTHING
    points: int = 0
    moved: bool = False
    new: bool = False
    """It found a room, a thing or a deed for the first time."""
    taken: list[str] = field(default_factory=list)
    used: list[str] = field(default_factory=list)
    """The held things that the command named."""
    rut: Rut | None = None


class Observer:
    def __init__(self, scene: Scene, vocabulary: Vocabulary) -> None:
        self._scene = scene
        self._atlas, self._lore = scene.atlas, scene.lore
        self._vocabulary = vocabulary
        self.locator = Locator(scene.state, scene.atlas)

    def learn(self, typed: str, result: Observation, guess: tuple[str, float] | None) -> Lesson:
        """`guess` is the menu's pattern for the command, and the odds that it gave it."""
        scene, lore = self._scene, self._lore
        if typed:
            lore.add("clock")
        if result.restarted or not scene.room:
            return self._begin(result)
        lesson = Lesson(self._in_full(reading.normal(typed)), scene.room)
        command, discoveries = lesson.command, lore.discoveries
        tries = scene.tries(scene.home_of(command))
        things, carried = list(scene.things), scene.carried
        found: list[str] = []
        lesson.used = belongings.named_in(command, carried)
        lesson.points = result.score - scene.score
        scene.set("score", result.score)
        scene.set("died", result.outcome == "death")
        if command in ("verbose", "brief", "superbrief"):
            scene.set("verbose", command == "verbose")
        if " " not in command and reading.kind_of(command) == "use":
            lore.put("said", command, "thing" if answers.wants_more(result.text) else "alone")
        if result.refused:
            lesson.verdict = Verdict.UNPARSED
        elif result.outcome in ("death", "defeat") or (
            result.done and not lesson.points and not result.outcome
        ):
            self._die(lesson, result)
        else:
            view = view_of(command, result)
            self._move(lesson, view, result)
            found = self._look(lesson, view, result)
            self._take_stock(lesson, result)
            if not lesson.moved:
                self._judge(lesson, result, found)
                if command in self._atlas.room(scene.room).get("exits", ()):
                    self._atlas.note(scene.room, "gated", command)
            self._mind_the_light(lesson, view, result)
        if lesson.room != scene.room or scene.home_of(command) != HANDS:
            tries = scene.tries(lesson.room) if not lesson.used else tries
        self._mind_the_fight(lesson, result)
        if command and not self._is_asked(command, result):
            self._weigh(
                lesson, tries.of(command) is None, guess, pattern_of(command, things, carried)
            )
            tries.record(command, lesson.verdict, lore.discoveries)
            if scene.get("fight"):
                tries.refresh()
            elif lesson.verdict is Verdict.WORKED and self._is_deed(lesson, result):
                if tries.do(command):
                    lore.discover()
                self._hint_at_exits(lesson, result)
                for thing in found:
                    if command in scene.tries().deeds:
                        self._atlas.put(scene.room, "revealed_by", thing, command)
        lesson.new = lore.discoveries > discoveries
        self._watch_for_ruts(lesson, result, belongings.named_in(command, things + carried))
        return lesson

    def _begin(self, result: Observation) -> Lesson:
        scene = self._scene
        scene.begin_again()
        scene.set("score", result.score)
        scene.set("born", self._lore.clock)
        lesson, view = Lesson("", "", Verdict.WORKED), view_of("", result)
        self._move(lesson, view, result)
        self._lore.set("start", scene.room)
        self._look(lesson, view, result)
        self._take_stock(lesson, result)
        scene.set("unsure", "inventory" not in result.state)
        scene.set("dark", view.dark)
        self._is_asked("", result)
        return Lesson("", scene.room, Verdict.WORKED)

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
            self._notice({each: False for each in choices if not scene.holds(each)}, apart=True)
            scene.tries(scene.home_of(command)).record(command, Verdict.NOTHING, 0)
        return bool(choices)

    def _die(self, lesson: Lesson, result: Observation) -> None:
        scene, command = self._scene, lesson.command
        lesson.verdict = Verdict.KILLED
        if scene.dark or answers.DARK.search(result.text):
            self._lore.add("deaths_in_the_dark")
        first, _, rest = result.text.partition("\n")
        # Hunger, say, and not the command: that was refused in the usual way.
        overdue = self._lore.has_heard(answers.shape(command, first)) and len(rest) > 60
        scene.set("overdue", overdue)
        if overdue:
            lesson.verdict = Verdict.NOTHING
        elif not scene.dark:
            self._atlas.note(lesson.room, "fatal", command)
            deaths = self._atlas.room(lesson.room).get("deaths", 0)
            self._atlas.set(lesson.room, "deaths", deaths + 1)
        if not result.done:  # The story has brought the player back to life, somewhere.
            view = view_of("", result)
            scene.set("room", self.locator.locate("", "", view, result.state.get("room")))
            self._count_visit(scene.room)
            self.locator.describe(scene.room, "", view)
            scene.set("carried", belongings.after([], "", result, self._vocabulary)[0])
            for key, value in (("revived", True), ("dark", False), ("came", None), ("lit", None)):
                scene.set(key, value)

    def _move(self, lesson: Lesson, view: View, result: Observation) -> None:
        scene, atlas, command = self._scene, self._atlas, lesson.command
        before, number, came = lesson.room, result.state.get("room"), scene.get("came")
        room = self.locator.locate(before, command, view, number)
        known = atlas.room(before).get("exits", {}).get(command)
        if known and known != room and came and not number and command in reading.OPPOSITE:
            stopped = room == before and not answers.WALL.search(answers.head(result.text))
            gated = command in atlas.room(before).get("gated", ()) or scene.dark or view.dark
            alike = room != before and atlas.room(room).get("name") == atlas.room(known).get("name")
            if not (stopped or gated or alike):
                lesson.room = self.locator.split(before, came)
                room = lesson.room if room == before else room
                before = lesson.room
        scene.set("room", room)
        self.locator.describe(room, command, view)
        if room == before:
            return
        self._count_visit(room)
        if came and (command in ("look", "l") or (scene.dark and lesson.used)):
            atlas.link(came[0], came[1], room)  # It was this room all along.
            return
        lesson.moved, lesson.verdict = True, Verdict.WORKED
        scene.set("lost", self.locator.guessed)
        if before and command:
            if known is None:
                atlas.put(before, "opened_by", command, scene.tries(before).done or None)
                if scene.tries(before).of(command):
                    atlas.note(before, "gated", command)
            atlas.link(before, command, room)
            scene.set("came", [before, command, known is None])

    def _count_visit(self, room: str) -> None:
        visits = self._atlas.room(room).get("visits", 0)
        self._atlas.set(room, "visits", visits + 1)
        if not visits:
            self._lore.discover()

    def _look(self, lesson: Lesson, view: View, result: Observation) -> list[str]:
        """Returns the things that are new here."""
        scene, text = self._scene, result.text
        if answers.complaint(text) and not view.titled:
            return []
        for idea in answers.suggested(text, self._vocabulary):
            self._atlas.note(scene.room, "ideas", idea, keep=4)
        for idea in self._atlas.room(lesson.room).get("ideas", ()) if lesson.moved else ():
            if lesson.command in ("in", "enter") or lesson.command.startswith("enter "):
                self._atlas.note(scene.room, "ideas", idea, keep=4)
        if view.dark:
            return []
        if view.titled or lesson.moved:
            return self._notice(reading.things_in(view.body.lstrip("\n"), self._vocabulary))
        if listed := answers.itemised(text, self._vocabulary) if " all" in lesson.command else {}:
            real = (name for name, said in listed.items() if not answers.NOT_HERE.search(said))
            self._notice({name: False for name in real if not scene.holds(name)})
            return []
        kind = reading.kind_of(lesson.command)
        if lesson.command.startswith(("read", "inventory")) or lesson.command == "i":
            return []
        found = reading.things_in(answers.head(text) if kind == "move" else text, self._vocabulary)
        if kind == "move":
            return self._notice(found) if answers.SHUT.search(text) else []
        # Answers mention much in passing. Only what they list or reveal is likely to be here.
        sure = answers.sounds_done(text) or result.state.get("changed")
        if (
            sure and self._scene.home_of(lesson.command) == HANDS
        ):  # What comes out of a held thing belongs to no room.
            for thing in (thing for thing in found if not scene.holds(thing)):
                if thing not in scene.things and not reading.same_thing(thing, lesson.used[0]):
                    scene.put("left", thing, scene.room)
            return []
        about = kind == "look" and not answers.refuses(text) and not lesson.used
        return self._notice({k: v or bool(sure) for k, v in found.items() if v or sure or about})

    def _notice(self, found: dict[str, bool], *, apart: bool = False) -> list[str]:
        scene = self._scene
        known = self._atlas.room(scene.room).get("things", {})
        old = (*known, *scene.get("left", {}), *scene.carried)
        fresh = [
            thing
            for thing in found
            if thing not in old and (apart or not any(reading.same_thing(thing, o) for o in old))
        ]
        fresh.sort(key=lambda thing: not found[thing])
        fresh = fresh[: max(0, MOST_THINGS - len(known))]
        for thing in fresh:
            self._atlas.put(scene.room, "things", thing, found[thing])
        return fresh

    def _take_stock(self, lesson: Lesson, result: Observation) -> None:
        scene, command, before = self._scene, lesson.command, self._scene.carried
        carried, sure = belongings.after(before, command, result, self._vocabulary)
        head = answers.head(result.text)
        if answers.NOT_HELD.search(head) or answers.NOT_HERE.search(head):
            # The parser may not take the adjective by which the story lists a thing.
            for thing in (each for each in lesson.used[:1] if " " in each and each in command):
                if reading.noun(thing) in head or answers.NOT_HELD.search(head):
                    self._lore.note("plain_names", thing)
        plain = self._lore.get("plain_names", ())
        carried = list(dict.fromkeys(reading.noun(t) if t in plain else t for t in carried))
        was_unsure = scene.get("unsure")
        checked = command in ("inventory", "i") or "inventory" in result.state
        scene.set("unsure", not sure or (was_unsure and not checked))
        scene.set("carried", carried)
        lesson.taken = [t for t in carried if not any(reading.same_thing(t, b) for b in before)]
        for thing in before:
            if not scene.holds(thing):
                scene.put("left", thing, scene.room)
                scene.set("full", False)
        for thing in [each for each in scene.get("left", {}) if scene.holds(each)]:
            scene.put("left", thing, None)
        for room, mark in list(scene.get("marks", {}).items()):
            if scene.holds(mark):
                scene.put("marks", room, None)
        if command.startswith("drop ") and lesson.used and not scene.holds(lesson.used[0]):
            scene.put("shed", lesson.used[0], True)
            if scene.room not in scene.get("marks", {}):
                scene.put("marks", scene.room, reading.noun(lesson.used[0]))
        for alias in belongings.named_in(command, list(scene.things)) if lesson.taken else ():
            if reading.kind_of(command) == "take" and " from " not in command:
                scene.put("left", alias, "")  # It is held now, under another name.
        for thing in lesson.taken:
            if reading.noun(thing) not in self._lore.get("held", ()):
                self._lore.note("held", reading.noun(thing), keep=200)
                self._lore.discover()

    def _judge(self, lesson: Lesson, result: Observation, found: list[str]) -> None:
        scene, command, text = self._scene, lesson.command, result.text
        kind, head = reading.kind_of(command), answers.head(text)
        stock = self._lore.is_stock(answers.shape(command, text))
        listed = answers.itemised(text, self._vocabulary) if kind == "take" else {}
        for thing, said in listed.items():
            self._atlas.note(scene.room, "real", reading.noun(thing))
            if not answers.TAKEN.search(said) and not answers.HANDS_FULL.search(said):
                self._atlas.note(scene.room, "fixed", reading.noun(thing))
        if kind == "take" and answers.HANDS_FULL.search(text):
            scene.set("full", True)
            self._lore.set("hands_fill_up", True)
        if command.startswith("examine ") and len(head) > 50 and "nothing" not in head:
            self._merge_names(command, head)
        if lesson.points > 0 and kind != "take" and "inventory" not in result.state:
            scene.set("unsure", True)
        if not answers.complaint(text):
            for thing in belongings.named_in(command, list(scene.things)):
                self._atlas.note(scene.room, "real", reading.noun(thing))
        if lesson.points > 0 or (lesson.taken and command not in ("inventory", "i")):
            lesson.verdict = Verdict.WORKED
        elif not listed and (complaint := answers.complaint(text)):
            lesson.verdict = complaint
            self._heed(lesson, text)
        elif command in reading.OPPOSITE:
            self._meet_obstacle(lesson, head, stock)
        elif kind == "take":
            worked = answers.TAKEN.search(text) and "inventory" not in result.state
            full = answers.HANDS_FULL.search(text)
            lesson.verdict = (
                Verdict.WORKED if worked else Verdict.BLOCKED if full else lesson.verdict
            )
        elif self._changed(lesson, result, found, stock):
            lesson.verdict = Verdict.WORKED
        elif answers.SHUT.search(head):
            for thing in belongings.named_in(command, list(scene.things))[-1:]:
                self._atlas.note(scene.room, "obstacles", thing)

    def _merge_names(self, command: str, description: str) -> None:
        """Two names with one description are one thing, and the first name will do."""
        scene, shape = self._scene, str(answers.shape("", description))
        for thing in belongings.named_in(command, list(scene.things))[:1]:
            first = self._atlas.room(scene.room).get("looks", {}).get(shape, thing)
            self._atlas.put(scene.room, "looks", shape, first)
            if first != thing:
                self._atlas.put(scene.room, "absent", thing, _FOR_GOOD)

    def _changed(self, lesson: Lesson, result: Observation, found: list[str], stock: bool) -> bool:
        text, kind = result.text, reading.kind_of(lesson.command)
        if kind == "look":
            return any(self._scene.things.get(thing) for thing in found)
        if kind == "wait" or answers.wants_more(text) or answers.TAKEN_ASIDE.match(text):
            return False
        if lesson.command.startswith(ATTACKS):
            if answers.NOT_HELD.search(answers.head(text).partition("\n")[0]):
                return False
            if self._scene.get("fight"):
                return answers.shape(lesson.command, text) != self._scene.get("shape") or bool(
                    answers.BLOWS.search(text)
                )
            if answers.BLOWS.search(text) or answers.SLAIN.search(text):
                return True
        if "changed" in result.state:
            return bool(result.state["changed"]) and not (stock and answers.refuses(text))
        if kind == "drop" or self._scene.tries(lesson.room).has_worked(lesson.command):
            return not answers.refuses(text)
        eventful = not stock and len(answers.head(text)) > 90 and not answers.refuses(text)
        return answers.sounds_done(text) or eventful

    def _heed(self, lesson: Lesson, text: str) -> None:
        """Learn from a complaint of the parser's."""
        scene = self._scene
        if word := answers.unknown_word(text):
            self._lore.note("unknown_words", word)
        named = belongings.named_in(lesson.command, list(scene.things))
        if lesson.verdict is Verdict.ABSENT and named:
            thing = next((each for each in named if reading.noun(each) in text), named[0])
            if thing in scene.get("left", {}) or reading.noun(thing) in self._lore.get("held", ()):
                scene.put("left", thing, "")
            else:
                self._atlas.put(scene.room, "absent", thing, scene.tries().done)
                if " " in thing:  # The parser may know it without the adjective.
                    self._notice({reading.noun(thing): scene.things[thing]}, apart=True)

    def _meet_obstacle(self, lesson: Lesson, head: str, stock: bool) -> None:
        scene, atlas, way = self._scene, self._atlas, lesson.command
        room, words = atlas.room(scene.room), reading.words_of(head)
        named = belongings.named_in(" ".join([way, *words]), list(scene.things))
        named = [thing for thing in named if not suits(thing, "scenery")]
        shut = answers.SHUT.search(head)
        plain = answers.WALL.search(head) and not shut
        known = way in room.get("exits", ())
        blocked = shut or (not plain and bool(named or known or not stock))
        lesson.verdict = Verdict.BLOCKED if blocked else Verdict.WALL
        for thing in named if blocked else ():
            atlas.note(scene.room, "obstacles", thing)
            if shut and not scene.tries().spent.get(way):
                scene.tries().undo(f"open {thing}")
        if not answers.WALL.search(head) or "only" in words or "exits" in words:
            for other in reading.exits_in(head):
                if other != way:
                    atlas.note(scene.room, "hints", other)

    def _is_deed(self, lesson: Lesson, result: Observation) -> bool:
        command = lesson.command
        if lesson.moved or (command.startswith(_UNDOING) and not lesson.points):
            return False
        return reading.kind_of(command) not in _NO_DEEDS or command.startswith(("climb", "enter"))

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

    def _mind_the_light(self, lesson: Lesson, view: View, result: Observation) -> None:
        scene, was_dark = self._scene, self._scene.dark
        lighting = lesson.command.startswith(("light", "turn on", "switch on")) and lesson.used
        if view.dark or view.titled or lesson.moved:
            scene.set("dark", view.dark)
        elif lighting and not answers.refuses(result.text):
            scene.set("dark", False)
            scene.set("lost", was_dark)
        if view.dark:
            self._atlas.set(scene.room, "dark", True)
            if scene.get("lit") and not was_dark:
                scene.set("lit", None)
                scene.tries(HANDS).refresh()
        if was_dark and not scene.dark and not lesson.moved and lesson.used:
            self._lore.put("lights", reading.noun(lesson.used[0]), lesson.command)
            self._atlas.set(scene.room, "dark", True)
            lesson.verdict = Verdict.WORKED
        if (
            lighting
            and not scene.dark
            and (lesson.verdict is Verdict.WORKED or "already" in result.text)
        ):
            scene.set("lit", lesson.used[0])
        elif lighting and scene.dark and lesson.command.startswith("light"):
            scene.set("burnt_out", [*scene.get("burnt_out", ()), lesson.used[0]])
        if lesson.taken and scene.get("burnt_out"):  # It may be what the light needs.
            scene.set("burnt_out", None)
            scene.tries(HANDS).refresh()
        if scene.get("lit") and not scene.holds(scene.get("lit")):
            scene.set("lit", None)

    def _mind_the_fight(self, lesson: Lesson, result: Observation) -> None:
        scene, fight = self._scene, self._scene.get("fight")
        if lesson.command.startswith(ATTACKS):
            rounds = fight[1] + 1 if fight else 1
            goes_on = lesson.verdict is Verdict.WORKED and not answers.SLAIN.search(result.text)
            goes_on = goes_on and rounds < LONGEST_FIGHT and lesson.points <= 0
            scene.set("fight", [lesson.command, rounds] if goes_on else None)
            if not goes_on and lesson.verdict is Verdict.WORKED and rounds < LONGEST_FIGHT:
                for foe in belongings.named_in(lesson.command, list(scene.things))[:1]:
                    scene.put("left", foe, "")
        elif lesson.moved or lesson.verdict is Verdict.KILLED:
            scene.set("fight", None)
        lines = result.text.split("\n")[not lesson.moved :] if not scene.get("fight") else []
        blows = " ".join(
            line for line in lines if answers.BLOWS.search(line) and "you" in line.lower()
        )
        foes = belongings.named_in(" ".join(["-", *reading.words_of(blows)]), list(scene.things))
        foes = [foe for foe in foes if suits(foe, "foe") or not (lesson.moved or is_lifeless(foe))]
        if foes:
            self._lore.set("has_foes", True)
        for need, words in answers.NEEDS.items():
            if words.search(result.text) and not lesson.command.startswith(need):
                scene.put("needs", need, True)
            elif lesson.command.startswith(need):
                scene.put("needs", need, None)
        scene.set("threat", foes[0] if foes and not answers.SLAIN.search(result.text) else None)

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
