from argparse import Namespace
from contextlib import closing

from kibitz.app.doctor import examine
from kibitz.app.models import Models
from kibitz.app.settings import Settings
from kibitz.app.terminal import print_json
from kibitz.saves.plaintext import plain


def run(arguments: Namespace, settings: Settings) -> int:
    failed = False
    with closing(Models(settings)) as models:
        for finding in examine(
            settings.home,
            settings.stories,
            models.ollama,
            arguments.model,
            settings.options.context,
            patience=settings.patience,
        ):
            failed |= finding.status == "fail"
            if arguments.json:
                print_json(vars(finding))
                continue
            print(plain(f"{finding.status:<5} {finding.topic:<10} {finding.detail}"), flush=True)
            if finding.fix:
                print(plain(f"{'':<16} {finding.fix}"), flush=True)
    return int(failed)
