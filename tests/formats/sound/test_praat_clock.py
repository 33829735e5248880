import av
import numpy as np
import parselmouth
import pytest

import voxgraph
from voxgraph import Audio, Conversation, Recording, Segments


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


def test_a_conversation_has_its_sound_where_praat_has_it(mp3):
    in_praat = click(parselmouth.Sound(str(mp3)).values)
    assert (
        click(voxgraph.load(mp3, Conversation).samples)
        == in_praat
        != click(voxgraph.load(mp3, Audio).samples)
    )


@pytest.mark.parametrize("maker", ["Praat", Conversation, Audio])
def test_a_textgrid_marks_the_same_sound_whichever_clock_it_was_made_on(mp3, maker):
    if maker == "Praat":
        sound = parselmouth.Sound(str(mp3))
        made = Audio(sound.values[0], sound.sampling_frequency)
    else:
        made = voxgraph.load(mp3, maker)
    voxgraph.save(
        Segments.of([(click(made.samples) / made.rate, 0.9, "t")], made.duration),
        mp3.with_suffix(".TextGrid"),
    )
    recording = voxgraph.load(mp3, Recording)
    assert recording.phones.starts[0] * recording.rate == pytest.approx(click(recording.samples))
