import numpy as np
import pytest

from voxgraph import Clock, Examples, Frames, Scores, Segments
from voxgraph.testing import check_node, tone
from voxgraph_nodes.dtw.matching import dtw
from voxgraph_nodes.edit.vowel_choice import choose_vowels

PHONES = ("AA", "AE", "IY", "S", "UW")


def ramp(count):
    return Frames(np.linspace(0, 1, count)[:, None], Clock(100, 1, 1, count / 100), ("x",))


def scene(heard, bank=("aa", "ae", "iy", "s"), source=((0, 0.05, "S"), (0.05, 0.1, "AE"))):
    """The other reader takes twice as long, and `heard` is the second half of that reading."""
    labels = np.array(["IY"] * 10 + heard.split())
    scores = Scores((labels[:, None] == PHONES).astype(float), ramp(20).clock, PHONES)
    takes = Segments.of([(n / 10, (n + 1) / 10, label) for n, label in enumerate(bank)], 1)
    return (
        Segments.of(source, 0.1),
        scores,
        dtw(ramp(10), ramp(20)),
        Examples.of([(tone(100, 1, 8000), takes)]),
    )


def test_the_commonest_vowel_at_the_matching_place_wins_in_the_banks_spelling():
    edits = choose_vowels(*scene("AE AE IY AA AA AA AA S S S"))
    assert list(edits.columns) == ["start", "end", "old", "new"]
    assert list(edits.rows()) == [(0.05, 0.1, "ae", "aa")]


def test_consonants_and_vowels_that_the_bank_lacks_have_no_vote():
    assert choose_vowels(*scene("UW UW UW UW AA S S S S S"))["new"].tolist() == ["aa"]


@pytest.mark.parametrize("heard", ["S AA AA AE AE S S S S S", "S S S S S S S S S S", "AE " * 10])
def test_a_tie_no_vote_or_the_same_vowel_is_no_edit(heard):
    assert len(choose_vowels(*scene(heard))) == 0


def test_a_vowel_that_the_bank_lacks_stays_if_it_is_heard():
    assert len(choose_vowels(*scene("UW UW UW UW AA S S S S S", source=[(0.05, 0.1, "UW")]))) == 0


def test_a_vowel_too_short_to_hear_is_left():
    assert len(choose_vowels(*scene("AA " * 10, source=[(0.06, 0.08, "AE")]))) == 0


def test_a_user_can_name_vowels():
    assert choose_vowels(*scene("S " * 10, bank=("ae", "S")), vowels=["S"])["new"].tolist() == ["S"]


@pytest.mark.parametrize(("bank", "message"), [(("v1", "s"), "Name some"), (("ɑː", "s"), "knows none")])
def test_a_bank_with_no_usable_vowel_is_refused(bank, message):
    with pytest.raises(ValueError, match=message):
        choose_vowels(*scene("AA " * 10, bank=bank))


def test_conforms():
    check_node(choose_vowels, *scene("AA " * 10))
