import unicodedata
from functools import cache
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import voxgraph
from voxgraph.testing import check_node
from voxgraph_nodes.acoustic.bundled import english_lexicon
from voxgraph_nodes.acoustic.text.edit_distance import counterparts
from voxgraph_nodes.acoustic.text.lexicon import Lexicon
from voxgraph_nodes.acoustic.text.numerals import readings
from voxgraph_nodes.acoustic.text.words import Reader
from voxgraph_nodes.acoustic.training.spelling import letter_to_sound

CLEAN = "café k a f e\nit's i t s\nka: k a:\nka: k @ 2\n"


def read(text, *own):
    return Reader([*own, english_lexicon()]).read(text)


def said(word):
    return [" ".join(way) for way in word.pronunciations]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("'", "’").encode("cp1252"),
        unicodedata.normalize("NFD", CLEAN).encode(),
        ";;; CMUdict's form\nKA:  k a:\nKA:(2)  k @ 2\n\nIT'S  i t s # short\nCAFÉ  k a f e".encode(),
        "café\t1.0\t0.2\t1.1\t0.9\tk a f e\nit's\t1\ti t s\nka:\t0.5\tk a:\nka:\t0,5\tk @ 2\n".encode(),
        "café 1 k a f e\nit's 1.0 i t s\nka: 5e-01 k a:\nka: .5 k @ 2\n".encode(),
        "café 1 k a f e\nit's 1 i t s\nka: 1 k a:\nka: k @ 2\n".encode(),
        "café 1 0.2 1 2 k a f e\nit's 1. 1 1 1 i t s\nka: 2.5E-3 1e-2 0 1.1 k a:\nka:\t0\tk @ 2\n".encode(),
        "café\t1\t0.2\t2\t1\tk a f e\nit's\ti t s\nka:\t0.9\t0.1\t1\t1\tk a:\nka:\t1\tk @ 2\n".encode(),
        "My words\nnote,Phones,Word\n,k a f e,café\nx,i t s,it's\n,k a:,ka:\n,k @ 2,ka:\n".encode(),
        "café\tk\ta\tf\te\nit's\ti\tt\ts\t\nka:\tk\ta:\t\t\nka:\tk\t@\t2\t\n".encode(),
        "# My words\ncafé\tk a f e\t\nit's\ti t s\t# short\nka:\tk a:\nka: k @ 2\n".encode(),
        "My words\nword\tphones\tnote\ncafé\tk a f e\tx\nit's\ti t s\nka:\tk a:\nka:\tk @ 2\n".encode(),
        "word;phones\ncafé;k a f e;\nit's;i t s;\n;;\nka:;k a:;\nka:;k @ 2;\n".encode(),
        '"café","k a f e"\n"it\'s","i t s"\n"ka:","k a:"\n"ka:","k @ 2"\n'.encode(),
    ],
)
def test_a_lexicon_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "words.dict").write_bytes(content)
    voxgraph.save(voxgraph.load(tmp_path / "words.dict", Lexicon), tmp_path / "clean.txt")
    assert (tmp_path / "clean.txt").read_text("utf-8").replace("\t", " ") == CLEAN


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a AX\nword\n", "line 2 .*'word'"),
        ("New York\tN UW", "line 1"),
        ("a,AX,checked", "line 1"),
        ("My words\t\n\nat\tAE T\nit\tIH T\n", "line 1 looks like a title: 'My words"),
        ("a\tAX\nat\tAE T\tchecked\n", "line 2 has a column too many"),
        ("a\tAX\t3\nat\tAE T\t12\n", "line 1 has a column too many"),
        ("Lappen\tlapən\tcloth\n", "line 1 has a column too many"),
        ("1\tat\tAE T\n", "line 1 has a column too many"),
        ("a 1 AX\nat 0.5\n", "line 2 is not one word and then its phones"),
        ("lapən\tLappen\ndas\tdas\nliːkt\tliegt\n", "line 1 has its phones before its word"),
        ("Word,IPA\n/lapen/,Lappen\n", "line 2 has its phones before"),
        ("AX\ta\nK AE1 T\tcat\n", "line 2 has its phones before"),
        ("T AH0 M AA1 T OW2 tomato\n", "line 1 has its phones before"),
        ("s p ɐ sʲ i b ə,спасибо\n", "line 1 has its phones before"),
        ("weg\tvɛk/ç\nliegt\tliːkt\n", "line 1 has a slash within its IPA"),
        ("\n", "empty"),
    ],
)
def test_a_broken_lexicon_is_refused(tmp_path, text, message):
    (tmp_path / "words.txt").write_text(text, "utf-8")
    with pytest.raises(ValueError, match=message):
        voxgraph.load(tmp_path / "words.txt", Lexicon)


@pytest.mark.parametrize(
    ("cell", "ways"),
    [
        *((cell, 2) for cell in ("lapən ~ lapm̩", "lapən or lapm̩", "[lapən] ~ [lapm̩]", "/lapən/ /lapm̩/")),
        *((cell, 1) for cell in ("lapən (n.)", "la pən")),
    ],
)
def test_a_word_list_may_have_variants_and_notes(tmp_path, cell, ways):
    others = "liegt,liːkt\nauf,aʊf\ndem,deːm\nEisschrank,aɪsʃʁaŋk\n"
    (tmp_path / "words.csv").write_text(f"Word,IPA\nLappen,{cell}\n{others}", "utf-8")
    found = voxgraph.load(tmp_path / "words.csv", Lexicon)["Lappen"]
    assert list(map(" ".join, found)) == ["l a p ə n", "l a p m̩"][:ways]


@pytest.mark.parametrize(
    ("text", "phones"),
    [
        ("x 2 l\n", "2 l"),
        ("x 1 2 l\n", "2 l"),
        ("x 1 l\ny s 1 n\n", "1 l"),
        ("x 1 1 l\ny 0.5 s 1 n\n", "1 l"),
        ("x 1 7 12 3 9\ny 4 1\n", "1 7 12 3 9"),
        ("x 1: l\n", "1: l"),
        ("x 1 e1 l\n", "e1 l"),
    ],
)
def test_a_digit_that_is_a_phone_is_not_taken_for_a_probability(tmp_path, text, phones):
    (tmp_path / "words.txt").write_text(text)
    assert voxgraph.load(tmp_path / "words.txt", Lexicon)["x"] == [tuple(phones.split())]


@pytest.mark.parametrize("line", ["ɔkɔ O k O", "ɔkɔ ɔ́kɔ̀", "光 g uang1", "to T UW1", "yes YES", "[noise] spn"])
def test_a_word_that_looks_like_phones_is_not_taken_for_a_swapped_column(tmp_path, line):
    (tmp_path / "words.txt").write_text(line, "utf-8")
    assert voxgraph.load(tmp_path / "words.txt", Lexicon)[line.split()[0]]


@given(st.dictionaries(st.text("abé'-ж", min_size=1, max_size=3), st.sampled_from(["x", "y z"]), min_size=1))
def test_look_up_agrees_with_a_dictionary(entries):
    lexicon = Lexicon.of((word, phones.split()) for word, phones in entries.items())
    for word in [*entries, "a", "ж", "zz"]:
        assert (
            [" ".join(way) for way in lexicon[word.upper()]] == [entries[word]]
            if word in entries
            else not lexicon[word]
        )


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("Red,green;blue", "Red green blue"),
        ("“Don’t,” said Dr. Who—twice…", "Don't said Dr Who twice"),
        ("'Get 'em,' the dogs' owner (aged 63) said.", "Get 'em the dogs' owner aged 63 said"),
        ("a well-fed U.S. cat -- 1,000.5 & 50%, $3 at 3:30", "a well-fed U.S cat 1,000.5 & 50 % $3 at 3:30"),
        (unicodedata.normalize("NFD", "naïve café"), "naïve café"),
    ],
)
def test_every_word_is_kept_as_it_is_written(text, labels):
    assert " ".join(word.label for word in read(text)) == labels


@pytest.mark.parametrize(
    ("token", "reading"),
    [
        ("63", "sixty three"),
        ("105", "a hundred and five"),
        ("1984", "nineteen eighty four"),
        ("1905", "nineteen oh five"),
        ("2,000,013", "two million thirteen"),
        ("007", "oh oh seven"),
        ("21st", "twenty first"),
        ("40th", "fortieth"),
        ("1990s", "nineteen nineties"),
        ("3.14", "three point one four"),
        ("4:00", "four o'clock"),
        ("$1", "one dollar"),
        ("$2.50", "two dollars and fifty cents"),
    ],
)
def test_numbers_are_read_out(token, reading):
    assert reading in readings(token)


@given(st.text("0123456789.,:$%-'sthaA é/", max_size=12))
def test_any_mix_of_letters_and_digits_can_be_said(text):
    words = read(text)
    assert all(way for word in words for way in word.pronunciations)
    assert [s for word in words for s in word.label if s.isalnum()] == [s for s in text if s.isalnum()]


def test_words_are_listed_joined_or_guessed():
    number, doctor, joined, unknown, initials = read("63 Dr. mp3-fed blorfing XQZ")
    assert said(number) == ["S IH K S T IY TH R IY"]
    assert "D AA K T ER" in said(doctor)
    assert said(joined)[0].endswith("TH R IY F EH D")
    assert (said(unknown), unknown.guessed, number.guessed) == (["B L AO R F IH NG"], True, False)
    assert "EH K S K Y UW Z IY" in said(initials)


def test_a_listed_word_with_a_sign_inside_it_is_found_before_punctuation():
    own = Lexicon.of([("mi=ta", ["M", "IY", "T", "AA"])])
    assert [word.label for word in read("“Mi=ta,” red,green", own)] == ["Mi=ta", "red", "green"]


def test_a_users_lexicon_comes_first_and_may_hold_punctuation():
    own = Lexicon.of([("ka:", ["K", "AA"]), ("ka", ["K", "AX"]), ("the", ["D", "AX"])])
    assert [said(word) for word in read("Ka:, ka the cat", own)] == [["K AA"], ["K AX"], ["D AX"], ["K AE T"]]


@pytest.mark.parametrize(
    ("text", "message"), [("a 東京 b", "'東京' is in no lexicon"), ("a" * 101, "over 100")]
)
def test_a_word_that_cannot_be_said_is_named(text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_a_note_that_a_lexicon_calls_noise_is_left_to_a_pause():
    own = letter_to_sound(Lexicon.of([("[laughs]", ["spn"]), ("a", ["a"])]), width=8)
    assert own.phones == ("a",)
    assert [word.label for word in read("a [laughs] cat", own)] == ["a", "cat"]


def test_a_sign_that_is_not_read_is_flagged():
    with pytest.warns(voxgraph.Doubt, match="not read: ℃"):
        assert [word.label for word in read("43 ℃")] == ["43"]


def test_letter_to_sound_learns_silent_letters_pairs_and_context():
    onsets = {"t": "t", "sh": "ʃ", "x": "k s", "m": "m", "l": "l"}
    syllables = {c + v: f"{sound} {v}" for c, sound in onsets.items() for v in "aio"} | {
        "ci": "s i",
        "ca": "k a",
    }
    entries = [(a + b, f"{x} {y}".split()) for a, x in syllables.items() for b, y in syllables.items()]
    taught = check_node(letter_to_sound, Lexicon.of(entries[::2]), width=16, epochs=5)
    assert all(list(taught.speller.guess(word)) == phones for word, phones in entries[1::2])
    with pytest.raises(ValueError, match="'63' is in no lexicon"):
        Reader([taught]).read("63")


@given(st.text("abc", max_size=7), st.text("abc", max_size=7))
def test_counterparts_need_the_fewest_edits(first, second):
    @cache
    def fewest(a, b):
        if not (a and b):
            return len(a + b)
        return min(fewest(a[1:], b) + 1, fewest(a, b[1:]) + 1, fewest(a[1:], b[1:]) + (a[0] != b[0]))

    pairs = [(a, place) for a, place in zip(first, counterparts(first, list(second))) if place >= 0]
    edits = len(first + second) - 2 * len(pairs) + sum(a != second[place] for a, place in pairs)
    assert edits == fewest(first, second)


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("$2m", "two million dollars"),
        ("£1.5bn", "one point five billion pounds"),
        ("10km", "ten kilometers"),
        ("10km", "ten k m"),
        ("1kg", "one kilogram"),
        ("6ft", "six feet"),
        ("www", "w w w"),
        ("www.bbc.com", "w w w dot bbc dot com"),
        ("VIII", "the eighth"),
        ("XIV", "fourteen"),
        ("MCMXC", "nineteen ninety"),
        ("AJ's", "a jays"),
        ("PDQs", "p d cues"),
        ("hmmm", "hmm"),
        ("hed", "he'd"),
        ("Dont", "don't"),
        ("theyre", "they're"),
        ("Im", "I'm"),
        ("Id", "I'd"),
        ("ill", "I'll"),
    ],
)
def test_what_is_not_written_as_it_sounds_is_said_as_people_say_it(written, spoken):
    (word,) = read(f"({written}),")
    ways = product(*map(said, read(spoken)))
    assert word.label == written
    assert set(said(word)) & set(map(" ".join, ways))
