"""Functionals and the linear SVM."""

from functools import cache

import numpy as np
from harness import Race, close, row

from voxgraph import Clock, Frames
from voxgraph_nodes.recording_classifiers.linear import fit_linear, mean_square_length
from voxgraph_nodes.summarize.functionals import functionals


def contours(count, frames):
    steps = np.random.default_rng(0).normal(size=(frames, count))
    data = (steps + np.roll(steps, 1, axis=0) - 5).astype(np.float32)
    return Frames(data, Clock(100, 1, 1, frames / 100), tuple(map(str, range(count))))


def by_scipy(x):
    """Frames by contours in, with every statistic vectorised that scipy can vectorise."""
    from scipy import linalg, signal, stats

    count, position, steps = len(x), np.linspace(0, 1, len(x)), np.diff(x, axis=0)
    facts = stats.describe(x, ddof=0)
    (low, high), mean = facts.minmax, facts.mean
    p1, p25, p50, p75, p99 = np.percentile(x, [1, 25, 50, 75, 99], axis=0)
    (line, line_errors, *_), (parabola, errors, *_) = (np.polyfit(position, x, n, full=True) for n in (1, 2))
    each = []
    for contour, step in zip((x - mean).T, steps.T):
        runs = np.diff(np.flatnonzero(np.diff(contour > 0, prepend=False, append=False)))[::2]
        peaks = contour[signal.find_peaks(contour)[0]]
        lagged = np.array([contour[lag:] @ contour[: count - lag] for lag in range(5)]) / (contour @ contour)
        weights = linalg.solve_toeplitz(lagged[:4], lagged[1:])
        shape = len(runs) / count, runs.mean(), runs.max(), len(peaks) / count, 0, peaks.std(), peaks.mean()
        each.append(
            (*shape, step[step > 0].mean(), -step[step < 0].mean(), *weights, 1 - weights @ lagged[1:])
        )
    each = np.array(each).T
    each[4] = each[6] + mean
    found = [mean, np.sqrt(facts.variance), facts.skewness, facts.kurtosis, p1, p25, p50, p75, p99]
    found += [p50 - p25, p75 - p50, p75 - p25, p99 - p1, low, high, high - low]
    found += [position[x.argmin(axis=0)], position[x.argmax(axis=0)]]
    found += [*line, np.sqrt(line_errors / count), parabola[0], np.sqrt(errors / count)]
    found += [np.mean(x > low + level * (high - low), axis=0) for level in (0.25, 0.5, 0.75, 0.9)]
    found += [np.mean(steps > 0, axis=0), np.mean(np.diff(steps, axis=0) > 0, axis=0), *each]
    return np.array(found).T.ravel()


@row("43 functionals, 120 x 300", target=10, frames=300)
@row("43 functionals, 120 x 6,000", target=2, frames=6000)
def statistics(frames):
    given, larger = contours(120, frames), contours(120, 10 * frames)
    peers = {"scipy.stats": lambda: by_scipy(given.data)}
    return Race(lambda: functionals(given).values, peers, close(0.01), lambda: functionals(larger))


@row("Linear SVM, 2,000 x 5,160, 2 classes", target=3, count=2)
@row("Linear SVM, 2,000 x 5,160, 7 classes", target=3, count=7)
def linear_svm(count):
    """Features that share 40 factors, as the statistics of neighbouring states do."""
    random, classes = np.random.default_rng(0), np.arange(2000) % count
    factors = random.normal(size=(2000, 40)) + random.normal(size=(count, 40))[classes] / 4
    data = (factors @ random.normal(size=(40, 5160)) / 9 + random.normal(size=(2000, 5160)) / 1.4).astype(
        "f4"
    )
    doubles = cache(lambda: data.astype(np.float64))

    def ours():
        coefficients, biases = fit_linear(data, classes, cost=1e-3)
        return data[:200] @ coefficients[:, -1] + biases[-1]

    def with_liblinear(dual):
        from sklearn.svm import LinearSVC

        model = LinearSVC(C=1e-3, dual=dual, intercept_scaling=mean_square_length(data) ** 0.5, tol=1e-3)
        return model.fit(doubles(), classes).decision_function(data[:200]).reshape(200, -1)[:, -1]

    peers = {
        "LinearSVC, dual": lambda: with_liblinear(True),
        "LinearSVC, primal": lambda: with_liblinear(False),
    }
    return Race(ours, peers, close(0.05))
