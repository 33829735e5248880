import av
import numpy as np
import parselmouth
import pytest

import voxgraph
from voxgraph import Audio, Conversation, Recording, Segments, Tiers
from voxgraph.testing import check_node
from voxgraph_nodes.corpus.tiers import for_praat, in_register


@pytest.fixture(params=[(44100, "1"), (44100, "0"), (16000, "1")], ids=str)
def mp3(request, tmp_path):
    """A click in a second of silence, with and without the header that states the encoder's delay."""
    rate, header = request.param
    samples = np.zeros((1, rate), np.float32)
    samples[0, rate // 2] = 0.9
    with av.open(tmp_path / "x.mp3", "w", options={"write_xing": header}) as media:
        track = media.add_stream("mp3", rate, layout="mono")
        frame = av.AudioFrame.from_ndarray(samples, "fltp", "mono")
        frame.rate = rate
        media.mux([*track.encode(frame), *track.encode()])
    return tmp_path / "x.mp3"


def click(samples):
    return int(np.abs(samples).argmax())


def heard_by(maker, mp3):
    if maker != "Praat":
        return voxgraph.load(mp3, maker)
    sound = parselmouth.Sound(str(mp3))
    return Audio(sound.values[0], sound.sampling_frequency)


def marked(audio):
    """A label from the click on, over a length that is rounded as some programs do."""
    return Tiers((Segments.of([(click(audio.samples) / audio.rate, 0.9, "t")], round(audio.duration, 3)),))


def test_a_conversation_has_its_sound_where_praat_has_it(mp3):
    praats, ours, containers = (heard_by(maker, mp3) for maker in ("Praat", Conversation, Audio))
    assert click(ours.samples) == click(praats.samples) != click(containers.samples)
    assert ours.duration == praats.duration


@pytest.mark.parametrize("reader", [Conversation, Recording])
@pytest.mark.parametrize("maker", ["Praat", Audio])
def test_a_textgrid_marks_the_same_sound_whichever_clock_it_was_made_on(mp3, maker, reader):
    voxgraph.save(tiers := marked(heard_by(maker, mp3)), mp3.with_suffix(".TextGrid"))
    recording = voxgraph.load(mp3, reader)
    for tier in (recording.phones, check_node(in_register, recording, tiers)["phones"]):
        assert tier.starts[0] * recording.rate == pytest.approx(click(recording.samples))


@pytest.mark.parametrize("reader", [Conversation, Recording])
def test_labels_are_moved_to_where_praat_has_the_sound(mp3, reader):
    recording, praats = voxgraph.load(mp3, reader), heard_by("Praat", mp3)
    (tier,) = check_node(for_praat, recording, marked(recording))
    assert (tier.starts[0] * praats.rate, tier.duration) == (
        pytest.approx(click(praats.samples)),
        praats.duration,
    )


def test_labels_of_another_length_are_not_moved(mp3):
    tiers = Tiers((Segments.of([(0.5, 0.9, "t")], 0.9),))
    assert in_register(voxgraph.load(mp3, Conversation), tiers) is tiers


def test_a_long_mp3_is_on_praats_clock_at_its_lower_rate(mp3, monkeypatch):
    monkeypatch.setattr("voxgraph.formats.sound.excerpt.LONG_SECONDS", 0.5)
    ours, praats = heard_by(Conversation, mp3), heard_by("Praat", mp3)
    assert (ours.rate, ours.duration) == (16000, praats.duration)
    assert click(ours.samples) == pytest.approx(click(praats.samples) * 16000 / praats.rate, abs=1)
