"""What an adventurer writes in its diary."""

from kibitz.agents.adventure.answers import Verdict
from kibitz.agents.adventure.observing.lesson import Lesson
from kibitz.agents.adventure.scene import Scene
from kibitz.agents.memory.diary import Diary
from kibitz.games.protocol import Observation


def write_down(
    diary: Diary, scene: Scene, number: int, lesson: Lesson, result: Observation
) -> None:
    """Only what is new, scores, kills or stands in the way."""
    died = lesson.verdict is Verdict.KILLED
    importance = (
        0.9
        if died or lesson.points > 0
        else 0.6
        if lesson.verdict is Verdict.BLOCKED
        else 0.4 * lesson.new
    )
    if not importance or not lesson.command or not lesson.room:
        return
    place = scene.atlas.label(lesson.room)
    outcome = " I died." * died + f" ({lesson.points:+d} points)" * bool(lesson.points)
    facts = [("was_found_at", thing, place) for thing in lesson.taken]
    facts += [("is_deadly_at", lesson.command, place)] * died
    facts += [("scores_at", lesson.command, place)] * (lesson.points > 0)
    diary.notice(
        number, f'At {place}, "{lesson.command}":{outcome} {result.text}', importance, place, facts
    )
