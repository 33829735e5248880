"""Other projects' files, each against what `inventory.csv` says of it or against another reader."""

import csv
import re

import numpy as np
import pytest
import soundfile

import voxgraph
from voxgraph import Recording, Tiers

pytestmark = pytest.mark.filterwarnings("ignore::voxgraph.Doubt")
FOLDERS = "wav sphere compressed textgrid audacity htk_label xlabel timit ctm kaldi htk_features"


@pytest.fixture
def listed(data):
    with (data / "formats/inventory.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {row["file"].split("/")[0] for row in rows} == set(FOLDERS.split())

    def under(*folders):
        return {data / "formats" / row["file"]: row for row in rows if row["file"].startswith(folders)}

    return under


def test_sound_equals_libsndfiles_and_has_the_rate_and_length_in_its_name(listed, hear):
    for path, row in listed("").items():
        if row["soundfile"] != "ok" or "early-eof" in path.name or "unfinished" in path.name:
            continue
        expected, rate = soundfile.read(path, dtype="float32", always_2d=True)
        for channel, samples in enumerate(expected.T, 1):
            np.testing.assert_allclose(hear(path, channel=str(channel)).samples, samples, atol=1e-5)
        heard = hear(path)
        stated_rate, stated_length = re.search(r"(\d+)Hz", path.name), re.search(r"(\d+)S", path.name)
        assert heard.rate == (int(stated_rate[1]) if stated_rate else rate), path
        assert len(heard.samples) == (int(stated_length[1]) if stated_length else len(expected)), path
        if "sin1k" in path.name:
            assert np.abs(np.fft.rfft(heard.samples))[1000] / 4000 == pytest.approx(0.5, abs=0.03), path


def test_damaged_wav_is_recovered_or_refused(listed, hear):
    zero, unknown = sorted(listed("wav/unfinished"), reverse=True)
    assert (len(hear(zero).samples), hear(zero).rate) == (30372, 16000)
    np.testing.assert_array_equal(hear(zero).samples, soundfile.read(unknown)[0])
    np.testing.assert_array_equal(hear(unknown).samples, soundfile.read(unknown)[0])
    with pytest.raises(ValueError, match="cut short"):
        hear(next(path for path in listed("wav") if "early-eof" in path.name))


def test_media_has_its_rate_and_lines_up_with_its_source(listed, hear, data):
    source = hear(data / "arctic/slt/arctic_a0001.flac").samples
    files = {path: row for path, row in listed("compressed").items() if row["soundfile"] != "ok"}
    assert len(files) == 4
    for path in files:
        heard = hear(path)
        if rate := re.search(r"(\d+)hz", path.name):
            assert (heard.rate, round(heard.duration)) == (int(rate[1]), 16), path
        else:
            assert heard.duration == pytest.approx(3.36, abs=0.02), path
            decoded = heard.samples[:: heard.rate // 16000]
            within_5_ms = np.correlate(decoded[: 48000 + 80], source[:48000])
            assert within_5_ms.max() > 0.9 * source[:48000] @ source[:48000], path


def test_textgrids_are_read_as_praat_reads_them_or_refused_at_the_same_line(listed, praat_reads):
    from parselmouth import PraatError

    for path in listed("textgrid"):
        try:
            expected = praat_reads(path)
        except PraatError as error:
            with pytest.raises(ValueError, match=re.search(r"line \d+", str(error))[0]):
                voxgraph.load(path, Tiers)
        else:
            assert [(tier.name, list(tier)) for tier in voxgraph.load(path, Tiers)] == expected, path


def test_audacity_labels_are_those_listed(listed):
    two = [(43352.824046, 43525.837661, "music"), (43512.446969, 43531.343483, "speech_male")]
    three = [(1, 4, "music"), (4, 7, ""), (7, 9, "speech_male")]
    for path in listed("audacity"):
        assert list(voxgraph.load(path, Tiers).tiers[0]) == (three if "empty" in path.name else two)


def test_line_based_labels_equal_their_columns(listed):
    for path in listed("htk_label", "xlabel", "timit", "ctm"):
        kind = path.parent.name
        fields = np.array([row for row in map(str.split, path.read_text().splitlines()) if len(row) > 1]).T
        if kind == "xlabel":
            ends, labels = fields[0].astype(float), fields[2]
            starts = np.r_[0, ends[:-1]]
        elif kind == "ctm":
            (starts, ends), labels = fields[2:4].astype(float).cumsum(axis=0), fields[4]
        else:
            unit = 1e7 if kind == "htk_label" and "_sec" not in path.name else 1
            (starts, ends), labels = fields[:2].astype(float) / unit, fields[2]
        (tier,) = voxgraph.load(path, Tiers)
        assert tier.labels == tuple(labels), path
        np.testing.assert_allclose([tier.starts, tier.ends], [starts, ends], atol=1e-9)


def test_kaldi_folders_are_listed_or_refused_as_commands(data, corpus_at):
    corpus = corpus_at(data / "formats/kaldi/audiomate", Recording)
    assert corpus.ids == [f"utt-{n}" for n in range(1, 6)]
    fourth = {"start": "15", "end": "25", "speaker": "speaker-2", "sex": "m", "text": "who are they"}
    assert corpus.items[3].columns == fourth
    with pytest.raises(ValueError, match=r"wav_1\.wav: there is no such file"):
        corpus.load()
    with pytest.raises(ValueError, match="every entry is a command, which is never run"):
        corpus_at(data / "formats/kaldi/mini_librispeech")


@pytest.mark.filterwarnings("error::voxgraph.Doubt")
def test_timit_as_distributed_has_phones_words_and_text(data, corpus_at):
    corpus = corpus_at(data / "timit", Recording).load()
    assert (len(corpus), len(corpus.groups("speaker"))) == (80, 8)
    first = next(iter(corpus))
    assert first.transcript.text == "She had your dark suit in greasy wash water all year."
    assert list(first.phones)[1] == (7812 / 16000, 9507 / 16000, "sh")
    assert first.tiers["words"].labels[:2] == ("she", "had")
