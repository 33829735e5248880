"""Rebuild the bundled rule for boundaries. It needs Festival, with the voices kal and ked.

    python scripts/train_boundaries.py LIBRISPEECH

We know of no English with phoneticians' boundaries that a free model may learn from, so there are two
stand-ins. Real speech has the boundaries of both bundled networks and the written rules, whose random errors
a network cannot learn. In Festival's speech they are known, since each diphone has its boundary marked.
"""

import logging
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from deep_network import affine, layer
from torch import Tensor
from torch.nn.functional import cross_entropy

import voxgraph
from voxgraph import Array, Audio, Recording, Segments
from voxgraph.formats.corpora.opening import open_recordings
from voxgraph_nodes.acoustic.bundled import DATA, english_model
from voxgraph_nodes.acoustic.inventory import SILENCE
from voxgraph_nodes.acoustic.neural.augment import augmented
from voxgraph_nodes.acoustic.neural.descent import schedule
from voxgraph_nodes.acoustic.neural.network import Network
from voxgraph_nodes.acoustic.neural.scorer import levelled
from voxgraph_nodes.acoustic.text.utterances import look_up_words
from voxgraph_nodes.acoustic.timing.boundaries import STEP_SECONDS, fine_bands
from voxgraph_nodes.acoustic.timing.learnt_boundaries import SOUND_KINDS, boundary_kinds
from voxgraph_nodes.acoustic.timing.paths import search_paths
from voxgraph_nodes.acoustic.timing.refining import refine_boundaries
from voxgraph_nodes.acoustic.timing.scoring import score_states

VOICES = ("kal", "ked")
SENTENCES_PER_VOICE, WORDS_PER_SENTENCE = 300, 18
RATES = (14400, 16000, 17600, 19200, 20000)  # at which the two men are played, to sound like women too
SYNTHETIC_SHARE = 0.35  # of the rule, between two phones. Festival's pauses do not begin where its sound ends

OFFSETS = ((-2, -1, 0, 1, 2), (-2, 0, 2), (-4, 0, 4), (-8, 0, 8), (0,))
WIDTH, KINDS = 64, len(SOUND_KINDS)
STEPS, PEAK_RATE, WEIGHT_DECAY = 8000, 0.02, 0.05
RUN_STEPS, REAL_RUNS, SYNTHETIC_RUNS = 400, 9, 3  # of a batch
MARGIN_STEPS = 20  # at either end of a run, where no boundary is asked for
CANDIDATES = np.arange(-12, 13)  # the steps around a boundary from which the network picks it out
DISGUISE_CHANCE = 0.6


class Marked(NamedTuple):
    """A recording's `fine_bands`, and the step and kind of each of its boundaries."""

    logs: Array
    steps: Array
    kinds: Array


def marked(audio: Audio, phones: Segments) -> Marked:
    edges = np.unique([0, *phones.starts, *phones.ends, audio.duration])
    labels = np.array([*phones.labels, SILENCE])[phones.at((edges[:-1] + edges[1:]) / 2)]
    return Marked(fine_bands(audio), edges[1:-1] / STEP_SECONDS, boundary_kinds(labels.tolist()))


def aligned(audio: Recording) -> Marked:
    small = english_model("0.1.0")  # which has no learnt rule
    utterances = look_up_words(audio, model=small)
    (own,), (deep,) = (score_states(audio, utterances, model) for model in (small, english_model()))
    both = replace(own, states=replace(own.states, data=(own.states.data + deep.states.data) / 2))
    paths = search_paths(audio, utterances, [both], least_confidence=0, verbatim=True)
    return marked(audio, refine_boundaries(audio, paths, model=small).phones)


def synthesised(texts: Sequence[str], voice: str, random: np.random.Generator) -> Iterator[Marked]:
    script = [f"(voice_{voice}_diphone)"]
    for number, text in enumerate(random.choice(texts, SENTENCES_PER_VOICE)):
        words = " ".join(filter(str.isalpha, text.lower().split()[:WORDS_PER_SENTENCE]))
        script += [
            f"(Parameter.set 'Duration_Stretch {random.uniform(0.75, 1.15)})",
            f'(set! said (SynthText "{words}."))',
            f'(utt.save.wave said "{number}.wav" \'riff) (utt.save.segs said "{number}.lab")',
        ]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["festival", "--pipe"], input="\n".join(script), text=True, cwd=folder, check=True)
        for number in range(SENTENCES_PER_VOICE):
            said = voxgraph.load(Path(folder, f"{number}.wav"), Audio)
            hiss = random.normal(0, said.samples.std() * 10 ** random.uniform(-2.5, -1.5), len(said.samples))
            audio = Audio(said.samples + hiss.astype(np.float32), int(random.choice(RATES)))
            phones = voxgraph.load(Path(folder, f"{number}.lab"), Segments)
            scale = said.rate / audio.rate
            spans = [(start * scale, end * scale, label.upper()) for start, end, label in phones]
            yield marked(audio, Segments.of(spans[:-1], audio.duration))


def run_of(speech: Marked, random: np.random.Generator) -> Marked:
    """A random stretch, disguised and levelled."""
    start = random.integers(max(len(speech.logs) - RUN_STEPS, 1))
    logs = speech.logs[start : start + RUN_STEPS]
    inputs = levelled(augmented(logs, random) if random.random() < DISGUISE_CHANCE else logs)
    inside = abs(speech.steps - start - len(logs) / 2) < len(logs) / 2 - MARGIN_STEPS
    return Marked(inputs * random.uniform(0.8, 1.2), speech.steps[inside] - start, speech.kinds[inside])


class Rule(torch.nn.Module):
    """A `Network` with a last layer for each of the two sources.

    A class's weights are its own plus those of its two kinds of sound, so a rare pair borrows from others.
    """

    def __init__(self, bands: int) -> None:
        super().__init__()
        sizes = [bands, *[WIDTH] * (len(OFFSETS) - 2)]
        self.layers = torch.nn.ParameterList(
            layer(len(taps) * fed + 1, WIDTH) for taps, fed in zip(OFFSETS, sizes)
        )
        self.pairs, self.before, self.after = (layer(2 * n, WIDTH, 0.1) for n in (KINDS**2, KINDS, KINDS))

    def last(self) -> Tensor:
        """Sources by classes by inputs."""
        sides = self.before.view(2, KINDS, 1, WIDTH) + self.after.view(2, 1, KINDS, WIDTH)
        return self.pairs.view(2, -1, WIDTH) + sides.view(2, -1, WIDTH)

    def hidden(self, rows: Tensor) -> Tensor:
        for number, (taps, weights) in enumerate(zip(OFFSETS, self.layers)):
            made = affine(torch.cat([rows.roll(-tap, 0) for tap in taps], dim=1), weights).relu()
            rows = rows + made if number else made
        return rows

    def network(self) -> Network:
        real, synthetic = self.last().detach().numpy()
        spoken = np.array(SOUND_KINDS) != "pause"
        shares = SYNTHETIC_SHARE * np.outer(spoken, spoken).reshape(-1, 1)
        last = np.pad((real + shares * (synthetic - real)).T, ((0, 1), (0, 0)))
        return Network(OFFSETS, (*(weights.detach().numpy() for weights in self.layers), last)).compact()


def trained(real: Sequence[Marked], synthetic: Sequence[Marked]) -> Rule:
    random, sources = np.random.default_rng(0), [0] * REAL_RUNS + [1] * SYNTHETIC_RUNS
    torch.manual_seed(0)
    rule = Rule(real[0].logs.shape[1])
    optimiser = torch.optim.Muon(rule.parameters(), weight_decay=WEIGHT_DECAY, ns_steps=4)
    for rate in schedule(STEPS, PEAK_RATE).tolist():
        pools = [(real, synthetic)[source] for source in sources]
        runs = [run_of(pool[random.integers(len(pool))], random) for pool in pools]
        inputs, steps, kinds = map(np.concatenate, zip(*runs))
        counts = [len(run.steps) for run in runs]
        steps += np.cumsum([0, *(len(run.logs) for run in runs[:-1])]).repeat(counts)
        rows = np.rint(steps).astype(int)[:, None] + CANDIDATES
        targets = torch.from_numpy(-0.5 * (rows - steps[:, None]) ** 2).softmax(dim=1).float()
        heard = rule.hidden(torch.from_numpy(inputs).bfloat16())[rows].float()
        fits = (heard * rule.last()[np.repeat(sources, counts), kinds][:, None]).sum(dim=2)
        cross_entropy(fits, targets).backward()
        optimiser.param_groups[0]["lr"] = rate
        optimiser.step()
        optimiser.zero_grad()
    return rule


def main(librispeech: str) -> None:
    corpus, random = open_recordings(librispeech, Recording, {}), np.random.default_rng(0)
    synthetic = [one for voice in VOICES for one in synthesised(corpus.column("text"), voice, random)]
    real = list(corpus.take(range(0, len(corpus), 3)).map(aligned))
    logging.info("boundaries from %d real and %d synthetic recordings", len(real), len(synthetic))
    voxgraph.save(trained(real, synthetic).network(), DATA / "boundaries.npz")


if __name__ == "__main__":
    main(*sys.argv[1:])
