"""What can kill: the dark, a foe, hunger and thirst. And what did."""

from kibitz.agents.adventure import answers, belongings, reading
from kibitz.agents.adventure.affordances import is_lifeless, suits
from kibitz.agents.adventure.answers import ATTACKS, Verdict
from kibitz.agents.adventure.observing.lesson import Lesson
from kibitz.agents.adventure.observing.locating import View
from kibitz.agents.adventure.scene import Scene
from kibitz.agents.adventure.tries import HANDS
from kibitz.games.protocol import Observation

LONGEST_FIGHT = 14


class Perils:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._atlas = scene.atlas
        self._lore = scene.lore

    def blame(self, lesson: Lesson, result: Observation) -> None:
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

    def mind_the_light(self, lesson: Lesson, view: View, result: Observation) -> None:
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

    def mind_the_fight(self, lesson: Lesson, result: Observation) -> None:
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
        self._mind_threats(lesson, result)

    def _mind_threats(self, lesson: Lesson, result: Observation) -> None:
        scene = self._scene
        lines = result.text.split("\n")[not lesson.moved :] if not scene.get("fight") else []
        blows = " ".join(
            line for line in lines if answers.BLOWS.search(line) and "you" in line.lower()
        )
        foes = belongings.named_in(" ".join(["-", *reading.words_of(blows)]), list(scene.things))
        foes = [foe for foe in foes if suits(foe, "foe") or not (lesson.moved or is_lifeless(foe))]
        if foes:
            self._lore.set("has_foes", True)
        scene.set("threat", foes[0] if foes and not answers.SLAIN.search(result.text) else None)

    def mind_needs(self, lesson: Lesson, result: Observation) -> None:
        scene = self._scene
        for need, words in answers.NEEDS.items():
            if words.search(result.text) and not lesson.command.startswith(need):
                scene.put("needs", need, True)
            elif lesson.command.startswith(need):
                scene.put("needs", need, None)
