"""The form in which jobs, reports and lessons cross between the scout and its workers."""

from typing import Any, TypeVar

from msgspec import Raw, msgpack

from kibitz.games.adventure.scout import jobs

T = TypeVar("T")
_JOBS = {
    kind.__name__: kind
    for kind in (jobs.Explore, jobs.Suggest, jobs.Splice, jobs.Revise, jobs.Replay, jobs.Try)
}
_DECODERS: dict[Any, msgpack.Decoder[Any]] = {}

seal = msgpack.Encoder().encode


def unseal(sealed: bytes | Raw, kind: type[T]) -> T:
    if kind not in _DECODERS:
        _DECODERS[kind] = msgpack.Decoder(kind)
    message: T = _DECODERS[kind].decode(sealed)
    return message


def seal_order(summary: bytes, lessons: list[bytes], job: jobs.Job) -> bytes:
    """A job, after what its worker must learn first."""
    return seal((summary, lessons, type(job).__name__, job))


def unseal_order(sealed: bytes) -> tuple[bytes, list[bytes], jobs.Job]:
    summary, lessons, name, job = unseal(sealed, tuple[bytes, list[bytes], str, Raw])
    return summary, lessons, unseal(job, _JOBS[name])
