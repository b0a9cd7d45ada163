"""The home screen's forms: a StarCraft match, another program, training and tuning."""

from collections.abc import Callable
from typing import Any

from kibitz.core.errors import BadInput
from kibitz.games.starcraft.maps import map_name
from kibitz.games.starcraft.rules import MatchRules
from kibitz.screens.dialogs.form import FormDialog, checkbox, text_field, whole_number
from kibitz.screens.services import GameChoice


def match_dialog(game: GameChoice, start: Callable[[dict[str, Any]], None]) -> FormDialog:
    def take(given: dict[str, str]) -> None:
        asked = {
            "level": whole_number(given["Level"]),
            "playbook": given["Playbook"] or "balanced",
            "brief": given["Brief"],
            "map": given.get("Map", ""),
            "opponent_race": given.get("Opponent", "").lower() or MatchRules.opponent_race,
            "arena": bool(given.get("Arena", True)),
            "realtime": bool(given["Real time"]),
        }
        start(asked)

    fields = [text_field("Level", str(MatchRules.level)), text_field("Playbook", "balanced")]
    fields.append(text_field("Brief", placeholder="hold two bases, go air, attack at 150 supply"))
    explanation = "The playbooks are balanced, rush and economy, or a file of yours. "
    if game.installed:
        maps = ", ".join(map(map_name, (game.maps or ())[:8])) or "none"
        explanation += f"Levels go from 1 to 10. Maps: {maps}."
        fields += [
            text_field("Map", placeholder="Simple64, or the first"),
            text_field("Opponent", placeholder="protoss, terran, zerg or random"),
            checkbox("Arena", "Play the practice arena instead"),
        ]
    else:
        explanation += (
            "StarCraft II was not found, so this is the practice arena, with levels 1 to 10."
        )
    fields.append(checkbox("Real time", "The match waits for no model and no pause"))
    return FormDialog("A StarCraft match", explanation, fields, take)


def outside_dialog(start: Callable[[dict[str, Any]], None]) -> FormDialog:
    fields = {
        "exec": text_field("Command", placeholder="advent"),
        "window": text_field("Or window", placeholder="its title"),
        "score": text_field("Score", placeholder=r"a pattern, such as: scored (\d+)"),
        "score_command": text_field("Ask for it", placeholder="a command that says the score"),
        "language": text_field("Language", placeholder="eng"),
    }

    def take(given: dict[str, str]) -> None:
        asked = {flag: given[label] for flag, (label, _) in fields.items() if given[label]}
        if len(asked.keys() & {"exec", "window"}) != 1:
            raise BadInput("Which game?", "Give a command or a window, and not both.")
        start(asked)

    explanation = "A line-based terminal game, or one that is open in an X11 window."
    return FormDialog("Another program", explanation, list(fields.values()), take)


def _flags(given: dict[str, str]) -> list[str]:
    return [f"--{label.lower()}={value}" for label, value in given.items() if value]


def training_dialog(save: str, run: Callable[[list[str]], None]) -> FormDialog:
    def take(given: dict[str, str]) -> None:
        saves = (name.strip() for name in given.pop("Saves").split(","))
        run(["train", *_flags(given), "--", *filter(None, saves)])

    fields = [
        text_field("Name", "my-model"),
        text_field("Saves", save, "names, with commas between"),
        text_field("Base", placeholder="HuggingFaceTB/SmolLM2-360M-Instruct"),
        text_field("Voice", placeholder="a character, to learn only its lines"),
    ]
    explanation = "It learns your turns, what scored, the scout's routes and skills."
    return FormDialog("Train a model", explanation, fields, take)


def tuning_dialog(model: str, run: Callable[[list[str]], None]) -> FormDialog:
    def take(given: dict[str, str]) -> None:
        playbook = given.pop("Playbook")
        run(["tune", *_flags(given), "--", playbook])

    fields = [
        text_field("Playbook", "rush", "a file, or a shipped one"),
        text_field("Model", model, "that proposes the edits"),
        text_field("Game", placeholder="by the playbook's kind"),
        text_field("Level", placeholder="for StarCraft; default 3"),
        text_field("Turns", placeholder="in each run; default 200, or a whole match"),
        text_field("Seeds", "5"),
        text_field("Rounds", "5"),
    ]
    explanation = "An edit is kept only if a trial judges it better. Your file stays as it is."
    return FormDialog("Tune a playbook", explanation, fields, take)
