from argparse import Namespace
from contextlib import closing
from dataclasses import replace

from kibitz.app.flags import flags_given
from kibitz.app.launching import Launcher
from kibitz.app.matches import FLAGS, is_match, match_spec
from kibitz.app.playing import is_headless, play_flags, play_new
from kibitz.app.programs import outside_spec
from kibitz.app.settings import Settings
from kibitz.app.villages import NAME, is_village, village_spec
from kibitz.core.errors import BadInput
from kibitz.games.adventure.library import DOWNLOADABLE
from kibitz.games.plugins import has_game


def run(arguments: Namespace, settings: Settings) -> None:
    match = flags_given(arguments, FLAGS)
    wanted = replace(play_flags(arguments), match=match)
    game = arguments.game or ("starcraft" if match.keys() & {"arena", "sc2_url"} else "")
    if arguments.world is not None:
        game, wanted = game or NAME, replace(wanted, world=arguments.world)
        if game.lower() != NAME:
            raise BadInput("That flag is for the village", "Try: kibitz play village --world …")
    if match and not is_match(game):
        flag = next(iter(match)).replace("_", "-")
        raise BadInput("That flag is for StarCraft", f"Try: kibitz play starcraft --{flag} …")
    with closing(Launcher(settings)) as launcher:
        # A wrong name is told at once, with no screen flashing by. A missing Zork is offered
        # where somebody can say yes.
        can_agree = not is_headless(arguments) or arguments.yes
        if wanted.outside:
            outside_spec(wanted.outside, 0)
            if game:
                raise BadInput("Two games", f"Give {game}, or --exec or --window, and not both.")
        elif is_match(game):
            match_spec(game, match, settings.sc2path, 0)
        elif is_village(game):
            village_spec(wanted.world or game, 0)
        elif game and not has_game(game) and not (game in DOWNLOADABLE and can_agree):
            launcher.story(game)
        play_new(arguments, launcher, game, wanted)
