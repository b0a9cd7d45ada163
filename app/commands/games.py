from argparse import Namespace

from kibitz.app.launching import Launcher
from kibitz.app.matches import maps_of
from kibitz.app.settings import Settings
from kibitz.app.setup.stories import offer_story
from kibitz.app.terminal import agreeing, print_table, say
from kibitz.games.starcraft.maps import map_name
from kibitz.screens.services import OUTSIDE


def run(arguments: Namespace, settings: Settings) -> None:
    if arguments.verb == "get":
        name = arguments.name.lower()
        agreeing(arguments.yes)(offer_story(name, settings.downloads))
        say(f"Saved in {settings.downloads}. Play it with: kibitz play {name}")
    elif arguments.verb == "maps":
        paths = maps_of(arguments.sc2_url, settings.sc2path)
        print_table(("NAME", "FILE"), ((map_name(path), path) for path in paths))
    else:
        games = [game for game in Launcher(settings).games() if game.name != OUTSIDE]
        rows = (
            (g.name, g.title, f"kibitz games get {g.name}" if g.downloadable else g.detail)
            for g in games
        )
        print_table(("NAME", "TITLE", "RELEASE"), rows)
