import numpy as np
import pytest

import voxgraph
from voxgraph import Audio, Doubt, Recording, Segments, Tiers, Transcript
from voxgraph.testing import check_node
from voxgraph_nodes.accent.labels import Labels, label_reading, text_of
from voxgraph_nodes.accent.scope import scope


def test_without_text_the_stretches_between_pauses_are_numbered(source, posteriors):
    spans = [(0, 1, "sil"), (1, 2, "AA"), (2.05, 3, " B "), (3, 4, ""), (4, 5, "IY")]
    labels = check_node(
        label_reading, source, posteriors, Tiers((Segments.of(spans, source.duration, "Phones"),))
    )
    assert list(labels.words) == [(1, 3, "1"), (4, 5, "2")]
    assert labels.phones.labels == ("AA", "B", "IY")


def test_text_names_the_words(source, posteriors, demo):
    labels = label_reading(source, posteriors, text=(demo / "source.txt").read_text())
    assert [word.lower() for word in labels.words.labels[:4]] == ["after", "a", "hot", "bath"]


def test_words_that_are_given_overrule_those_beside_the_recording(source):
    beside = Recording(source.samples, source.rate, transcript=Transcript("beside"))
    assert check_node(text_of, beside).text == "beside"
    assert text_of(beside, text="typed").text == "typed"
    assert text_of(beside, Transcript("filed")).text == "filed"
    assert not text_of(Recording(source.samples, source.rate)).text


@pytest.mark.parametrize("is_scored", [False, True])
def test_another_reader_who_says_more_than_the_text_keeps_all_their_speech(source, posteriors, is_scored):
    given = posteriors if is_scored else None
    whole, part = (
        label_reading(source, given, text=text, rough=True).phones for text in ("", "after a hot bath")
    )
    assert part.labels == whole.labels


def test_another_recordings_textgrid_is_refused(source, posteriors, demo):
    with pytest.raises(ValueError, match="Are these its labels"):
        label_reading(
            Audio(source.samples[:80000], source.rate),
            posteriors,
            voxgraph.load(demo / "source.TextGrid", Tiers),
        )


@pytest.fixture
def labels():
    words = Segments.of([(0, 2, "Car,"), (2, 4, "tea")], 11, "words")
    return Labels(words, Segments.of([(0, 1, "K"), (1, 2, "AA1"), (2, 3, "T"), (3, 4, "IY")], 11))


@pytest.mark.parametrize(
    ("options", "seconds"),
    [
        ({"phones": ["aa", "T"]}, {1, 2}),
        ({"phones": ["vowels"]}, {1, 3}),
        ({"words": ["car"]}, {0, 1}),
        ({"words": ["tea"], "phones": ["consonants"]}, {2}),
    ],
)
def test_only_what_is_chosen_changes(match, labels, options, seconds):
    amount = check_node(scope, match, labels, strength=1.5, change=["timing"], **options)
    assert set(amount.times[amount.column("timing") == 1.5].astype(int)) == seconds
    assert not amount.column("spectrum").any()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"strength": -1}, "from 0 to 3"),
        ({"strength": np.nan}, "nan"),
        ({"change": ["pitch"]}, "spectrum.*timing.*intonation"),
    ],
)
def test_bad_choices_are_refused_before_any_sound_is_read(options, message):
    with pytest.raises(voxgraph.PipelineError, match=message):
        voxgraph.run("accent", source="none.wav", accent="none.wav", **options)


def test_a_word_that_is_not_there_is_refused(match, labels):
    with pytest.raises(ValueError, match="do not include 'bus'"):
        scope(match, labels, words=["bus"])


def test_one_absent_choice_is_flagged(match, labels):
    with pytest.warns(Doubt, match="'ZH'"):
        scope(match, labels, phones=["AA", "ZH"])


def test_words_need_the_text(match, mine):
    with pytest.raises(ValueError, match="Give text="):
        scope(match, mine.labels, words=["bath"])
