import re

import numpy as np
import pytest

from voxgraph import Doubt

pytestmark = pytest.mark.filterwarnings("error::voxgraph.Doubt")


def clipped(samples, share):
    level = np.quantile(np.abs(samples), 1 - share)
    return samples.clip(-level, level)


@pytest.mark.parametrize("share", [0.005, 0.03])
@pytest.mark.parametrize(("offset", "dither"), [(0, 0), (0.1, 0), (0, 5e-5)])
def test_clipping_that_was_turned_down_is_reported_with_its_share(put, hear, talk, share, offset, dither):
    samples = clipped(talk(0), share) + np.random.default_rng(0).normal(offset, dither, 48000)
    with pytest.warns(Doubt, match="clipped") as caught:
        hear(put("x.wav", samples))
    assert float(re.search(r"([\d.]+)%", str(caught[0].message))[1]) == pytest.approx(100 * share, rel=0.4)


@pytest.mark.parametrize("sign", [1, -1])
def test_clipping_on_one_side_or_in_one_channel_is_reported(put, hear, talk, sign):
    voice = talk(1)
    one_sided = sign * np.minimum(voice, np.quantile(voice, 0.98))
    for samples in (one_sided, np.c_[sign * voice, one_sided]):
        with pytest.warns(Doubt, match="clipped"):
            hear(put("x.wav", samples))


def test_clipping_is_still_seen_after_resampling_or_mp3(put, hear, talk):
    soxr = pytest.importorskip("soxr")
    samples = clipped(soxr.resample(talk(2), 16000, 48000), 0.03)
    with pytest.warns(Doubt, match="clipped"):
        hear(put("x.wav", soxr.resample(samples, 48000, 16000)))
    with pytest.warns(Doubt, match="clipped"):
        hear(put("x.mp3", samples, 48000))


@pytest.mark.parametrize("codec", ["PCM_16", "PCM_U8", "ULAW", "ALAW"])
@pytest.mark.parametrize("gain", [0, 0.002, 0.02, 0.1, 1])
def test_silence_coarse_steps_and_steady_tones_are_not_clipping(put, hear, talk, codec, gain):
    tones = [0.5 * np.sin(2 * np.pi * hz * np.arange(16000) / 16000) for hz in (50, 220, 1000, 2000)]
    for samples in (talk(3), talk(3) / 10 + 0.3, *tones):
        hear(put("x.wav", gain * samples, subtype=codec))


@pytest.mark.parametrize("corpus", ["arctic", "timit", "vowels"])
def test_clean_corpora_are_not_flagged(data, corpus_at, corpus):
    assert len(corpus_at(data / corpus).load()) > 70
