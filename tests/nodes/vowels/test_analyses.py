"""The choice finds known formants, and guidance by other tokens hides no real difference."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import butter, lfilter
from scipy.stats import gmean, zscore

import voxgraph
from voxgraph import Audio, Corpus, Segments, Table, Tiers
from voxgraph_nodes.voice.pitch import pitch
from voxgraph_nodes.vowels.table import vowel_table
from voxgraph_nodes.vowels.tokens import vowel_tokens

IY, AE, UW = ("IY", 290, 2250, 2950), ("AE", 700, 1700, 2450), ("UW", 320, 900, 2300)
AA, AO = ("AA", 760, 1250, 2500), ("AO", 570, 850, 2450)
ENGLISH = [IY, AE, AA, AO, UW]


def table_of(*recordings, ceiling_hz=None, **columns):
    found = [
        vowel_tokens(audio, Tiers((phones,)), pitch(audio), points=[50], ceiling_hz=ceiling_hz)
        for audio, phones in recordings
    ]
    return vowel_table(Corpus.of(found, **columns))


def measured(table, kind="hz"):
    return np.column_stack([table[f"f{n}_{kind}"] for n in (1, 2, 3)])


def truth(tokens):
    return np.array([token[1:] for token in tokens])


@pytest.mark.parametrize("f0_hz, scale", [(100, 1), (190, 1.17), (240, 1.3)])
def test_a_speaker_with_one_token_of_each_vowel(said, f0_hz, scale):
    table = table_of(said(ENGLISH, f0_hz, scale))
    # A harmonic draws a narrow formant to itself.
    assert measured(table) == pytest.approx(scale * truth(ENGLISH), rel=0.03, abs=f0_hz / 3)


def test_a_shift_keeps_its_size_in_one_speakers_tokens(said):
    raised = [("AE", 700 - 50 * step, 1700 + 90 * step, 2450 + 50 * step) for step in range(1, 8)]
    tokens = [AE] * 12 + raised
    table = table_of(said(tokens))
    assert measured(table) == pytest.approx(truth(tokens), rel=0.03, abs=30)
    assert set(table["doubt"]) == {""}


def test_one_speakers_merger_and_fronting_stand_out_from_the_others(said):
    own = [IY, AE, AA, ("AO", *AA[1:]), ("UW", 320, 1750, 2300)]
    table = table_of(said(own), *(said(ENGLISH, f0_hz) for f0_hz in range(100, 130, 5)))
    first = table.take(table["id"] == "0")
    assert measured(first) == pytest.approx(truth(own), rel=0.03, abs=30)
    assert measured(first)[3] == pytest.approx(measured(first)[2], rel=0.005)
    assert set(first["doubt"]) == {""}


def test_vowels_that_english_lacks(said):
    tokens = [
        ("y", 280, 1850, 2150),
        ("ø", 390, 1500, 2200),
        ("ɯ", 320, 1350, 2300),
        ("u", 290, 680, 2300),
    ] * 5
    assert measured(table_of(said(tokens))) == pytest.approx(truth(tokens), rel=0.03, abs=35)


def test_a_booming_microphone_moves_f1_less_than_in_praats_analysis(said):
    audio, phones = said(ENGLISH, 100)
    boom = lfilter(*butter(2, 120, fs=audio.rate), audio.samples)
    recording = Audio((audio.samples + 3 * boom) / 4, audio.rate), phones
    ours, praats = (table_of(recording, ceiling_hz=hz)["f1_hz"] - truth(ENGLISH)[:, 0] for hz in (None, 5000))
    assert np.abs(ours).mean() < 0.8 * np.abs(praats).mean()


def test_each_speaker_is_normalised_by_their_own_rows(said):
    sizes = {"man": (100, 1), "woman": (120, 1.2)}
    recordings = [said(part, *size) for size in sizes.values() for part in (ENGLISH[:2], ENGLISH[2:])]
    table = table_of(*recordings, said([IY, AE] * 3), speaker=["man", "man", "woman", "woman", "two vowels"])
    man, woman, few = (table.take(table["speaker"] == name) for name in (*sizes, "two vowels"))
    for own in (man, woman):
        assert measured(own, "lobanov") == pytest.approx(zscore(measured(own), ddof=1), abs=1e-5)
        assert np.exp(measured(own, "nearey")) == pytest.approx(
            measured(own) / gmean(measured(own), None), 1e-5
        )
    assert measured(woman, "nearey") == pytest.approx(measured(man, "nearey"), abs=0.05)
    assert np.isnan(measured(few, "lobanov")).all()


@pytest.fixture(scope="module")
def children(data):
    """The tokens of Hillenbrand's children who did not set the constants, and their corrected formants."""
    with (data / "vowels/manifest.csv").open() as file:
        rows = list(csv.DictReader(file))
    unseen = sorted({row["speaker"] for row in rows})[1::2]
    rows, found = [row for row in rows if row["speaker"] in unseen and row["group"] == "child"], []
    for row in rows:
        audio = voxgraph.load(data / "vowels" / row["path"], Audio)
        phones = Segments.of(
            [(float(row["vowel_start"]), float(row["vowel_end"]), row["vowel"])], audio.duration
        )
        found.append(vowel_tokens(audio, Tiers((phones,)), pitch(audio), points=[20, 50, 80]))
    true = [
        [float(row[f"f{n}_{point}"] or "nan") for n in (1, 2, 3)] for row in rows for point in (20, 50, 80)
    ]
    return Corpus.of(found, speaker=[row["speaker"] for row in rows]), np.array(true)


def errors(children, labels=None):
    tokens, true = children
    if labels is not None:
        tokens = tokens.holding(
            replace(own, table=Table({**own.table.columns, "vowel": [label]}))
            for own, label in zip(tokens, labels)
        )
    return np.abs(measured(vowel_table(tokens)) / true - 1)


def test_other_tokens_bring_childrens_formants_nearer_to_corrected_tracks(children):
    guided, alone = errors(children), errors(children, map(str, range(len(children[0]))))
    assert np.nanmean(guided) < 0.025
    assert np.sum(guided > 0.15) < 0.75 * np.sum(alone > 0.15)


def test_real_tokens_that_sound_like_another_vowel_are_measured_as_they_sound(children):
    labels = np.concatenate([own.table["vowel"] for own in children[0]])
    labels[::7] = np.roll(labels[::7], 1)
    changed = np.repeat(np.arange(len(labels)) % 7 == 0, 3)
    assert np.nanmean(errors(children, labels)[changed]) < np.nanmean(errors(children)[changed]) + 0.005
