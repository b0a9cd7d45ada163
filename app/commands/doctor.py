from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing

from kibitz.app.doctor.checks import Finding, examine
from kibitz.app.flags import flags_given
from kibitz.app.matches import FLAGS
from kibitz.app.models import Models
from kibitz.app.settings import Settings
from kibitz.app.terminal import print_json
from kibitz.core.plaintext import plain


def _findings(arguments: Namespace, settings: Settings, models: Models) -> Iterator[Finding]:
    if (asked := flags_given(arguments, FLAGS)) or arguments.starcraft:
        from kibitz.app.doctor.starcraft import check_match

        return check_match(asked, settings.sc2path)
    return examine(settings, models, arguments.model)


def run_doctor(arguments: Namespace, settings: Settings) -> int:
    failed = False
    with closing(Models(settings)) as models:
        for finding in _findings(arguments, settings, models):
            failed |= finding.status == "fail"
            if arguments.json:
                print_json(vars(finding))
                continue
            print(plain(f"{finding.status:<5} {finding.topic:<10} {finding.detail}"), flush=True)
            if finding.fix:
                print(plain(f"{'':<16} {finding.fix}"), flush=True)
    return int(failed)
