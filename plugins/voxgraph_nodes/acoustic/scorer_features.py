"""From a scorer's own labels, scale and frame rate to the log probability of each phone every 10 ms."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from voxgraph import Array, Audio, Frames, Scorer, Scores, ms
from voxgraph_nodes.acoustic.inventory import SILENCE
from voxgraph_nodes.acoustic.neural.network import exponentials, log_softmax
from voxgraph_nodes.phones import ARPABET, TIMIT_VARIANTS, is_pause, is_vowel, letter_count, unstressed
from voxgraph_nodes.signal.energy import energy
from voxgraph_nodes.signal.framing import framing
from voxgraph_nodes.signal.resampling import resample

# IPA's stress marks, and the suffix that names a state (`AA_1`) or, in Kaldi, a place in the word (`AA_B`).
MARKS = re.compile(r"[ˈˌ]|(?<=.)_[BEIS\d]$")
NOT_A_PHONE = re.compile(r"[<\[(+].+[>\])+]|[-_|*.]*|.*[A-Za-z]{4}.*")  # `<unk>`, `|`, `noise`
SMALLEST_PROBABILITY = 1e-4  # no phone is ruled out, however sure the scorer is
SMALLEST_SHARE = 0.01  # of the votes: a phone with none is not much less likely than a phone with one
RIVAL_RANK = 5
RIVAL_LEAD = 4.0
# A frame is a pause if its level lies this share of the way from the quietest frames to the loudest, or less.
PAUSE_SHARE = 0.3
PAUSE_DEPTHS_DB = (15, 40)  # but that line is kept within these distances of the loudest frames
SILENT_DB = -90
PAUSE_SOFTNESS_DB = 2
NEARBY = np.exp(-np.abs(np.arange(-15, 16, dtype=np.float32)) / 4)  # the weights of frames 10 ms apart
BLANK = "<eps>"  # A pause in an alignment, but among a scorer's labels it is CTC's blank.


@dataclass(frozen=True, eq=False)
class ScorerFeatures:
    """A front end whose columns are a scorer's phones, and then silence."""

    scorer: Scorer

    @cached_property
    def phones(self) -> dict[str, str]:
        """The phone, or silence, that each of the scorer's labels stands for. Other labels are left out."""
        return phones_of(self.scorer.labels)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return (*sorted(set(self.phones.values()) - {SILENCE}), SILENCE)

    def __call__(self, audio: Audio) -> Frames:
        levels = energy(framing(resample(audio), width=ms(20), hop=ms(10), preset="kaldi"), unit="db")
        data = np.empty((0, len(self.labels)), np.float32)
        if len(levels):
            data = np.log(self.heard(audio, levels) + SMALLEST_PROBABILITY, dtype=np.float32)
        return Frames(data, levels.clock, self.labels)

    def heard(self, audio: Audio, levels: Frames) -> Array:
        """Each label's probability at the times of `levels`. Where the scorer is mute, the level decides."""
        scores = self.scorer.checked_score(audio)
        scored = np.flatnonzero(np.isfinite(scores.data.max(axis=1)))
        if not len(scored):
            raise ValueError("the model scored no frame. Is the recording too short for it?")
        scores = scores.take(scored[np.argsort(scores.numbers[scored])])
        owners = np.array([self.phones.get(label, "") for label in scores.columns])
        merging = (owners[:, None] == self.labels).astype(np.float32)
        heard = at_times(probabilities(scores.data) @ merging, scores, levels.times)

        has_pause = SILENCE in self.phones.values()
        phones = heard if has_pause else heard[:, :-1]
        # What is left belongs to frames with no score, or to labels such as a CTC blank. It goes to the
        # phones nearby, or to a pause.
        unexplained = (1 - heard.sum(axis=1, keepdims=True)).clip(0)
        guess = phones + unexplained * nearby(phones) + SMALLEST_PROBABILITY / len(self.labels)
        guess /= guess.sum(axis=1, keepdims=True)
        pause = pause_chances(levels.data)
        by_level = np.hstack([guess[:, : len(self.labels) - 1] * (1 - pause), pause])
        return heard + unexplained * by_level if has_pause else by_level


def phones_of(labels: tuple[str, ...]) -> dict[str, str]:
    """Labels that differ only in stress, or are TIMIT's variants of one phone, get one name."""
    names = {label: unstressed(MARKS.sub("", str(label))) for label in labels}
    # Few other alphabets have ARPAbet's vowels, while `en` and `q` are phones in many.
    if len(ARPABET.intersection(name.upper() for name in names.values())) > len(ARPABET) / 3:
        spellings = {name.upper(): name for name in names.values()}
        for label, name in names.items():
            usual = TIMIT_VARIANTS.get(name.upper(), name.upper())
            names[label] = spellings.get(usual, usual.lower() if name.islower() else usual)
    pauses = {label: SILENCE for label, name in names.items() if is_pause(name) and name != BLANK}
    others = {label: name for label, name in names.items() if label not in pauses}
    phones = {label: name for label, name in others.items() if not NOT_A_PHONE.fullmatch(name)}
    likely = [name for name in phones.values() if looks_like_a_phone(name)]
    if len(set(likely)) < 2 or len(likely) <= len(others) / 2:
        raise ValueError(
            f"the model's labels are not phones: {', '.join(map(str, labels[:6])) or 'it has none'}. Give a "
            "model that scores phones, such as one from train-acoustic or phone-knn"
        )
    return phones | pauses


def looks_like_a_phone(name: str) -> bool:
    """Whether it is a vowel, or has one or two letters besides its diacritics and is not numbered."""
    return is_vowel(name) or (letter_count(name) in (1, 2) and not any(map(str.isdecimal, name)))


def probabilities(scores: Array) -> Array:
    """Rows that sum to 1, from probabilities, their logs, votes, margins or any other "higher is likelier".

    Probabilities and their logs are trusted. Other scores have no natural scale, so they are given the one
    at which a typical frame's best label leads its `RIVAL_RANK`th rival by `RIVAL_LEAD` in the log.
    """
    scores = scores.astype(np.float32)
    if scores.min() >= 0:
        totals = scores.sum(axis=1, keepdims=True)
        if np.allclose(totals, 1, atol=0.01) and scores.all():
            return scores
        scores = np.log(scores / np.where(totals > 0, totals, 1) + SMALLEST_SHARE)
    elif scores.max() <= 0 and np.allclose(np.exp(scores).sum(axis=1), 1, atol=0.01):
        return np.asarray(np.exp(scores))
    ranked = np.sort(scores, axis=1)
    leads = ranked[:, -1] - ranked[:, max(scores.shape[1] - 1 - RIVAL_RANK, 0)]
    leads = leads[np.isfinite(leads) & (leads > 0)]
    scale = RIVAL_LEAD / np.median(leads) if len(leads) else 1
    return exponentials(log_softmax(scores * scale))


def at_times(rows: Array, scores: Scores, times: Array) -> Array:
    """A row for each time, drawn straight between those of `scores`. Far from any of them, it is zeros."""
    own = scores.times
    step = np.median(np.diff(own)) if len(own) > 1 else scores.clock.step
    reach = max(step, scores.clock.width / scores.clock.rate)
    nearest = np.rint(np.interp(times, own, np.arange(len(own)))).astype(int)
    drawn = np.column_stack([np.interp(times, own, column).astype(np.float32) for column in rows.T])
    drawn[np.abs(own[nearest] - times) > reach] = 0
    return drawn


def nearby(rows: Array) -> Array:
    """A weighted mean of the rows around each."""
    padded = np.pad(rows, ((len(NEARBY) // 2,) * 2, (0, 0)))
    return np.asarray(sliding_window_view(padded, len(NEARBY), axis=0) @ (NEARBY / NEARBY.sum()))


def pause_chances(levels_db: Array) -> Array:
    """The probability that each frame is a pause, by its level alone."""
    quiet, loud = np.percentile(levels_db, (5, 99))
    depth = np.clip((1 - PAUSE_SHARE) * (loud - quiet), *PAUSE_DEPTHS_DB)
    above = (levels_db - max(loud - depth, SILENT_DB)) / PAUSE_SOFTNESS_DB
    return np.asarray((1 - np.tanh(above / 2)) / 2, np.float32)
