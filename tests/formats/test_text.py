import pytest
from hypothesis import given
from hypothesis import strategies as st

from voxgraph.formats import text
from voxgraph.formats.text import read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("words", ["café", "José,été\nMüller;“ça”\n", "é", "plain", "@@ {{ }} ## ~~ ||"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_is_the_same_however_it_was_saved(put, encoding, words, newline):
    assert read_text(put("x.txt", words.replace("\n", newline).encode(encoding))) == words


def test_big_endian_utf16_is_read(put):
    assert read_text(put("x.txt", "\ufeffʃ ə t͡ʃ".encode("utf-16-be"))) == "ʃ ə t͡ʃ"


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
def test_valid_utf8_is_never_taken_for_something_else(tmp_path_factory, words):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_bytes(words.encode())
    assert read_text(path) == words


def test_a_declared_encoding_inside_the_text_is_just_text(put):
    assert read_text(put("x.txt", "coding: cp1252 ɑː")) == "coding: cp1252 ɑː"


@pytest.mark.parametrize("content", [b"RIFF\0\0\0\0", b"\x81\x8d\xff", "no mark".encode("utf-16-le")])
def test_what_is_not_text_is_refused(put, content):
    with pytest.raises(ValueError, match="Save it as UTF-8"):
        read_text(put("x.txt", content))


def test_a_missing_file_a_folder_and_an_oversized_file_are_refused(put, tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="cannot be read"):
        read_text(tmp_path / "missing.txt")
    with pytest.raises(ValueError, match="not a file"):
        read_text(tmp_path)
    monkeypatch.setattr(text, "LIMIT_MB", 1)
    with pytest.raises(ValueError, match="larger than 1 MB"):
        read_text(put("x.txt", "a" * (2**20 + 1)))


def test_western_words_with_many_accents_are_read(put):
    words = "«Þjóðþáttur» «été» päätöön °°°°°° ··········"
    assert read_text(put("x.txt", words.encode("cp1252"))) == words
