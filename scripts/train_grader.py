"""Rebuild the bundled graders, for the bundled network as it is.

    python scripts/train_grader.py LIBRISPEECH LEARNERS BRITISH

Each is a manifest of recordings with their speaker and text, as for train_english.py. That of the learners
also has the columns phones and scores.
"""

import sys
import warnings
from dataclasses import replace

import voxgraph
from voxgraph import Corpus, Doubt, Recording
from voxgraph.formats.corpora.opening import open_recordings
from voxgraph_nodes.acoustic.alignment import align
from voxgraph_nodes.acoustic.bundled import DATA

OPTIONS = {"graded.steps": 1300}
SPEEDS = (0.9, 1.1)


def by_speaker(manifest: str, most: int) -> list[Corpus[Recording]]:
    """The first recordings of each speaker, with the speakers in order of name."""
    corpus = open_recordings(manifest, Recording, {})
    speakers = corpus.column("speaker")
    rows = ([row for row, own in enumerate(speakers) if own == name] for name in sorted(set(speakers)))
    return [corpus.take(own[:most]) for own in rows]


def as_other_voices(recordings: list[Recording]) -> list[Recording]:
    """Played slower and faster in turn, so that the network is less sure of the speakers that it knows."""
    return [replace(one, rate=round(one.rate * SPEEDS[n % 2])) for n, one in enumerate(recordings)]


def with_own_phones(audio: Recording) -> Recording:
    """So that it is heard against American phones, whatever the accent of the natives around it."""
    return replace(audio, columns={"phones": " ".join(align(audio).phones.labels)})


def main(librispeech: str, learners: str, british: str) -> None:
    warnings.simplefilter("ignore", Doubt)  # about the mixed sample rates, which are meant
    # Every fifth learner is kept for measuring the graders.
    rated = [one for n, own in enumerate(by_speaker(learners, 10)) if n % 5 for one in own]
    # The network has not heard every eighth American, nor any Briton but the last.
    americans, britons = by_speaker(librispeech, 35), by_speaker(british, 500)
    heard = [one for n, own in enumerate(americans) if n % 8 for one in own.take(range(min(len(own), 5)))]
    men = [one for own in britons[:-1] for one in own]
    natives = {
        "american": [*(one for own in americans[::8] for one in own), *as_other_voices(heard)],
        "british": [*men, *as_other_voices([*men, *britons[-1]])],
    }
    # Three Britons alone would teach a grader to take every other voice for a learner's.
    natives["british"] += map(with_own_phones, natives["american"][::3])
    audio = Corpus.of([*rated, *as_other_voices(rated), *as_other_voices(rated[::-1])])
    for accent, speech in natives.items():
        given = {
            "audio": audio,
            "natives": Corpus.of(speech),
            "accent": accent,
            "model": DATA / "network.npz",
        }
        model = voxgraph.run("train-grader", given | OPTIONS)["model"]
        voxgraph.save(model.grader, DATA / f"{accent}-grader.npz")


if __name__ == "__main__":
    main(*sys.argv[1:])
