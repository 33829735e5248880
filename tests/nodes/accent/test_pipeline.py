import warnings

import numpy as np
import pytest
import soundfile

import voxgraph
from voxgraph import Audio
from voxgraph.testing import noise, silence
from voxgraph_nodes.accent.loudness import active_power
from voxgraph_nodes.acoustic.alignment import align
from voxgraph_nodes.signal.resampling import resample

pytestmark = pytest.mark.filterwarnings("ignore:.*left alone")


@pytest.fixture(scope="module")
def convert(source, accent):
    return lambda **inputs: voxgraph.run(
        "accent", cache=False, **{"source": source, "accent": accent} | inputs
    )


@pytest.fixture(scope="module")
def text(demo):
    return (demo / "source.txt").read_text()


@pytest.fixture(scope="module")
def result(convert):
    return convert()


def remaining(vowels):
    """The median distance from the result's vowels to the target's, over that from the source's."""
    hz = {
        side: np.log([vowels[f"{side}_f{n}_hz"] for n in (1, 2, 3)])
        for side in ("source", "target", "result")
    }
    after, before = (np.linalg.norm(hz[side] - hz["target"], axis=0) for side in ("result", "source"))
    return np.nanmedian(after) / np.nanmedian(before)


def test_vowels_move_toward_the_other_readers(result):
    assert remaining(result["vowels"]) < 0.8


def test_r_colouring_weakens(convert, text):
    vowels = convert(text=text)["vowels"]
    coloured = vowels.take(vowels["phone"] == "ER")
    assert np.nanmedian(coloured["result_f3_hz"] - coloured["source_f3_hz"]) > 150


def test_word_lengths_move_toward_the_other_readers(result, source, accent, text):
    tiers = (align(audio, text=text).tiers["words"] for audio in (source, accent, result["converted"]))
    own, other, new = (np.log(tier.ends - tier.starts) for tier in tiers)
    assert np.abs(new - other).mean() < 0.7 * np.abs(own - other).mean()


def test_strength_zero_gives_the_source_exactly(convert, source):
    result = convert(strength=0)
    np.testing.assert_array_equal(result["converted"].samples, source.samples)
    assert "changed" not in result["edits"]["status"]


def test_more_strength_changes_more(convert, result):
    weak, usual, strong = (run["edits"] for run in (convert(strength=0.5), result, convert(strength=3)))
    assert weak["spectrum_db"].mean() < usual["spectrum_db"].mean() < strong["spectrum_db"].mean()
    assert weak["stretch"].std() < usual["stretch"].std() < strong["stretch"].std()


@pytest.mark.parametrize(("rate", "peak"), [(8000, 0.02), (48000, 0.999)])
def test_rate_and_loudness_are_kept_without_clipping(convert, source, rate, peak):
    samples = resample(source, rate=rate).samples
    given = Audio(samples * peak / np.abs(samples).max(), rate)
    result = convert(source=given)
    converted = result["converted"]
    assert converted.rate == rate
    assert np.abs(converted.samples).max() < 1
    assert 10 * np.log10(active_power(converted) / active_power(given)) == pytest.approx(0, abs=0.5)
    assert remaining(result["vowels"]) < 0.85


def test_one_word_changes_and_the_rest_does_not(convert, source, text):
    result = convert(text=text, only_words=["bath"], change=["spectrum"])
    changed = result["edits"].take(result["edits"]["status"] == "changed")
    assert set(changed["word"]) == {"bath"}
    before, after = source.samples, result["converted"].samples
    moved = np.flatnonzero(np.abs(after - before * (after[-40000:].std() / before[-40000:].std())) > 1e-3)
    assert (
        changed["start"][0] - 0.04
        < moved[0] / source.rate
        < moved[-1] / source.rate
        < changed["end"][-1] + 0.04
    )


def test_a_corrected_textgrid_is_obeyed(bench, demo):
    command = ["run", "accent", f"source={demo / 'source.flac'}", f"accent={demo / 'accent.flac'}"]
    assert bench.cli(*command, "-o", "first").exit_code == 0
    grid = (bench.folder / "first/phones.TextGrid").read_text(encoding="utf-8")
    bench.write("mine.TextGrid", grid.replace('"AA"', '"ɑ"', 1))
    assert bench.cli(*command, "alignment=mine.TextGrid", "only_phones=ɑ", "-o", "second").exit_code == 0
    assert [row["phone"] for row in bench.table("second/edits.csv") if row["status"] == "changed"] == ["ɑ"]


@pytest.mark.parametrize("audio", [silence(3), noise(3)])
def test_no_speech_is_refused(convert, audio):
    with pytest.raises(Exception, match="silent, whispered or only noise"):
        convert(accent=audio)


@pytest.mark.filterwarnings("error:.*may be another word")
@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("english71", "english24"),
        ("english145", "english156"),
        ("mandarin1", "english77"),
        ("arabic1", "english117"),
    ],
)
def test_real_readers_come_nearer_to_each_other(convert, data, one, other):
    result = convert(source=data / f"accents/{one}.mp3", accent=data / f"accents/{other}.mp3")
    assert np.mean(result["edits"]["status"] == "changed") > 0.8
    assert remaining(result["vowels"]) < 0.85
    again = convert(source=result["converted"], accent=data / f"accents/{other}.mp3")
    assert again["edits"]["spectrum_db"].mean() < 0.8 * result["edits"]["spectrum_db"].mean()


def test_a_conversion_toward_itself_keeps_the_length_to_a_frame(convert, source):
    assert convert(accent=source)["converted"].duration == pytest.approx(source.duration, abs=0.01)


def test_a_conversion_with_no_change_of_timing_keeps_every_sample(convert, source):
    assert len(convert(change=["spectrum", "intonation"])["converted"].samples) == len(source.samples)


def bath(audio, text, times):
    """That word of a reading, several times over, with pauses between."""
    words = align(audio, text=text).tiers["words"]
    start, end = (int(words.starts[words.labels.index(word)] * audio.rate) for word in ("bath", "my"))
    pause = noise(0.4, level=1e-4).samples
    return Audio(np.concatenate([pause, *[audio.samples[start:end], pause] * times]), audio.rate)


@pytest.mark.filterwarnings("ignore:.*(may be another word|does not match the text)")
@pytest.mark.parametrize(
    ("times", "teacher_times", "word"),
    [(5, 1, ""), (5, 0, "bath"), (1, 0, "bath"), (2, 3, "")],
)
def test_a_word_can_be_practised(convert, source, accent, text, times, teacher_times, word):
    """The teacher says the word so many times, or else the whole text."""
    teacher = bath(accent, text, teacher_times) if teacher_times else accent
    result = convert(source=bath(source, text, times), accent=teacher, text=word, save=["said"])
    if not teacher_times:
        assert 0.7 < result["said"].times.min() < result["said"].times.max() < 1.7
    vowels = result["vowels"].take(result["vowels"]["end"] - result["vowels"]["start"] > 0.08)
    assert len(vowels) == times
    # From the front vowel of American "bath" to the back one of England's.
    assert vowels["source_f2_hz"].min() > 1600
    assert vowels["result_f2_hz"].max() < 1300


def test_a_word_with_no_text_is_found_or_doubted(convert, source, accent, text):
    with warnings.catch_warnings(record=True) as doubts:
        warnings.simplefilter("always")
        times = convert(source=bath(source, text, 1), save=["said"])["said"].times
    assert 0.7 < times.min() < times.max() < 1.7 or "may be another word" in str(doubts[0].message)


def test_a_phrase_is_practised_by_the_text_beside_it(convert, source, accent, text, tmp_path):
    words, theirs = (align(audio, text=text, verbatim=True).tiers["words"] for audio in (source, accent))
    soundfile.write(tmp_path / "me.wav", source.samples[: int(words.ends[3] * source.rate)], source.rate)
    (tmp_path / "me.txt").write_text("After a hot bath")
    result = convert(source=tmp_path / "me.wav", save=["said"])
    assert set(result["edits"]["word"]) == {"After", "a", "hot", "bath"}
    assert np.percentile(result["said"].times, 90) == pytest.approx(theirs.ends[3], abs=0.2)


def test_a_word_that_the_teacher_never_said_is_doubted(convert, source, accent, text):
    with pytest.warns(voxgraph.Doubt, match="may be another word"):
        convert(source=bath(source, text, 1), accent=Audio(accent.samples[-3 * accent.rate :], accent.rate))


@pytest.mark.parametrize(
    "notes",
    ["Recorded on Monday in the small booth.", "Записано в понедельник", "so on " * 900],
    ids=["en", "ru", "long"],
)
def test_notes_beside_the_source_are_flagged_and_change_nothing(convert, source, tmp_path, notes):
    soundfile.write(tmp_path / "me.wav", source.samples, source.rate)
    plain = convert(source=tmp_path / "me.wav", accent="british")["converted"]
    (tmp_path / "me.txt").write_text(notes, "utf-8")
    with warnings.catch_warnings(record=True) as doubts:
        warnings.simplefilter("always")
        noted = convert(source=tmp_path / "me.wav", accent="british")["converted"]
    assert any("the text was not used" in str(doubt.message) for doubt in doubts)
    assert np.array_equal(noted.samples, plain.samples)


@pytest.mark.parametrize("other", [{}, {"accent": "british"}], ids=["reading", "learnt"])
def test_the_half_precision_of_long_recordings_hardly_changes_a_conversion(convert, monkeypatch, other):
    full = convert(**other)
    monkeypatch.setattr("voxgraph_nodes.accent.tracks.LONG_ROWS", 0)
    half = convert(**other)
    assert not np.array_equal(half["converted"].samples, full["converted"].samples)
    assert np.nanmean(np.abs(half["edits"]["spectrum_db"] - full["edits"]["spectrum_db"])) < 0.05
