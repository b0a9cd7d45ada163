"""`kibitz games` and `kibitz models`."""

from argparse import Namespace
from contextlib import closing

from kibitz.app.models import Models
from kibitz.app.settings import Settings
from kibitz.app.setup.sources import FALLBACK_REPO, RECOMMENDED
from kibitz.app.terminal import agreeing, print_table, say
from kibitz.screens.offer import size_in_words
from kibitz.screens.services import OUTSIDE


def run_games(arguments: Namespace, settings: Settings) -> None:
    from kibitz.app.launching import Launcher
    from kibitz.app.matches import maps_of
    from kibitz.app.setup.stories import offer_story
    from kibitz.games.starcraft.maps import map_name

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


def run_models(arguments: Namespace, settings: Settings) -> None:
    agree = agreeing(arguments.yes)
    with closing(Models(settings)) as models:
        if models.served and arguments.verb in (None, "list"):
            print_table(("NAME",), ((name,) for name in models.served.names()))
            return
        installed = models.start(agree).models()
        if arguments.verb == "pull":
            name = models.pull(arguments.name or RECOMMENDED, agree, [m.name for m in installed])
        elif arguments.verb == "import":
            name = models.import_(arguments.repo or FALLBACK_REPO, agree)
        elif installed:
            rows = ((m.name, m.parameters, size_in_words(m.size)) for m in installed)
            print_table(("NAME", "PARAMETERS", "SIZE"), rows)
            return
        else:
            say(f"No models yet. `kibitz models pull` gets {RECOMMENDED}.")
            return
    say(f"Ready. Play with: kibitz play --model {name}" + " --server none" * bool(settings.server))
