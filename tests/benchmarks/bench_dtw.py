"""Dynamic time warping with its path, on the MFCCs of two different readings."""

import numpy as np
from harness import Race, row, speech

from voxgraph_nodes.dtw.matching import best_path
from voxgraph_nodes.signal.cepstra import mfcc
from voxgraph_nodes.signal.framing import framing


def readings(frames):
    return [mfcc(framing(speech(frames / 100 + 1, seed=seed))).data[:frames] for seed in (1, 2)]


def cost(a, b, path):
    rows, columns = np.transpose(path)
    return np.linalg.norm(a[rows].astype(float) - b[columns], axis=1).sum()


def peers(pairs, radius):
    """By default dtaidistance and tslearn sum squares, which saves the roots and gives a dearer path.

    The ratio is to the fastest all the same. "dtaidistance, same cost" and librosa do exactly our job.
    """
    doubles = [(a.astype(float), b.astype(float)) for a, b in pairs]

    def with_dtaidistance():
        from dtaidistance.dtw import warping_path_fast

        options = {"use_ndim": True, "window": radius and radius + 1}
        return [warping_path_fast(a, b, **options) for a, b in doubles]

    def with_our_cost():
        from dtaidistance.dtw_cc import warping_path_ndim  # `warping_path_fast` drops `inner_dist`

        options = {"ndim": 13, "inner_dist": "euclidean", "window": radius + 1 if radius else 0}
        return [warping_path_ndim(a, b, **options) for a, b in doubles]

    def with_tslearn():
        from tslearn.metrics import dtw_path

        return [dtw_path(a, b)[0] for a, b in doubles]

    def with_librosa():
        from librosa.sequence import dtw

        return [dtw(a.T, b.T)[1] for a, b in doubles]

    whole_matrix = {"tslearn": with_tslearn, "librosa": with_librosa}  # 7 GB or more for the banded row
    banded = {"dtaidistance": with_dtaidistance, "dtaidistance, same cost": with_our_cost}
    return banded if radius else banded | whole_matrix


def no_dearer(pairs, tolerance=1e-5):
    def agree(ours, theirs):
        own, other = (sum(cost(*pair, path) for pair, path in zip(pairs, paths)) for paths in (ours, theirs))
        return -0.05 < own / other - 1 < tolerance, f"our cost {own / other - 1:+.3%}"

    return agree


@row("DTW with path, 300² x 13", target=1, frames=300)
@row("DTW with path, 3,000² x 13", target=3, frames=3000)
@row("DTW, 30,000², band 500", target=2, frames=30_000, radius=500)
def one_pair(frames, radius=None):
    pairs = [readings(frames)]
    longer = radius and readings(10 * frames)
    larger = radius and (lambda: best_path(*longer, radius=radius))
    return Race(lambda: [best_path(*pairs[0], radius=radius)], peers(pairs, radius), no_dearer(pairs), larger)


@row("DTW, coarse to fine, 3 min")
def three_minutes():
    pairs, longer = [readings(18_000)], readings(180_000)
    exact = {"our exact search": lambda: [best_path(*pairs[0], exact=True)]}
    return Race(lambda: [best_path(*pairs[0])], exact, no_dearer(pairs, 0.005), lambda: best_path(*longer))


@row("DTW, coarse to fine, an hour")
def an_hour():
    a, b = readings(360_000)
    return Race(lambda: best_path(a, b))
