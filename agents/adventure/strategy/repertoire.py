"""What the scout tries: plain English and the customs of the genre, and nothing of one story."""

from kibitz.games.adventure.scout.grammar import Repertoire


def _listed(patterns: str) -> tuple[str, ...]:
    return tuple(pattern.strip() for pattern in patterns.split(","))


REPERTOIRE = Repertoire(
    ways=_listed(
        "north, south, east, west, up, down, northeast|ne, northwest|nw, southeast|se, "
        "southwest|sw, in, out"
    ),
    alone=_listed("wait, stand, exit, jump, listen, sleep, swim, search, pray"),
    answers=_listed("yes, no, 1, 2, 3"),
    lighting=_listed("turn on {a}, light {a}"),
    repeated=_listed("attack, dig"),
    learning=_listed("learn {a}|memorize {a}"),
    with_one=_listed(
        "take {a}, open {a}, read {a}, turn on {a}, light {a}, move {a}, push {a}, pull {a}, "
        "search {a}, look under {a}, enter {a}, climb {a}, wear {a}, turn {a}, attack {a}, "
        "talk to {a}, examine {a}, drop {a}"
    ),
    with_one_rarely=_listed(
        "look in {a}, look behind {a}, look through {a}, climb down {a}, climb up {a}, "
        "sit on {a}, stand on {a}, lie on {a}, get in {a}, get out of {a}, take off {a}, "
        "turn off {a}, knock on {a}, jump over {a}, go through {a}, dig in {a}, blow out {a}, "
        "say {a}"
    ),
    with_held=_listed("wave {a}, drop {a}, read {a}, throw {a}, play {a}, ring {a}, blow {a}"),
    with_two=_listed(
        "put {a} in {b}, put {a} on {b}, unlock {b} with {a}, attack {b} with {a}, "
        "give {a} to {b}, throw {a} at {b}, tie {a} to {b}, turn {b} with {a}, cut {b} with {a}, "
        "light {b} with {a}, dig {b} with {a}, show {a} to {b}, open {b} with {a}"
    ),
    with_two_rarely=_listed(
        "pour {a} on {b}, put {a} under {b}, wave {a} at {b}, point {a} at {b}, "
        "ask {b} about {a}, tell {b} about {a}, look up {a} in {b}, look at {b} through {a}"
    ),
    frames=_listed(
        "on {a}, in {a}, at {a}, to {a}, up {a}, down {a}, off {a}, under {a}, over {a}, "
        "through {a}, {b} with {a}, {a} on {b}, {a} in {b}, {a} to {b}, {a} at {b}, "
        "{a} against {b}, {a} through {b}, {a} over {b}, {b} from {a}"
    ),
)
