import shutil

import numpy as np
import pytest
from parselmouth.praat import call

import voxgraph
from voxgraph import Audio, Segments, Tiers
from voxgraph.testing import check_node, silence
from voxgraph_nodes.voice.statistics import voiced_statistics


@pytest.fixture
def corpus(demo, tmp_path):
    folder = tmp_path / "corpus" / "ann"
    folder.mkdir(parents=True)
    for suffix in ("flac", "txt", "TextGrid"):
        shutil.copyfile(demo / f"source.{suffix}", folder / f"one.{suffix}")
    return folder.parent


def measures_of(audio):
    (measures,) = voxgraph.run("voice", audio=audio)["measures"]
    return measures


def test_voice_gives_praats_figures(speech, sound):
    f0, formants = sound.to_pitch(0.01), sound.to_formant_burg(0.01)
    pulses = call([sound, f0], "To PointProcess (cc)")
    voiced = np.array([f0.get_value_at_time(time) for time in formants.xs()]) > 0
    wanted = {
        "f0_median_hz": call(f0, "Get quantile", 0, 0, 0.5, "Hertz"),
        "f1_median_hz": np.median(call(formants, "To Matrix", 1).values[0, voiced]),
        "f2_median_hz": np.median(call(formants, "To Matrix", 2).values[0, voiced]),
        "jitter_local": call(pulses, "Get jitter (local)", 0, 0, 1e-4, 0.02, 1.3),
        "shimmer_local": call([sound, pulses], "Get shimmer (local)", 0, 0, 1e-4, 0.02, 1.3, 1.6),
        "hnr_db": call(sound.to_harmonicity_cc(), "Get mean", 0, 0),
    }
    measures = measures_of(speech)
    assert {name: measures[name] for name in wanted} == pytest.approx(wanted, rel=0.03)


def test_cpps_is_praats_with_the_settings_that_clinics_use(speech, sound):
    cepstra = call(sound.extract_part(1, 3), "To PowerCepstrogram", 60, 0.002, 5000, 50)
    settings = "no", 0.01, 0.001, 60, 330, 0.05, "Parabolic", 0.001, 0, "Straight", "Robust"
    ours = measures_of(Audio(speech.samples[16000:48000], 16000))["cpps_db"]
    assert ours == pytest.approx(call(cepstra, "Get CPPS", *settings), abs=0.5)


def test_the_readable_table_has_the_voices_measures_and_its_voiced_descriptors(speech):
    (features,) = voxgraph.run("voice-features", audio=speech)["features"]
    measures, found = measures_of(speech), voxgraph.run("parts/descriptors.yaml", audio=speech)
    assert len(features.names) == 89 and features.values[:37] == pytest.approx(measures.values, nan_ok=True)
    voiced = found["contours"].column("mfcc.c1")[np.isfinite(found["contours"].column("pitch.semitones"))]
    wanted = pytest.approx([voiced.mean(), voiced.std()], rel=0.01)
    assert [features["mfcc.c1.mean"], features["mfcc.c1.sd"]] == wanted
    check_node(voiced_statistics, found["contours"], found["pitch"])


@pytest.mark.filterwarnings("ignore:.*no voice")
@pytest.mark.parametrize("samples", [1, 400, 16000])
def test_silence_and_scraps_give_missing_values(samples):
    measures = measures_of(Audio(silence(1, 16000).samples[:samples], 16000))
    present = {name for name, value in zip(measures.names, measures.values) if not np.isnan(value)}
    assert present - {"voiced_fraction"} == {"duration_s"}


def test_an_interval_over_everything_has_the_recordings_measures(corpus):
    audio = voxgraph.load(corpus / "ann/one.flac", Audio)
    everything = Segments.of([(0, audio.duration, "all")], audio.duration, "take")
    voxgraph.save(Tiers((everything,)), corpus / "ann/one.TextGrid")
    (table,) = voxgraph.run("voice-intervals", audio=corpus, tier="take", **{"cepstral_peak.step": "40ms"})[
        "intervals"
    ]
    whole = measures_of(audio)
    assert list(table["label"]) == ["all"]
    assert [table[name][0] for name in whole.names] == pytest.approx(whole.values, nan_ok=True)


def test_vowels_writes_textgrids_that_give_its_table_again(corpus, tmp_path):
    first = voxgraph.run("vowels", audio=corpus, points=[50], out=tmp_path / "study")["vowels"]
    again = voxgraph.run("vowel-formants", audio=corpus, textgrids=tmp_path / "study/alignment", points=[50])
    assert again["vowels"]["f2_hz"] == pytest.approx(first["f2_hz"], nan_ok=True)
    front, back = (np.isin(first["vowel"], vowels) for vowels in (["AE"], ["AO", "OW"]))
    assert np.median(first["f2_hz"][front]) > 1.3 * np.median(first["f2_hz"][back])


def test_vowel_formants_follows_a_corrected_textgrid(corpus, tmp_path):
    (tmp_path / "grids/ann").mkdir(parents=True)
    voxgraph.save(Tiers((Segments.of([(1, 1.2, "IY1")], 11),)), tmp_path / "grids/ann/one.TextGrid")
    table = voxgraph.run("vowel-formants", audio=corpus, textgrids=tmp_path / "grids", points=[25, 75])[
        "vowels"
    ]
    assert [row[:2] for row in table.rows()] == [("ann/one", "ann")] * 2
    assert table["time"] == pytest.approx([1.05, 1.15])


@pytest.mark.parametrize("knock", [np.random.default_rng(0).uniform(-1, 1, 200), np.sin(np.arange(200))])
def test_a_knock_after_quiet_speech_leaves_its_pitch_and_periodicity(speech, knock):
    quiet = np.concatenate([0.02 * speech.samples, np.zeros(16000)])
    knocked = quiet.copy()
    knocked[-4000:-3800] = 0.99 * knock
    before, after = voxgraph.run("voice", audio=[Audio(quiet, 16000), Audio(knocked, 16000)])["measures"]
    for name in ("voiced_fraction", "f0_median_hz", "hnr_db", "jitter_local"):
        assert after[name] == pytest.approx(before[name], rel=0.03), name
