"""Accents that are learnt, and given to other speech. The demo's source is new to the bundled ones."""

from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
import pytest

import voxgraph
from voxgraph import Audio, Corpus, Doubt, PipelineError, Recording, RunError, Segments, Transcript
from voxgraph.pipeline.check import check
from voxgraph.testing import check_node, noise, silence, tone
from voxgraph_nodes.accent.envelope import envelope
from voxgraph_nodes.accent.labels import Labels, label_reading, phrases
from voxgraph_nodes.accent.learnt.aiming import aim_at_accent
from voxgraph_nodes.accent.learnt.learning import learn_accent, measure_sounds
from voxgraph_nodes.accent.learnt.model import AccentModel, bundled_accents
from voxgraph_nodes.accent.learnt.naming import name_sounds
from voxgraph_nodes.accent.learnt.sounds import SOUNDS, from_words
from voxgraph_nodes.accent.learnt.speaker import scaling, separate_voice
from voxgraph_nodes.accent.learnt.tokens import BANDS, LENGTH, Tokens, predicted
from voxgraph_nodes.acoustic.posteriorgram import posteriorgram
from voxgraph_nodes.acoustic.recognition import recognise
from voxgraph_nodes.acoustic.text.lexicon import Lexicon
from voxgraph_nodes.phones import ipa
from voxgraph_nodes.signal.resampling import resample

AMERICAN, BRITISH = bundled_accents()


@pytest.fixture(scope="module")
def text(demo):
    return (demo / "source.txt").read_text()


@pytest.fixture(scope="module")
def convert(source, text):
    return lambda **inputs: voxgraph.run("accent", cache=False, **{"source": source, "text": text} | inputs)


@pytest.fixture(scope="module")
def in_british(convert):
    return convert(accent="british")


@pytest.fixture(scope="module")
def sounds(source, text, mine):
    return check_node(name_sounds, source, mine.reading.envelope, label_reading(source, text=text))


def at_speeds(audio, text, count):
    """As many different recordings of ten seconds."""
    said = Transcript(text) if text else None
    return [
        Recording(audio.samples * (1 - n / 50), audio.rate + 100 * n, transcript=said) for n in range(count)
    ]


@pytest.fixture(scope="module")
def model(accent, text, tmp_path_factory):
    """The path of an accent that is learnt from the demo's English reader."""
    out = tmp_path_factory.mktemp("learnt")
    voxgraph.run("learn-accent", audio=at_speeds(accent, text, 7), out=out, cache=False, jobs=1)
    return out / "model.npz"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["Bath B AE TH", "trap T R AE P"], "B BATH TH T R AE P"),
        (["bother B AA DH ER", "father F AA DH ER"], "B LOT DH LETTER F AA DH LETTER"),
        (["car K AA R", "door D AO R"], "K START D NORTH"),
        (["far F AA R", "off AO F"], "F AA R CLOTH F"),
        (["city S IH T IY", "attack AX T AE K"], "S IH CITY HAPPY AX T AE K"),
        (["new N UW", "moon M UW N", "bird B ER D"], "N NEW M UW N B ER D"),
        (["bath B AA TH", "store S T AO", "bird B AH D"], "B BATH TH S T NORTH B ER D"),
    ],
)
def test_phones_are_named_for_their_lexical_sets(words, expected):
    words, ways = zip(*((word, way) for word, *way in map(str.split, words)))
    owners = np.repeat(np.arange(len(words)), list(map(len, ways)))
    names = from_words([*chain(*ways)], np.arange(len(owners)) == len(owners) - 1, owners, words)
    assert " ".join(names).replace(" +", "") == expected


def test_without_words_an_english_readers_silent_rs_are_far_likelier_than_others(accent, theirs, text):
    known, guessed = (
        name_sounds(accent, theirs.reading.envelope, label_reading(accent, text=words))
        for words in (text, "")
    )
    with_r = np.isin(SOUNDS, ("START", "NORTH", "LETTER"))
    times = (known.likeliest.starts + known.likeliest.ends) / 2
    chances = (guessed.chances @ with_r)[guessed.likeliest.at(times)]
    written = known.chances @ with_r > 0
    assert chances[written].mean() > 4 * chances[~written].mean()


def test_phones_of_another_language_are_refused(source, mine):
    phones = Segments.of([(0, 1, "ʁ"), (1, 2, "ø"), (2, 3, "a")], source.duration)
    with pytest.raises(ValueError, match="needs English phones"):
        name_sounds(source, mine.reading.envelope, Labels(phones, phones))


def r_colouring(audio):
    """The seconds of r that the recogniser hears."""
    return sum(end - start for start, end, label in recognise(audio) if label in ("R", "ER"))


def medians(vowels, formant, *words):
    rows = vowels.take(np.isin(vowels["word"], words))
    return [np.nanmedian(rows[f"{side}_f{formant}_hz"]) for side in ("source", "target", "result")]


def test_an_american_loses_her_r_and_gains_the_vowels_of_bath_and_hot(in_british, source):
    assert r_colouring(in_british["converted"]) < 0.6 * r_colouring(source)
    for formant, words in ((2, ("bath", "half", "grass")), (1, ("hot", "bottle", "not"))):
        own, target, result = medians(in_british["vowels"], formant, *words)
        assert abs(result - target) < 0.6 * (own - target)


@pytest.mark.parametrize("with_text", [True, False])
def test_going_to_american_brings_an_r_back(convert, accent, text, with_text):
    converted = convert(source=accent, accent="american", text=text * with_text)["converted"]
    assert r_colouring(converted) > r_colouring(accent) + 0.3


def test_a_speaker_who_is_asked_for_her_own_accent_hardly_changes(convert, in_british):
    edits = convert(accent="american")["edits"]
    assert edits["spectrum_db"].mean() < 0.2 * in_british["edits"]["spectrum_db"].mean()
    assert np.abs(edits["stretch"] - 1).mean() < 0.01


def test_the_melody_stays_and_strength_zero_gives_the_source(convert, in_british, source):
    assert np.nanmax(np.abs(in_british["edits"]["semitones"])) == 0
    np.testing.assert_array_equal(convert(accent="british", strength=0)["converted"].samples, source.samples)


def test_a_folder_of_different_voices_is_converted_with_no_flag(source):
    deep = resample(Audio(source.samples[:48000], 12000), rate=16000)
    sources = {"high": Audio(source.samples[:48000], 16000), "deep": deep}
    result = voxgraph.run("accent", source=sources, accent="british", jobs=1)
    assert list(result.status["status"]) == ["ok", "ok"]


def test_the_report_shows_the_source_and_the_result(convert, tmp_path):
    convert(accent="british", out=tmp_path, report=True)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert [f">{name}</h3>" in page for name in ("source", "teacher", "result")] == [True, False, True]


def test_a_textgrid_in_ipa_and_a_choice_of_words_are_obeyed(convert, in_british):
    words, phones = in_british["phones"]
    grid = voxgraph.Tiers((words, replace(phones, labels=tuple(map(ipa, phones.labels)))))
    edits = convert(accent=BRITISH, text="", alignment=grid, only_words=["bath"])["edits"]
    assert list(edits["phone"][edits["status"] == "changed"]) == ["b", "æ", "θ"]
    assert edits["spectrum_db"][(edits["word"] == "bath") & (edits["phone"] == "æ")] > 4


def test_a_learnt_accent_converts_and_is_aimed_at_by_pronounce(convert, model, source, text):
    assert r_colouring(convert(accent=model)["converted"]) < 0.7 * r_colouring(source)
    by_model, by_name, american = (
        voxgraph.run("pronounce", audio=source, text=text, accent=accent)["scores"]["phone"].tolist()
        for accent in (model, "british", "american")
    )
    assert by_model == by_name != american


def test_pronounce_expects_the_short_bath_of_a_northern_accent(source, text):
    weights = BRITISH.weights.copy()
    weights[SOUNDS.index("BATH")] = weights[SOUNDS.index("AE")]
    northern = replace(BRITISH, weights=weights)
    words = voxgraph.run("pronounce", audio=source, text=text, accent=northern)["words"]
    expected = dict(zip(words["word"], words["phones"]))
    assert (expected["grass"], expected["park"]) == ("G R AE S", "P AA K")
    assert (northern.card()["pronunciations"], BRITISH.other_sets) == ("british, but for BATH", ())


@pytest.mark.parametrize("with_text", [True, False])
def test_another_model_may_find_the_phones(convert, source, text, with_text):
    result = convert(accent="british", text=text * with_text, model=posteriorgram(bundled="network"))
    assert r_colouring(result["converted"]) < (0.7 if with_text else 0.85) * r_colouring(source)


def test_a_lexicon_may_give_an_english_readers_own_pronunciation(convert, accent):
    lexicon = Lexicon.of([("grass", ("G", "R", "AA", "S"))])
    vowels = convert(source=accent, accent="american", lexicon=lexicon)["vowels"]
    own, _, result = medians(vowels, 2, "grass")
    assert list(vowels["phone"][vowels["word"] == "grass"]) == ["AA"]
    assert result > own + 200


def test_speech_with_a_wrong_text_is_converted_as_with_none(convert, text):
    with pytest.warns(Doubt):
        wrong = convert(accent="british", text=" ".join(text.split()[::-1]))["converted"]
    assert np.array_equal(wrong.samples, convert(accent="british", text="")["converted"].samples)


def test_a_tune_is_left_alone(mine):
    notes = [tone(hz, 0.2).samples for hz in np.random.default_rng(0).uniform(150, 400, 40)]
    phones = Segments.of([(n / 5, (n + 1) / 5, "UW") for n in range(40)], 8)
    with pytest.warns(Doubt, match="not like English speech"):
        sounds = name_sounds(
            Audio(np.concatenate(notes), 16000), mine.reading.envelope, Labels(phrases(phones), phones)
        )
    assert not sounds.trusted.any()


def test_a_teachers_telephone_and_level_are_not_learnt(source, mine, sounds):
    def hisses(*recordings):
        lessons = [
            measure_sounds(audio, envelope(audio, mine.pitch), mine.pitch, sounds) for audio in recordings
        ]
        copies = [replace(lesson, digest=str(n)) for n, lesson in enumerate(lessons * 4)]
        return learn_accent(Corpus.of(copies)).weights[SOUNDS.index("S"), :, BANDS].astype(float)

    narrow, quiet = resample(source, rate=8000), Audio(source.samples / 30, source.rate)
    assert np.abs(hisses(narrow, quiet) - hisses(source, source)).mean() < 1


def test_the_card_says_what_was_heard_and_what_was_not(model, accent):
    card = voxgraph.load(model, AccentModel).card()
    assert card["heard"].startswith(
        f"{sum(len(accent.samples) / (16000 + 100 * n) for n in range(7)) / 60:.1f} minutes"
    )
    lacking = set(card["lacks"].split())
    assert ({"ZH", "NEAR", "SH"} <= lacking, {"BATH", "OY"} & lacking) == (True, set())
    assert model.stat().st_size < 400_000


def test_a_known_accent_is_recovered_through_a_strange_voice(source, sounds, mine):
    """The tokens are made from an accent that is the American one with a darker, longer BATH."""
    bath, weights = SOUNDS.index("BATH"), AMERICAN.weights.astype(np.float32)
    weights[bath, :, 30:45] -= 10
    weights[bath, :, LENGTH] += 0.4
    lesson = check_node(measure_sounds, source, envelope(source, mine.pitch), mine.pitch, sounds)
    measures = predicted(lesson.tokens.causes, weights)
    measures[..., BANDS] = measures[..., BANDS] @ scaling(1 / 1.1) + np.linspace(-50, -70, 80)
    measures[..., LENGTH] -= 2.5
    tokens = Tokens(lesson.tokens.causes, measures, np.full(len(measures), 160 * 1.1 ** (1 / 0.27)))
    learnt = check_node(
        learn_accent, Corpus.of([replace(lesson, tokens=tokens, digest=str(n)) for n in range(9)])
    )
    moved = predicted(tokens.causes, learnt.weights - AMERICAN.weights).mean(axis=1)
    is_bath = tokens.causes[:, bath] > 0
    assert moved[is_bath, 33:42].mean() == pytest.approx(-10, abs=2.5)
    assert moved[is_bath, LENGTH].mean() == pytest.approx(0.4, abs=0.1)
    assert np.abs(moved[~is_bath, BANDS]).mean() < 1
    assert learnt.dictionary == "american"


@pytest.mark.parametrize(("count", "copies"), [(5, 1), (1, 8)])
def test_under_a_minute_is_refused_and_copies_do_not_count(source, sounds, mine, count, copies):
    lesson = measure_sounds(source, mine.reading.envelope, mine.pitch, sounds)
    with pytest.raises(ValueError, match=f"last {int(count * source.duration)} s .* at least a minute"):
        learn_accent(Corpus.of([replace(lesson, digest=str(n)) for n in range(count)] * copies))


@pytest.mark.parametrize("audio", [silence(2), noise(2)])
def test_what_is_not_speech_is_neither_learnt_from_nor_converted(convert, audio):
    with pytest.raises(RunError, match="1 of 1 items failed"):
        voxgraph.run("learn-accent", audio=audio)
    with pytest.raises(RunError, match="silent"):
        convert(source=audio, accent="british", text="")


def test_one_word_is_converted(convert, in_british, source):
    start, end = next((start, end) for start, end, word in in_british["phones"]["words"] if word == "bath")
    word = Audio(source.samples[round((start - 0.02) * 16000) : round((end + 0.02) * 16000)], 16000)
    own, _, result = medians(convert(source=word, accent="british", text="bath")["vowels"], 2, "bath")
    assert result < own - 200


def test_an_american_is_found_to_be_one_and_her_labels_are_trusted(mine, sounds):
    speaker = check_node(separate_voice, mine.reading, sounds, BRITISH)
    np.testing.assert_array_equal(speaker.weights, AMERICAN.weights)
    assert (
        check_node(aim_at_accent, mine.reading, sounds, speaker, BRITISH).match.column("trust").mean() > 0.6
    )


@pytest.mark.parametrize("field", ["weights", "formants_hz", "counts", "labels"])
def test_a_damaged_accent_is_refused(field):
    with pytest.raises(ValueError, match=r"the model's|other sounds"):
        replace(BRITISH, **{field: getattr(BRITISH, field)[1:]})


def test_a_name_means_the_bundled_accent_unless_it_is_a_folder_of_readings(bench, demo, caplog):
    def given():
        checked = check("accent", {"source": demo / "source.flac", "accent": "british"})
        return [given.value for given in checked.inputs.values()][1]

    bench.run(bench.pipeline("loud: {use: toy_gain, audio: $audio}"), audio=silence(), out="british")
    assert given() == AccentModel.bundled["british"]
    Path("british").rename("earlier")
    bench.sounds(1, "british")
    assert (given(), "is the folder here" in caplog.text) == ("british", True)
    with pytest.raises(PipelineError, match="Did you mean 'american'"):
        check("accent", {"source": "british", "accent": "amercan"})


@pytest.mark.parametrize(
    ("step", "accents"),
    [
        ("accent.yaml, source: $audio, accent: british", ["british"]),
        ("accent.yaml, source: $audio, accent: $audio", []),
        ("pronounce.yaml, audio: $audio, accent: $name", ["british"]),
        ("pronounce.yaml, audio: $audio", ["american"]),
    ],
)
def test_a_calling_pipeline_may_name_an_accent(bench, step, accents):
    inputs = "audio: Conversation, name: {type: str, default: british}"
    pipeline = bench.pipeline(f"inner: {{use: {step}}}", inputs=inputs, outputs="[audio]")
    assert [
        given.value.stem
        for given in check(pipeline, {"audio": "a.wav"}).inputs.values()
        if given.value != "a.wav"
    ] == accents
