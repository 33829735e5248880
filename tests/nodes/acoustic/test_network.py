import numpy as np
import pytest
from scipy.ndimage import correlate1d
from scipy.special import log_softmax

from voxgraph_nodes.acoustic.neural.augment import augmented
from voxgraph_nodes.acoustic.neural.descent import descend, orthogonalised, schedule
from voxgraph_nodes.acoustic.neural.encoder import EncodedScorer, Encoder
from voxgraph_nodes.acoustic.neural.network import Network, one_hot
from voxgraph_nodes.acoustic.neural.scorer import levelled

NETWORK = Network.random(3, 6, 4, [(-1, 0, 1), (-2, 0, 2), (0, 3)])


def convolved(rows, offsets, weights):
    kernel = np.zeros((7, rows.shape[1], weights.shape[1]))
    kernel[np.add(offsets, 3)] = weights[:-1].reshape(len(offsets), rows.shape[1], -1)
    pairs = [
        [correlate1d(x, k, mode="constant") for x, k in zip(rows.T, taps.T)]
        for taps in kernel.transpose(2, 0, 1)
    ]
    return np.sum(pairs, axis=1).T + weights[-1]


def reference(weights, rows):
    rows = np.maximum(convolved(rows, NETWORK.offsets[0], weights[0]), 0)
    for offsets, layer in zip(NETWORK.offsets[1:-1], weights[1:-1]):
        rows = rows + np.maximum(convolved(rows, offsets, layer), 0)
    return log_softmax(convolved(rows, (0,), weights[-1]), axis=1)


@pytest.mark.parametrize("count", [1, 2, 2500])
def test_scores_are_those_of_plain_convolutions_across_blocks(count):
    rows = np.random.default_rng(0).normal(size=(count, 3))
    np.testing.assert_allclose(NETWORK.scores(rows), reference(NETWORK.weights, rows), atol=1e-5)


def test_gradients_agree_with_finite_differences():
    random = np.random.default_rng(0)
    rows, targets = random.normal(size=(20, 3)), one_hot(random.integers(-1, 4, 20), 4)
    loss, gradients = NETWORK.gradients(rows, targets)

    def loss_at(layer, step):
        weights = [w + step if n == layer else w for n, w in enumerate(NETWORK.weights)]
        return -(reference(weights, rows) * targets).sum() / 20

    assert loss == pytest.approx(loss_at(0, 0), rel=1e-5)
    for layer, gradient in enumerate(gradients):
        step = 1e-6 * random.normal(size=gradient.shape)
        assert loss_at(layer, step) - loss_at(layer, -step) == pytest.approx(
            2 * (gradient * step).sum(), 1e-3
        )


def test_orthogonalising_evens_out_singular_values():
    matrix = np.random.default_rng(0).normal(size=(5, 30)) * np.array([[1], [0.5], [0.2], [0.1], [0.05]])
    values = np.linalg.svd(orthogonalised(matrix), compute_uv=False)
    assert 0.6 < values.min() < values.max() < 1.3


def test_descent_learns_a_rule_that_needs_context_and_leaves_its_start_alone():
    rows = np.random.default_rng(0).normal(size=(400, 1)).astype(np.float32)
    classes = (np.roll(rows, 1) * np.roll(rows, -1) > 0).ravel().astype(int)
    start = Network.random(1, 16, 2, [(-1, 0, 1)])
    network, _ = descend(start, [(rows, one_hot(classes, 2))] * 150, schedule(150, 0.1))
    assert np.mean(network.scores(rows).argmax(axis=1) == classes) > 0.93
    assert np.mean(start.scores(rows).argmax(axis=1) == classes) < 0.7


def test_levelling_ignores_gain_microphone_and_added_silence():
    bands = np.random.default_rng(0).normal(15, 1, (200, 40)).astype(np.float32)
    changed = np.vstack([bands + np.linspace(-3, 1, 40, dtype=np.float32), np.full((2000, 40), -16, "f")])
    np.testing.assert_allclose(levelled(changed)[:200], levelled(bands), atol=1e-4)


def test_augmentation_varies_the_sound_but_keeps_its_timing():
    bands = np.repeat([5.0, 20.0], 50)[:, None] + np.zeros(40, np.float32)
    versions = [augmented(bands, np.random.default_rng(seed)) for seed in range(40)]
    assert all(np.diff(version.mean(axis=1)).argmax() == 49 for version in versions)
    assert np.std([version[:50].mean() for version in versions]) > 1


def random_encoder(blocks=2, bands=2, width=5, outputs=4):
    shapes = [(9 * bands + 1, width), *[(3 * width + 1, 7), (7, width)] * blocks, (width, 3 * outputs)]
    random = np.random.default_rng(0)
    return Encoder(tuple(random.normal(0, 0.4, shape).astype(np.float32) for shape in shapes))


@pytest.mark.parametrize("count", [1, 2, 3, 4, 6500])
def test_the_encoder_is_plain_convolutions_across_blocks(count):
    frames, encoder = np.random.default_rng(0).normal(size=(count, 2)).astype(np.float32), random_encoder()

    def unit(rows):
        return rows / np.sqrt((rows**2).mean(axis=1, keepdims=True) + 1e-5)

    first, *middle, last = encoder.weights
    steps = convolved(np.vstack([frames, *[frames[-1]] * (-count % 3)]).reshape(-1, 6), (-1, 0, 1), first)
    for convolution, linear in zip(middle[::2], middle[1::2]):
        steps = steps + np.maximum(convolved(unit(steps), (-1, 0, 1), convolution), 0) @ linear
    expected = np.hstack([frames, (unit(steps) @ last).reshape(-1, 4)[:count]])
    np.testing.assert_allclose(encoder.described(frames), expected, atol=1e-4)


@pytest.mark.parametrize("number", range(6))
@pytest.mark.parametrize("damage", [lambda w: w[1:], lambda w: w[:, 1:], lambda w: w * np.nan])
def test_an_encoder_with_a_damaged_layer_is_refused(number, damage):
    weights, head = list(random_encoder().weights), Network.random(2 + 4, 6, 4, [(0,)])
    EncodedScorer(head, np.zeros(4), Encoder(tuple(weights))).check(4)
    weights[number] = damage(weights[number])
    with pytest.raises(ValueError, match="encoder"):
        EncodedScorer(head, np.zeros(4), Encoder(tuple(weights))).check(4)
