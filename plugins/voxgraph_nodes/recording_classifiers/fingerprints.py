"""What is known of a recording without analysing it: which sound it is, and whether it can be judged."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from voxgraph import Audio, Corpus, flag, internal

SHORTEST_SECONDS = 0.1


@dataclass(frozen=True)
class Fingerprint:
    """`fault` says why the recording cannot be judged, and is empty if it can."""

    digest: str
    duration: float
    rate: int
    fault: str


_known: ContextVar[Mapping[int, Fingerprint]] = ContextVar("fingerprints")


def fingerprint(audio: Audio) -> Fingerprint:
    return Fingerprint(audible(audio).digest, audio.duration, audio.rate, fault_of(audio))


def fingerprints_of(corpus: Corpus[Audio]) -> list[Fingerprint]:
    known = _known.get({})
    if all(id(item.value) in known for item in corpus.items):
        return [known[id(item.value)] for item in corpus.items]
    return list(corpus.map(fingerprint))


@contextmanager
def remembering(corpus: Corpus[Audio], fingerprints: Sequence[Fingerprint]) -> Iterator[None]:
    """Meanwhile, `fingerprints_of` these very recordings does not read them again."""
    token = _known.set({id(item.value): found for item, found in zip(corpus.items, fingerprints)})
    try:
        yield
    finally:
        _known.reset(token)


def digests_of(examples: Corpus[Audio]) -> tuple[str, ...]:
    """A model's `trained_on`. Any recording that is silent or too short to learn from is flagged.

    >>> from voxgraph.testing import tone
    >>> digests_of(Corpus.of([tone(440)])) == (tone(440).digest,)
    True
    """
    return tuple(found.digest for found in fingerprints_of(examples))


@internal
def audible(audio: Audio) -> Audio:
    """Pass a recording on, flagged if it is silent or under 0.1 s."""
    if fault := fault_of(audio):
        flag(f"{fault}, so its measures mean nothing. Leave it out")
    return audio


def fault_of(audio: Audio) -> str:
    """Why a recording cannot be judged, or nothing if it can."""
    if audio.duration < SHORTEST_SECONDS:
        return f"the recording lasts {audio.duration:.3g} s, and at least {SHORTEST_SECONDS} s is needed"
    return "the recording is silent" if audio.samples.min() == audio.samples.max() else ""
