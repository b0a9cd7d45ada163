"""What a villager can see and knows of itself, in words."""

from kibitz.games.village.parsing import USAGE
from kibitz.games.village.state import OFFERED, VillageState
from kibitz.games.village.world import World, time_in_words

HELP = "Anything that is no command is said aloud. The commands: " + "; ".join(USAGE.values()) + "."


def _describe_person(world: World, state: VillageState, who: str) -> str:
    stock = [item for item in world.characters[who].sells if state.people[who].has.get(item)]
    on_offer = ", ".join(f"{world.names[item]} for {world.items[item].price}" for item in stock)
    more = "; asleep" if state.people[who].asleep else f"; sells {on_offer}" * bool(on_offer)
    return f"{world.names[who]} ({world.characters[who].role}{more})"


def surroundings(world: World, state: VillageState, who: str) -> str:
    here = state.people[who].place
    place, ways = world.places[here], [world.names[each] for each in world.neighbours(here)]
    present = [key for key, person in state.people.items() if person.place == here]
    others = [_describe_person(world, state, key) for key in present if key != who]
    lines = [
        f"{time_in_words(state.clock)}, at {place.name}. {place.about}",
        f"Here: {', '.join(others)}." if others else "Nobody else is here.",
        f"Lying here: {world.listed(state.lying[here])}." * any(state.lying[here].values()),
        f"Ways lead to: {', '.join(ways) or 'nowhere'}.",
    ]
    return "\n".join(filter(None, lines))


def belongings(world: World, state: VillageState, who: str) -> str:
    return f"You have: {world.listed(state.people[who].has)}."


def quest_lines(world: World, state: VillageState, who: str) -> list[str]:
    """Those that it has given or been offered."""
    lines = []
    for key, progress in state.quests.items():
        giver, quest = world.quests[key]
        if who in (giver, progress.who):
            wants, pays = world.listed(quest.wants), world.listed(quest.pays)
            by = "to" if progress.status == OFFERED else "by"
            status = f"{progress.status} {by} {world.names[progress.who]}"
            lines.append(f"{key}: {wants} for {world.names[giver]}, who pays {pays} ({status})")
    return lines
