from argparse import Namespace

from kibitz.agents.runner.rewinding import Keep, rewind
from kibitz.app.settings import Settings
from kibitz.app.terminal import print_json, say
from kibitz.saves.memory.working_copy import SaveMemory
from kibitz.saves.save import Save, find_save


def run(arguments: Namespace, settings: Settings) -> None:
    with Save.write(find_save(settings.saves, arguments.save)) as save:
        branches = save.timeline.branches
        current = branches.current()
        notebook = SaveMemory(save.store, save.memory_path, current.memory, None)
        keep = Keep(arguments.keep_learned, arguments.keep_options)
        with save.store.transaction():
            # An edit that is still only in the file belongs to the branch being left, too.
            problems = notebook.take_outside_edits()
            notebook.commit(current.head)
            save.timeline.hold(current, save.timeline.pending(current), notebook.version.id)
            source = branches.named(arguments.branch)
            branch = rewind(save, notebook, source, arguments.at, arguments.name, keep)
        notebook.publish(save.name)
    for problem in problems:
        say(str(problem))
    if arguments.json:
        print_json({"save": save.name, "branch": branch.name, "fork": branch.fork})
    say(
        f"Branch {branch.name} starts after turn {branch.fork}, and {source.name} is kept. "
        f"Go on with: kibitz resume {arguments.save}"
    )
