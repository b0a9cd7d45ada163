"""Setting up a StarCraft match."""

from collections.abc import Callable
from typing import Any

from kibitz.games.starcraft.maps import map_name
from kibitz.games.starcraft.rules import MatchRules
from kibitz.screens.dialogs.form import FormDialog, Line, Tick, whole_number
from kibitz.screens.services import GameChoice


def match_dialog(game: GameChoice, start: Callable[[dict[str, Any]], None]) -> FormDialog:
    def take(given: dict[str, str]) -> None:
        start(
            {
                "level": whole_number(given["Level"]),
                "playbook": given["Playbook"] or "balanced",
                "map": given.get("Map", ""),
                "opponent_race": given.get("Opponent", "").lower() or MatchRules.opponent_race,
                "arena": bool(given.get("Arena", True)),
                "realtime": bool(given["Real time"]),
            }
        )

    fields: list[Line | Tick] = [Line("Level", str(MatchRules.level)), Line("Playbook", "balanced")]
    explanation = "The playbooks are balanced, rush and economy, or a file of yours. "
    if game.installed:
        maps = ", ".join(map(map_name, (game.maps or ())[:8])) or "none"
        explanation += f"Levels go from 1 to 10. Maps: {maps}."
        fields += [
            Line("Map", placeholder="Simple64, or the first"),
            Line("Opponent", placeholder="protoss, terran, zerg or random"),
            Tick("Arena", "Play the practice arena instead"),
        ]
    else:
        explanation += (
            "StarCraft II was not found, so this is the practice arena, with levels 1 to 7."
        )
    fields.append(Tick("Real time", "The match waits for no model and no pause"))
    return FormDialog("A StarCraft match", explanation, fields, take)
