"""A large pretrained encoder as a teacher, which says what a learner's sounds were like.

A listener's mark says only that a phone was wrong. The teacher is a linear discriminant on Whisper's last
layer, too simple to remember what was expected, so it gives every frame the states that it sounds like.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
import transformers
from torch import Tensor
from torch.nn.functional import gelu, layer_norm

from voxgraph import Array, Audio
from voxgraph_nodes.signal.resampling import resample

ENCODER = "openai/whisper-small"
SHRINKAGE = 0.05  # of the covariance, towards its diagonal
SHARPNESS = 0.4  # a discriminant is too sure of itself, since the frames are not Gaussian
PRIOR_WEIGHT = 0.75


@cache
def whisper() -> tuple[transformers.WhisperFeatureExtractor, torch.nn.Module]:
    model = transformers.WhisperModel.from_pretrained(ENCODER, dtype=torch.bfloat16)
    return transformers.WhisperFeatureExtractor.from_pretrained(ENCODER), model.encoder.eval()


@torch.no_grad()
def encoded(audio: Audio, count: int) -> Tensor:
    """The last layer at each of our `count` frames. With no padding to 30 s, it is several times as fast."""
    extractor, encoder = whisper()
    bands = extractor(resample(audio).samples, sampling_rate=16000, padding="longest", return_tensors="pt")
    rows = gelu(encoder.conv2(gelu(encoder.conv1(bands.input_features.bfloat16())))).transpose(1, 2)
    rows = rows + encoder.embed_positions.weight[: rows.shape[1]]
    for layer in encoder.layers:
        rows = layer(rows, None)
    rows = layer_norm(rows[0].float(), rows.shape[2:])
    # Whisper's frame i is centred at 20 i ms, and ours at 10 i + 12.5.
    places = ((torch.arange(count) + 1.25) / 2).clamp(max=len(rows) - 1.001)
    return rows[places.long()].lerp(rows[places.long() + 1], places.frac()[:, None]).bfloat16()


class Teacher:
    """Fitted to encoded recordings, and the state of each of their frames or -1."""

    def __init__(self, frames: Sequence[Tensor], states: Sequence[Array], priors: Array) -> None:
        width = frames[0].shape[1]
        counts, sums = torch.full((len(priors), 1), 1e-3), torch.zeros(len(priors), width)
        squares = torch.zeros(width, width, dtype=torch.float64)
        for rows, own in zip(frames, states):
            rows, known = rows[own >= 0].float(), torch.from_numpy(own[own >= 0]).long()
            counts += known.bincount(minlength=len(priors))[:, None]
            sums.index_add_(0, known, rows)
            squares += rows.T @ rows
        means = sums / counts
        covariance = (squares - means.double().T @ sums.double()) / counts.sum()
        covariance += SHRINKAGE * covariance.diag().diag()
        self.weights = SHARPNESS * torch.linalg.solve(covariance, means.double().T).float()
        self.biases = PRIOR_WEIGHT * torch.from_numpy(priors) - 0.5 * (means.T * self.weights).sum(dim=0)

    def posteriors(self, frames: Tensor) -> Array:
        return np.asarray((frames.float() @ self.weights + self.biases).softmax(dim=1).half())
