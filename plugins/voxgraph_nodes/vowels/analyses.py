"""Choosing among the analyses of each vowel, which differ in their formant ceilings.

Under a ceiling that is too low, a spare pole wanders between the formants. Under one that is too high, two
formants share a pole. Either way the tracks are rough and the bandwidths wide, and each has a cost. So has a
ceiling far from the speaker's, and a result far from the same vowel's other tokens. Costs become weights,
and each formant is the weighted median of the analyses: a value that was measured, never a compromise.

The constants were chosen on 35 speakers of Hillenbrand et al. (1995). Tracks and ceilings are logarithms.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from voxgraph import Array
from voxgraph_nodes.voice.formants import bandwidth_costs, usual_ceiling_hz
from voxgraph_nodes.vowels.tokens import POINTS, VowelTokens

ROUGHNESS_COST, LEAST_ROUGHNESS = 0.5, 0.015  # of its logarithm
MISSING_COST = 5
CEILING_COST = 15  # of the squared logarithm of a ceiling over the speaker's
# A tube has its third resonance at 5 units, and its fifth and sixth at 9 and 11.
CEILING_OVER_F3 = 2.05
PITCH_TOKENS = 2  # The ceiling that is usual for the speaker's pitch counts as much as this many tokens.
# Distance from the other tokens costs only its logarithm, so a clear token stays however far away it is.
DISTANCE_COST, DISTANCE_SCALES = 0.75, np.array([0.15, 0.1, 0.25])
FEWEST_TOKENS = 5  # that can guide each other
# Between these spreads of the analyses, only this share of a speaker's points counts as unclear.
CLEAR_SPREAD, UNCLEAR_SPREAD, UNCLEAR_SHARE = 0.054, 0.085, 0.1
WIDEST = 0.1  # An analysis that lies further from the result adds no more to its spread.


@dataclass(frozen=True, eq=False)
class Choice:
    """What was chosen for each token.

    Args:
        hz: Tokens by points by F1 to F3 and B1 to B3.
        unclear: Tokens by points by F1 to F3: whether the analyses disagree about it.
        ceiling_hz: That of each token's speaker.
    """

    hz: Array
    unclear: Array
    ceiling_hz: Array


def choose(tokens: VowelTokens, speakers: Sequence[Array]) -> Choice:
    """`speakers` has the numbers of each one's tokens."""
    ceilings, standard = np.log(tokens.ceilings_hz), tokens.formants_hz[:, :, : len(POINTS)]
    costs, own = np.empty(standard.shape[:2]), np.empty(len(standard))
    for rows in speakers:
        costs[rows] = sound_costs(standard[rows], tokens.roughness[rows])
        own[rows] = speakers_ceiling(standard[rows], costs[rows], ceilings, tokens.f0_hz[rows, : len(POINTS)])
    costs += CEILING_COST * (ceilings - own[:, None]) ** 2

    scales, vowels = own[:, None, None], np.char.add(tokens.table["vowel"], tokens.table["stress"])
    expected = typical_tracks(cheapest_tracks(standard, costs) - scales, vowels, speakers) + scales
    hz = np.empty((len(standard), *tokens.formants_hz.shape[2:]), np.float32)
    unclear = np.empty(hz[..., :3].shape, bool)
    for rows in speakers:
        distances = (np.log(standard[rows, :, :, :3]) - expected[rows, None]) / DISTANCE_SCALES
        costs[rows] += DISTANCE_COST * np.nan_to_num(np.log1p(distances**2)).mean(axis=2).sum(axis=2)
        hz[rows], spread = weighted_medians(tokens.formants_hz[rows], costs[rows])
        unusual = np.quantile(spread[:, : len(POINTS)].max(axis=2), 1 - UNCLEAR_SHARE)
        unclear[rows] = spread > np.clip(unusual, CLEAR_SPREAD, UNCLEAR_SPREAD)
    return Choice(hz, unclear, np.exp(own.clip(ceilings[0], ceilings[-1])).round())


def sound_costs(hz: Array, roughness: Array) -> Array:
    """Tokens by analyses: what counts against each one, taken alone."""
    costs = ROUGHNESS_COST * np.log(roughness + LEAST_ROUGHNESS).sum(axis=2)
    costs = costs + bandwidth_costs(hz).mean(axis=2)
    return np.asarray(costs + MISSING_COST * np.isnan(hz).any(axis=(2, 3)))


def cheapest_tracks(hz: Array, costs: Array) -> Array:
    return np.asarray(np.log(hz[np.arange(len(costs)), costs.argmin(axis=1), :, :3]))


def median(values: Array) -> Array:
    """Over the first axis, of the rows that lack nothing. With no such rows it is missing."""
    whole = values[np.isfinite(values).reshape(len(values), -1).all(axis=1)]
    return np.asarray(np.median(whole, axis=0) if len(whole) else np.nan)


def speakers_ceiling(hz: Array, costs: Array, ceilings: Array, f0_hz: Array) -> float:
    """The ceiling that has five of a speaker's formants below it, judged from their F3 and their pitch."""
    usual = np.log(usual_ceiling_hz(f0_hz))
    middles = cheapest_tracks(hz, costs + CEILING_COST * (ceilings - usual) ** 2)[:, len(POINTS) // 2]
    change = np.nan_to_num(median(middles[:, 2]) + np.log(CEILING_OVER_F3) - usual)
    return float(usual + change * len(costs) / (len(costs) + PITCH_TOKENS))


def typical_tracks(tracks: Array, vowels: Array, speakers: Sequence[Array]) -> Array:
    """For each token, the median of its vowel: the speaker's own, else everybody's, else missing."""
    typical = np.full_like(tracks, np.nan)
    for rows in (np.arange(len(tracks)), *speakers):
        for vowel in set(vowels[rows]):
            if len(same := rows[vowels[rows] == vowel]) >= FEWEST_TOKENS:
                typical[same] = median(tracks[same])
    return typical


def weighted_medians(hz: Array, costs: Array) -> tuple[Array, Array]:
    """Over the analyses, each formant's median with its bandwidth, and their spread around it."""
    odds = np.exp(costs.min(axis=1, keepdims=True) - costs, dtype=np.float32)[:, :, None, None]
    formants, weights = hz[..., :3], odds / odds.sum(axis=1, keepdims=True)
    order = formants.argsort(axis=1)
    below = np.take_along_axis(weights, order, axis=1).cumsum(axis=1) < 0.5
    middle = np.take_along_axis(order, below.sum(axis=1, keepdims=True), axis=1)
    chosen = np.take_along_axis(hz, np.tile(middle, 2), axis=1)
    distances = np.fmin(np.abs(np.log(formants / chosen[..., :3])), WIDEST)
    return chosen[:, 0], np.sqrt((weights * distances**2).sum(axis=1))
