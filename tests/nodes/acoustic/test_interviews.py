"""Transcripts as people make them. Each should give the times that the plain text gives."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import soundfile

import voxgraph
from voxgraph import Audio, Conversation, Doubt, Recording, Segments, Tiers, Transcript
from voxgraph.testing import check_node, noise, tone, vowel
from voxgraph_nodes.acoustic.alignment import align
from voxgraph_nodes.acoustic.hmm.transcript_graph import Written
from voxgraph_nodes.acoustic.text.asides import line_parts, unlikely_asides
from voxgraph_nodes.acoustic.text.utterances import look_up_words
from voxgraph_nodes.acoustic.timing.channels import choose_channels
from voxgraph_nodes.acoustic.timing.leniency import timed_visits
from voxgraph_nodes.signal.voices import own_channels

DEMO = Path(voxgraph.__file__).parent / "cli" / "demo"

pytestmark = pytest.mark.filterwarnings("error::voxgraph.Doubt")


@pytest.fixture(scope="module")
def plain(reading):
    return align(reading, verbatim=True).words


@pytest.fixture(scope="module")
def halves(reading, plain):
    """The sound and the text of the reading, before and after its longest pause."""
    count = int(np.argmax(plain["start"][1:] - plain["end"][:-1])) + 1
    cut = round((plain["start"][count] + plain["end"][count - 1]) * 8000)
    return list(zip(np.split(reading.samples, [cut]), map(" ".join, np.split(plain["word"], [count]))))


def assert_same_words(found, expected, delay=0.0):
    assert list(found["word"]) == list(expected["word"])
    for edge in ("start", "end"):
        np.testing.assert_allclose(found[edge] - delay, expected[edge], atol=0.06)


@pytest.mark.parametrize(
    ("line", "asides"),
    [
        ("Ann: So, yes", [("name", "Ann")]),
        ("[00:01:12] Dr. Ann Lee: So", [("time", "[00:01:12]"), ("name", "Dr. Ann Lee")]),
        ("Speaker 1  0:03", [("name", "Speaker 1"), ("time", "0:03")]),
        ("SPEAKER_00 (01:12): so", [("name", "SPEAKER_00"), ("time", "(01:12)")]),
        ("Lee, Ann: So", [("name", "Lee, Ann")]),
        ("12 B:\tso. Ann: no", [("time", "12"), ("name", "B"), ("name", "Ann")]),
        ("so {LG} <cough> (( )) (0.4)", [("note", note) for note in ("{LG}", "<cough>", "(( ))", "(0.4)")]),
        ("th- the well-fed -- cat--", [("false start", "th-")]),
        ("see http://a.org and 2 + 2 = 4 for 20°", []),
    ],
)
def test_what_may_not_have_been_said_is_found(line, asides):
    assert [(kind, text) for kind, text in line_parts(line) if kind] == asides


@pytest.mark.parametrize(
    ("text", "asides"),
    [
        (
            "Tape 7\n\nDate: 3 March\nPlace: Leeds\n\nAnn: So",
            ["Tape 7", "Date: 3 March", "Place: Leeds", "Ann"],
        ),
        ("Ann: Hi.\nBob: Hello.\n\nCy: So", ["Ann", "Bob", "Cy"]),
        ("0:01 Speaker 1\nSo then\n0:05 Ann\nNo", ["0:01", "Speaker 1", "0:05", "Ann"]),
        ("ANN LEE\nSo then.\n\nGuest 2\nNo.", ["ANN LEE", "Guest 2"]),
        ("We bought it at the big Garage: a spoon", []),
        ("Heed\nHid\nHEAD\nHAD\nHOD", []),
        ("0:01 So\n0:02 Then\n0:03 No", ["0:01", "0:02", "0:03"]),
    ],
)
def test_headers_and_names_on_lines_of_their_own_are_found(reading, text, asides):
    (utterance,) = look_up_words(reading, text=text, asides=True)
    assert list(dict.fromkeys(word.aside[1] for word in utterance.words if word.aside)) == asides


def test_a_pipeline_that_marks_expected_phones_gets_every_word(reading):
    text = f"{reading.transcript.text} Several purple umbrellas"
    assert (
        align(reading, text=text, phones_column="phones", least_confidence=0).words["word"][-1] == "umbrellas"
    )


def test_tiers_that_hold_no_transcript_are_named(reading):
    with pytest.raises(ValueError, match="Of the tiers gloss, name one with audio"):
        align(replace(reading, transcript=None, tiers=Tiers((Segments.of([], 1, "gloss"),))))


def test_names_times_notes_and_a_title_are_listed_and_move_nothing(reading, plain, halves):
    (_, first), (_, second) = halves
    untidy = second.replace(" the ", " th- the ", 1)
    found = align(
        reading, text=f"Tape 7, Leeds\n[00:00:00] Ann: {first} [laughs]\nBOB: (0.4) {untidy} {{LG}} [東京]"
    )
    assert_same_words(found.words, plain)
    assert found.tiers.names == ("Ann - words", "Ann - phones", "BOB - words", "BOB - phones")
    assert " ".join(found.tiers["BOB - words"].labels) == second
    assert list(found.words["speaker"]) == ["Ann"] * len(first.split()) + ["BOB"] * len(second.split())
    assert " | ".join(found.left_out["text"]) == (
        "Tape 7, Leeds | [00:00:00] | Ann | [laughs] | BOB | (0.4) | th- | {LG} | [東京]"
    )
    assert len(found.phones) == sum(len(phones.split()) for phones in found.words["phones"])


def test_what_looks_like_a_name_or_a_note_stays_if_it_was_said(reading, plain):
    text = reading.transcript.text.replace("bath", "bath:").replace("daughter", "[daughter]")
    found = align(reading, text=text.replace("tomato", "\nTomato:"))
    assert [word.lower() for word in found.words["word"]] == [word.lower() for word in plain["word"]]
    assert (found.tiers.names, len(found.left_out)) == (("words", "phones"), 0)


def test_a_note_that_describes_a_sound_needs_more_evidence_than_other_asides(reading):
    text = "[00:01] Ann: So (laughs) at 3:30 (or four) {LG}.\nBob: Yes [door slams].\nAnn: [sic] (since then)"
    (utterance,) = look_up_words(reading, text=text, asides=True)
    unlikely = {text for _, text in unlikely_asides(utterance.words)}
    assert unlikely == {"[00:01]", "Ann", "(laughs)", "{LG}", "[door slams]", "[sic]"}


def test_an_aside_that_fits_little_worse_than_the_other_words_was_said():
    # Three words of one phone. The second fits worse than a gap would, but far better than a pause.
    evidence = np.full((400, 13), -9.0, np.float32)
    states = np.repeat(np.arange(9), [30, 35, 35, 65, 70, 65, 30, 35, 35])
    evidence[np.arange(400), states] = np.repeat([0, -1.4, 0], [100, 200, 100])
    evidence[np.arange(100, 300), 9 + np.arange(200) % 3] = 0

    def placed(**aside):
        words = [Written([(0,)]), Written([(1,)], ("note", "(so)"), **aside), Written([(2,)])]
        return set(timed_visits(evidence, words, with_gaps=True)[0].words)

    assert 1 in placed()
    assert 1 not in placed(is_unlikely=True)


def test_a_long_vowel_of_another_accent_is_not_taken_for_other_sound(reading):
    english = voxgraph.load(DEMO / "accent.flac", Audio)
    lenient, strict = (
        align(english, reading.transcript, verbatim=verbatim).words for verbatim in (False, True)
    )
    assert_same_words(lenient, strict)


@pytest.mark.parametrize("note", ["[laughs]", "th-"])
def test_a_note_elsewhere_does_not_cut_such_a_vowel_short(reading, note):
    english, text = voxgraph.load(DEMO / "accent.flac", Audio), reading.transcript.text
    both = Audio(np.append(reading.samples, english.samples), 16000)
    found = align(both, text=f"Ann: {text} {note}\nBea: {text}")
    assert_same_words(found.words, align(both, text=f"{text} {text}", verbatim=True).words)


@pytest.mark.parametrize("start", [32000, 38000])
@pytest.mark.parametrize("note", ["[phone buzzes]", "(traffic)", "[hums]"])
def test_a_note_is_not_placed_on_the_sound_that_it_describes(plain, halves, note, start):
    (before, first), (after, second) = halves
    sound = after[start : start + 7000][::-1]
    found = align(Audio(np.concatenate([before, sound, after]), 16000), text=f"{first} {note} {second}")
    assert list(found.words["word"]) == list(plain["word"])
    assert note in list(found.left_out["text"])


@pytest.mark.parametrize("before_pause", [True, False])
def test_a_slow_vowel_that_is_not_the_lexicon_s_stays_in_its_word(before_pause):
    # The second word's last state sounds for 0.6 s like state 9, which no word has.
    states = np.repeat(
        [12, 0, 1, 2, 3, 4, 9, 12, 6, 7, 8], [9, 5, 5, 5, 5, 5, 60, 20 * before_pause, 5, 5, 5]
    )
    evidence = np.where(states[:, None] == np.arange(13), 0, -12).astype(np.float32)
    evidence[states == 9, 5] = -4
    visits, _ = timed_visits(evidence, [Written([(phone,)]) for phone in range(3)], with_gaps=True)
    assert set(visits.spread(visits.words)[states == 9]) == {1}


def test_a_first_vowel_after_an_unsaid_note_starts_the_recording(reading, plain):
    sound = Audio(reading.samples[round(plain["start"][0] * 16000) + 400 :], 16000)
    assert align(sound, text=f"[東京] {reading.transcript.text}").words["start"][0] < 0.03


def test_music_and_speech_that_nobody_wrote_down_move_nothing(reading, plain, halves):
    notes = [sum(tone(hz * k, 0.7).samples / k for k in range(1, 7)) / 20 for hz in (196, 247, 165, 220)]
    (before, _), (_, second) = halves
    audio = Audio(np.concatenate([*notes, reading.samples]), 16000)
    with pytest.warns(Doubt, match="does not match the text from"):
        found = align(audio, text=second, least_confidence=0.9)
    assert_same_words(found.words, plain.take(slice(-len(second.split()), None)), 2.8)
    assert set(found.left_out["reason"]) == {"sound that is not in the text"}
    assert found.left_out["end"][-1] == pytest.approx(2.8 + len(before) / 16000, abs=0.5)


@pytest.mark.parametrize("formants", [(750, 1250, 2600), (300, 2300, 3000), (400, 800, 2400)])
def test_no_word_is_drawn_out_over_a_held_note(reading, formants):
    sung = np.concatenate([vowel(hz, formants, 1).samples for hz in (150, 200)])
    sung *= reading.samples.std() / sung.std()
    audio = Audio(np.concatenate([sung, reading.samples, sung]), 16000)
    words = align(audio, reading.transcript, least_confidence=0).words
    assert words["start"][0] > 1.8 and words["end"][-1] < 2.2 + reading.duration


@pytest.mark.parametrize("copies", [1, 60])
@pytest.mark.parametrize("place", [0, 9, 99])
def test_words_that_nobody_said_are_listed_and_not_placed(reading, plain, place, copies):
    unsaid = " ".join(["several purple umbrellas"] * copies)
    with pytest.warns(Doubt, match=f"left out {3 * copies} of its words"):
        found = align(reading, text=" ".join([*plain["word"][:place], unsaid, *plain["word"][place:]]))
    assert_same_words(found.words, plain)
    assert [row[2:] for row in found.left_out.rows()] == [(unsaid, "not heard")]


@pytest.mark.parametrize("note", ["[laughs]", "Subtitles by volunteers"])
def test_a_line_over_other_sound_or_hiss_is_not_placed(reading, plain, note):
    laugh, end = reading.samples[20000:52000][::-1], reading.duration
    audio = Audio(np.concatenate([reading.samples, laugh, noise(2, level=0.001).samples]), 16000)
    spans = [
        (0, end, reading.transcript.text),
        (end, end + 2, note),
        (end + 2, end + 4, "Good night all"),
    ]
    with pytest.warns(Doubt, match="does not match the text"):
        found = align(audio, Transcript("", Segments.of(spans, audio.duration)))
    assert_same_words(found.words, plain)
    assert [text for text in found.left_out["text"] if text] == [note, "Good night all"]


@pytest.mark.parametrize("late", [-0.4, 0.5])
@pytest.mark.parametrize("names", [("", ""), ("<v Ann>", "<v Bob>")])
def test_subtitles_that_are_timed_for_the_eye_cut_no_word(reading, plain, tmp_path, names, late):
    first, second = map(" ".join, np.split(plain["word"], [16]))
    change = f"00:{plain['start'][16] + late:06.3f}"
    cues = (
        f"WEBVTT\n\n00:00.800 --> {change}\n{names[0]}{first}\n\n{change} --> 00:10.300\n{names[1]}{second}\n"
    )
    (tmp_path / "x.vtt").write_text(cues)
    found = align(reading, voxgraph.load(tmp_path / "x.vtt", Transcript))
    assert_same_words(found.words, plain)
    assert found.tiers["Bob" if names[1] else "utterances"].labels[-1] == second


@pytest.fixture(scope="module")
def at_once(halves, tmp_path_factory):
    """Two people who start together, with Ann on the second channel, and tiers that do not tell."""
    path, length = tmp_path_factory.mktemp("both") / "talk.wav", max(len(sound) for sound, _ in halves)
    channels = [np.pad(sound, (0, length - len(sound))) for sound, _ in halves]
    soundfile.write(path, np.column_stack(channels[::-1]), 16000)
    seconds = length / 16000
    tiers = (
        Segments.of([(0, seconds, text)], seconds, name) for (_, text), name in zip(halves, ("Ann", "Bob"))
    )
    voxgraph.save(Tiers(tuple(tiers)), path.with_suffix(".TextGrid"))
    return path


def test_people_who_talk_at_once_are_aligned_on_their_own_channels(at_once, halves):
    result = voxgraph.run("align", audio=at_once)
    tiers, words = result["alignment"], result["words"]
    assert tiers.names[4:] == ("Ann", "Bob", "overlaps")
    for (sound, text), name in zip(halves, ("Ann", "Bob")):
        assert tiers[name].labels == (text,)
        assert_same_words(words.take(words["speaker"] == name), align(Audio(sound, 16000), text=text).words)
    times = np.arange(0, 4, 0.01)
    both = (tiers["Ann - words"].at(times) >= 0) & (tiers["Bob - words"].at(times) >= 0)
    assert np.mean(both == (tiers["overlaps"].at(times) >= 0)) > 0.97
    assert words["overlap"].any() and not words["overlap"][-1]
    vowels = {
        name: [span for span in tiers[f"{name} - phones"] if span[2][0] in "AEIOU"] for name in ("Ann", "Bob")
    }
    vowels = {name: Segments.of(spans, 0) for name, spans in vowels.items()}
    assert own_channels(voxgraph.load(at_once, Conversation), vowels) == {"Ann": 2, "Bob": 1}


def test_crosstalk_and_unequal_gains_do_not_hide_whose_channel_it_is(reading, halves):
    (first, said_first), (second, said_second) = halves
    channels = np.array([np.r_[first, second / 3], np.r_[first / 3, second] / 8])
    cut = len(first) / 16000
    spans = Segments.of([(0, cut, said_first), (cut, reading.duration, said_second)], reading.duration)
    audio = Conversation(
        channels.mean(axis=0), 16000, channels=channels, transcript=Transcript("", spans, ("A", "B"))
    )
    assert [one.channel for one in check_node(choose_channels, audio, look_up_words(audio))] == [1, 2]
    with pytest.warns(Doubt, match="averaged because the text does not tell them apart"):
        align(replace(audio, transcript=reading.transcript))


def test_text_that_names_nobody_gets_a_channel_only_if_all_of_it_is_there(reading, plain):
    is_first = np.arange(len(reading.samples)) < plain["start"][-8] * 16000
    audio = Conversation(
        reading.samples / 2, 16000, channels=reading.samples * np.array([is_first, ~is_first])
    )
    for count, channel in ((len(plain), None), (len(plain) - 8, 1)):
        (utterance,) = choose_channels(audio, look_up_words(audio, text=" ".join(plain["word"][:count])))
        assert utterance.channel == channel


def test_only_a_conversation_keeps_its_channels(at_once):
    with pytest.warns(Doubt, match="hold different voices"):
        voxgraph.load(at_once, Recording)
    np.testing.assert_allclose(
        voxgraph.load(at_once, Conversation).channels.T, soundfile.read(at_once)[0], atol=3e-4
    )


def test_refining_a_stretch_at_a_time_moves_no_word(reading, plain, monkeypatch):
    monkeypatch.setattr("voxgraph_nodes.acoustic.timing.refining.STRETCH_SECONDS", 0.1)
    words = align(reading, verbatim=True).words
    assert np.abs([words[edge] - plain[edge] for edge in ("start", "end")]).max() < 0.005
