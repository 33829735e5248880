"""Every pipeline's TextGrid of an MP3 is on Praat's clock, and one on either clock is read rightly."""

import parselmouth
import pytest
import soundfile

import voxgraph
from voxgraph import Audio, Segments

TEXT = "After a hot bath"


@pytest.fixture(scope="module")
def mp3(reading, tmp_path_factory):
    soundfile.write(path := tmp_path_factory.mktemp("mp3") / "x.mp3", reading.samples[:20000], 16000)
    return path


@pytest.fixture(scope="module")
def by_clock(mp3):
    """The alignments of Praat's decoding and of the file's own, which is 66 ms earlier."""
    sounds = Audio(parselmouth.Sound(str(mp3)).values[0], 16000), voxgraph.load(mp3, Audio)
    return [voxgraph.run("align", audio=sound, text=TEXT)["alignment"] for sound in sounds]


def assert_in_register(found, expected):
    phones = found if isinstance(found, Segments) else found["phones"]
    assert phones.duration == expected["phones"].duration
    assert phones.ends[0] == pytest.approx(expected["phones"].ends[0], abs=0.02)


def test_pronounce_and_recognise_write_for_praat(mp3, by_clock):
    assert_in_register(voxgraph.run("pronounce", audio=mp3, text=TEXT)["alignment"], by_clock[0])
    assert_in_register(voxgraph.run("recognise", audio=mp3)["phones"], by_clock[0])


@pytest.mark.parametrize("made_on", [None, 0, 1])
def test_accent_moves_its_textgrids_and_not_its_sound(mp3, by_clock, made_on):
    given = {"text": TEXT} if made_on is None else {"alignment": by_clock[made_on]}
    result = voxgraph.run("accent", source=mp3, accent="british", change=["spectrum"], **given)
    assert_in_register(result["phones"], by_clock[0])
    assert len(result["converted"].samples) == 20000


def test_vowels_are_measured_at_the_same_sound_from_a_textgrid_on_either_clock(mp3, by_clock):
    for tiers in by_clock:
        vowels = voxgraph.run("vowel-formants", audio=mp3, textgrids=tiers)["vowels"]
        assert vowels["end"][0] == pytest.approx(by_clock[0]["phones"].ends[0], abs=0.02)
