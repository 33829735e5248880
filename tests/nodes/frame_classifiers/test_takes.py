import numpy as np
import pytest

from voxgraph import Audio, Corpus, Doubt, Examples, Recording, Segments
from voxgraph.testing import check_node, noise, tone
from voxgraph_nodes.frame_classifiers.energy_select import energy_select
from voxgraph_nodes.frame_classifiers.takes import find_takes

RATE = 16000


def bursts(*spans, hiss=0.0):
    """Three seconds with a tone in each (start, end)."""
    times = np.arange(3 * RATE) / RATE
    on = sum((start <= times) & (times < end) for start, end in spans)
    return Recording(tone(200, 3, RATE).samples * on + hiss * noise(3, RATE, 0).samples, RATE)


def labelled(*spans):
    return Recording(tone(200, 3, RATE).samples, RATE, phones=Segments.of(spans, 3))


def listed(examples):
    return list(
        zip(examples.starts.round(2).tolist(), examples.ends.round(2).tolist(), examples.labels.tolist())
    )


def test_keeps_the_longest_takes_of_each_phone_and_only_the_recordings_that_hold_them():
    first = labelled((0, 0.1, "AA1"), (0.1, 0.5, "sil"), (0.5, 0.8, "AA0"), (0.8, 1, "S"))
    phones = Corpus.of([first, labelled((0, 0.05, "AA")), labelled((1, 1.2, "AA"), (1.2, 2, "h#"))])
    takes = find_takes(phones, longest=2)
    assert listed(takes) == [(0.5, 0.8, "AA"), (0.8, 1, "S"), (1, 1.2, "AA")]
    assert len(takes.recordings) == 2
    assert len(find_takes(phones, longest=None)) == 5


def test_case_tells_sampa_phones_apart():
    assert find_takes(Corpus.of([labelled((0, 1, "s"), (1, 2, "S"))])).names == ("S", "s")


@pytest.mark.parametrize("hiss", [0, 0.3])
def test_a_recording_named_for_its_phone_is_split_at_pauses_but_not_at_closures_or_clicks(hiss):
    aa = bursts((0.2, 0.6), (1, 1.2), (1.25, 1.5), (2, 2.01), hiss=hiss)
    takes = find_takes(Corpus.of({"aa": aa, "s": bursts((0, 3))}))
    assert listed(takes) == [(0.2, 0.6, "aa"), (1, 1.5, "aa"), (0, 3, "s")]


@pytest.mark.parametrize(
    ("ids", "labels"),
    [
        (["aa/1", "aa/2", "s"], ["aa", "aa", "s"]),
        (["me/aa/first take", "me/iy/first take"], ["aa", "iy"]),
        (["sounds/aa", "sounds/ʃ"], ["aa", "ʃ"]),
    ],
)
def test_the_phone_is_the_folder_unless_all_share_one(ids, labels):
    assert find_takes(Corpus.of(dict.fromkeys(ids, bursts((1, 2))))).labels.tolist() == labels


def test_unlabelled_recordings_among_labelled_ones_are_flagged_and_not_taken_for_phones():
    with pytest.warns(Doubt, match="first 'uw'"):
        takes = find_takes(Corpus.of({"story": labelled((0, 1, "aa"), (1, 2, "s")), "uw": bursts((1, 2))}))
    assert takes.names == ("aa", "s")


def test_labels_past_the_end_are_flagged():
    with pytest.warns(Doubt, match="1 phones lie outside"):
        takes = find_takes(Corpus.of([labelled((0, 1, "aa"), (2, 4, "s"), (4, 5, "m"))]))
    assert listed(takes) == [(0, 1, "aa"), (2, 3, "s")]


@pytest.mark.parametrize(
    ("phones", "message"),
    [
        ({"me": bursts((1, 2))}, "'me' has no phone labels"),
        ({"sentence_1": bursts((1, 2)), "sentence_2": bursts((1, 2))}, "'sentence_1' has no phone labels"),
        ({"aa": bursts((1, 2)), "iy": bursts((0, 0))}, "silent"),
        ({"story": labelled((0, 1, "aa"), (1, 2, "sil"))}, "two phones or more"),
    ],
)
def test_what_makes_no_bank_is_refused(phones, message):
    with pytest.raises(ValueError, match=message):
        find_takes(Corpus.of(phones))


@pytest.fixture
def swelling():
    """Two takes of `aa` and a short one of `s`, in a sound that grows steadily louder."""
    audio = Audio(tone(200, 1, RATE).samples * np.linspace(0, 1, RATE), RATE)
    return Examples.of([(audio, Segments.of([(0.1, 0.3, "aa"), (0.4, 0.41, "s"), (0.5, 0.7, "aa")], 1))])


def test_energy_select_keeps_the_strongest_frames_of_each_phone(swelling):
    assert listed(energy_select(swelling, count=2)) == [
        (0.4, 0.41, "s"),
        (0.68, 0.69, "aa"),
        (0.69, 0.7, "aa"),
    ]


def test_energy_select_can_draw_on_every_take(swelling):
    frames = energy_select(swelling, count=1, per="take")
    assert listed(frames) == [(0.29, 0.3, "aa"), (0.4, 0.41, "s"), (0.69, 0.7, "aa")]
    assert frames.takes.tolist() == [0, 1, 2]


def test_conforms(swelling):
    check_node(find_takes, Corpus.of({"aa": bursts((1, 2)), "iy": bursts((0, 1))}))
    check_node(energy_select, swelling)
