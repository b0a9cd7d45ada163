"""A playbook with a planted flaw, and a save in which it has played."""

PACER = """\
name: Pacer
game: adventure
start: explore
states:
  explore:
    do: Explore.
tree:
  selector:
    - {guard: place == "Causeway", action: type north}
    - {guard: place == "Slipway", action: type south}  # The flaw.
"""
CURE = "never go south"


def pacing(cli, folder, turns=12, *more):
    """Returns the playbook's file. The save is `s`."""
    (book := folder / "pacer.yaml").write_text(PACER)
    play(cli, "--playbook", book, "--turns", turns, *more)
    return book


def play(cli, *words, save="s", model="none"):
    ran = cli("play", "--model", model, "--seed=1", "--json", "--save", save, *words)
    assert ran.status == 0, ran.err
    return ran


def typed(cli, folder, commands, *words, save="s"):
    (file := folder / "commands.txt").write_text("\n".join(commands))
    return play(cli, "--commands", file, *words, save=save)
