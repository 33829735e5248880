from dataclasses import replace

import numpy as np
import pytest
import soundfile

import voxgraph
from voxgraph import Audio, Tiers
from voxgraph.testing import check_node
from voxgraph_nodes.voice.finding import find_voice
from voxgraph_nodes.vowels.speakers import each_speaker, own_turns

VOWELS = [
    ("IY", 290, 2250, 2950),
    ("AE", 700, 1700, 2450),
    ("AA", 760, 1250, 2500),
    ("UW", 320, 900, 2300),
] * 2
TRUE_F2 = np.array([token[2] for token in VOWELS])


def table_of(audio, tiers, overrides=None, pipeline="vowel-formants"):
    return voxgraph.run(pipeline, overrides, audio=[audio], textgrids=[tiers], points=[50])["vowels"]


@pytest.fixture(scope="module")
def talk(said):
    """Makes the sounds of a quiet bass and of a woman who starts later, and their tiers."""

    def make(delay):
        (bob, his), (ann, hers) = (
            said(VOWELS, 65, name="Bob - phones"),
            said(VOWELS, 200, 1.25, "Ann - phones"),
        )
        gap, seconds = round(delay * 16000), bob.duration + delay
        hers = replace(hers, starts=hers.starts + delay, ends=hers.ends + delay, duration=seconds)
        sounds = np.array([np.pad(ann.samples, (gap, 0)), np.pad(bob.samples, (0, gap)) / 20])
        return sounds, Tiers((hers, replace(his, duration=seconds)))

    return make


@pytest.mark.parametrize(
    "words, phones", [("Ann - words", "Ann - phones"), ("Ann - word", "Ann - phone"), ("Word", "Phone")]
)
def test_finds_the_tiers_of_mfa_and_fave(speech, reading, words, phones):
    table = table_of(
        speech, Tiers((replace(reading["phones"], name=phones), replace(reading["words"], name=words)))
    )
    usual = table_of(speech, reading)
    assert all(usual["word"])
    assert [table[name].tolist() for name in ("id", "word", "f1_hz")] == [
        usual[name].tolist() for name in ("id", "word", "f1_hz")
    ]
    assert set(table["speaker"]) == {phones[:-6].strip(" -")}


def test_a_textgrid_without_phones_lists_its_tiers(speech, reading):
    with pytest.raises(voxgraph.RunError) as error:
        table_of(speech, Tiers((replace(reading["phones"], name="MAU"),)))
    assert "no tier 'phones', only: MAU" in error.value.result.having("failed")["0"]
    assert len(
        table_of(speech, Tiers((replace(reading["phones"], name="MAU"),)), {"tokens.phone_tier": "MAU"})
    )


def test_speakers_in_turn_have_their_own_pitch_and_ceiling(talk):
    sounds, tiers = talk(2.4)
    table = table_of(Audio(sounds.sum(axis=0), 16000), tiers)
    assert [row[:3] for row in table.rows()] == [("0", "Bob" if n < 8 else "Ann", n + 1) for n in range(16)]
    assert table["f0_hz"] == pytest.approx([65] * 8 + [200] * 8, rel=0.02)
    assert table["f2_hz"] == pytest.approx([*TRUE_F2, *1.25 * TRUE_F2], rel=0.05)
    assert table["ceiling_hz"][-1] / table["ceiling_hz"][0] == pytest.approx(1.25, abs=0.06)
    assert "overlap" not in table["doubt"]


def test_talking_at_once_on_one_channel_is_a_doubt(talk):
    sounds, tiers = talk(1.8)
    table = table_of(Audio(sounds.sum(axis=0), 16000), tiers)
    assert (table["doubt"] == "overlap").tolist() == ((table["time"] > 1.8) & (table["time"] < 2.4)).tolist()


def test_talking_at_once_on_a_channel_each_is_as_if_alone(talk, tmp_path):
    sounds, tiers = talk(0.75)
    soundfile.write(tmp_path / "talk.wav", sounds.T + 0.001 * sounds[::-1].T, 16000, "FLOAT")
    voxgraph.save(tiers, tmp_path / "talk.TextGrid")
    result = voxgraph.run("vowel-formants", audio=tmp_path, textgrids=tmp_path, points=[50])
    assert list(result.status.rows()) == [("talk", "ok", "")]
    table = result["vowels"]
    assert "overlap" not in table["doubt"]
    for name, sound, phones in zip(("Ann", "Bob"), sounds, tiers):
        own, alone = table.take(table["speaker"] == name), table_of(Audio(sound, 16000), Tiers((phones,)))
        for column in ("f0_hz", "f1_hz", "f2_hz", "ceiling_hz"):
            assert own[column] == pytest.approx(alone[column], rel=0.03), (name, column)


def test_one_name_in_two_recordings_is_one_person_only_under_one_speaker(said):
    sounds, phones = zip(said(VOWELS, name="A - phones"), said(VOWELS, 200, 1.25, "A - phones"))
    grids = [Tiers((tier,)) for tier in phones]
    for speakers, ceilings in ((["", ""], 2), (["family", "family"], 1)):
        audio = voxgraph.Corpus.of(sounds, speaker=speakers)
        assert (
            len(set(voxgraph.run("vowel-formants", audio=audio, textgrids=grids)["vowels"]["ceiling_hz"]))
            == ceilings
        )


def test_conforms(talk):
    sounds, tiers = talk(2.4)
    audio = Audio(sounds.sum(axis=0), 16000)
    check_node(each_speaker, audio, tiers)
    check_node(own_turns, audio, find_voice(audio), tiers, "Ann")
