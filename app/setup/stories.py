"""The Zork trilogy under its MIT licence, from the historicalsource repositories."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from kibitz.app.setup.download import RemoteFile, download
from kibitz.app.setup.steps import reporting
from kibitz.core.errors import BadInput
from kibitz.screens.offer import Offer

SITE = "https://raw.githubusercontent.com"


@dataclass(frozen=True)
class Release:
    title: str
    release: int
    size: int
    commit: str
    sha256: str


ZORKS = {
    "zork1": Release(
        "Zork I",
        119,
        86838,
        "97b7b3d68c075dd9af7da499c3e9690ada3471fd",
        "37084966477dff679282de42974b2077156b1bd68fad92a65d4ea94d8eb64d79",
    ),
    "zork2": Release(
        "Zork II",
        63,
        92524,
        "3da9661098809788a99cef00f00c865c6c204f96",
        "3ae7d5558943e9721f3e4b273c8a7faec1a03a604e1ae4ee1cde472c21cb24ac",
    ),
    "zork3": Release(
        "Zork III",
        25,
        87984,
        "3ec9ed412b5f3cafe65d83c727d07db1fe4a86a8",
        "b637a242865d059890184164ce8dec28554cc80901dcbf26c740b2d1ed0d4eb8",
    ),
}


def offer_story(name: str, downloads: Path, *, site: str = SITE) -> Offer:
    """Accepting it saves `downloads/<name>.z3`. Making the offer needs no network."""
    if name not in ZORKS:
        raise BadInput("No such download", f"Kibitz can get {', '.join(ZORKS)}, not {name!r}.")
    story = ZORKS[name]
    url = f"{site}/historicalsource/{name}/{story.commit}/COMPILED/{name}.z3"
    file = RemoteFile(f"{name}.z3", url, story.size, story.sha256)
    return Offer(
        f"{story.title} (release {story.release}, MIT licence)",
        f"{urlsplit(site).hostname}/historicalsource/{name}",
        story.size,
        reporting(lambda: download([file], downloads)),
    )
