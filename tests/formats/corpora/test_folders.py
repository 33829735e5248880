import pickle

import pytest

import voxgraph
from voxgraph import Item, Recording, Segments, Tiers
from voxgraph.formats.corpora.opening import open_files
from voxgraph.formats.ledger import Written
from voxgraph.values.deferred import files_in, force


def test_one_file_is_an_item_even_if_its_name_looks_like_a_glob(put, corpus_at):
    item = corpus_at(put("take [1].wav"))
    assert isinstance(item, Item)
    assert item.id == "take [1]"


def test_a_folder_is_sorted_with_distinct_ids_speakers_and_no_litter(put, corpus_at, tmp_path):
    for name in ["b/1.wav", "a/1.WAV", "a/day2/1.flac"]:
        put(name)
    for name in ["a/._1.wav", ".DS_Store", "__MACOSX/a/1.wav", ".git/x.wav", "a/notes.pdf"]:
        put(name, b"litter")
    corpus = corpus_at(tmp_path)
    assert (corpus.ids, corpus.column("speaker")) == (["a/1", "a/day2/1", "b/1"], ["a", "a", "b"])


@pytest.mark.parametrize(
    ("names", "speakers"),
    [
        (["1.wav", "2.wav"], ["", ""]),
        (["ann/1.wav", "ann/2.wav"], ["ann", "ann"]),
        (["wav48/p1/1.wav", "wav48/p2/1.wav"], ["p1", "p2"]),
        (["007/wav/1.wav", "7/wav/1.wav"], ["007", "7"]),
    ],
)
def test_the_speaker_is_the_folder_at_which_the_paths_part(put, corpus_at, tmp_path, names, speakers):
    for name in names:
        put(name)
    assert corpus_at(tmp_path).column("speaker") == speakers


def test_mixed_rates_keep_their_own(put, corpus_at, tmp_path):
    put("a.wav", rate=8000), put("b.flac", rate=44100)
    assert [(audio.rate, audio.duration) for audio in corpus_at(tmp_path)] == [(8000, 1), (44100, 1)]


def test_two_files_with_one_stem_are_refused(put, corpus_at, tmp_path):
    put("1.wav"), put("1.flac")
    with pytest.raises(ValueError, match=r"1\.flac and .*1\.wav would both be written as '1'"):
        corpus_at(tmp_path)


@pytest.mark.parametrize(
    ("pattern", "ids"),
    [
        ("c/*/1.wav", ["a/1", "b/1"]),
        ("c/a/*", ["1", "2"]),
        ("**/2.wav", ["2"]),
        ("c/*", ["a/1", "a/2", "b/1"]),
    ],
)
def test_a_glob_names_its_files_below_their_common_parent(put, corpus_at, tmp_path, pattern, ids):
    put("c/a/1.wav"), put("c/a/2.wav"), put("c/b/1.wav"), put("c/a/1.txt", "words")
    assert corpus_at(tmp_path / pattern).ids == ids


@pytest.mark.parametrize(
    ("spec", "cause"), [("", "no recordings"), ("*.wav", "no recordings"), ("x.wav", "no file")]
)
def test_finding_nothing_is_an_error(corpus_at, tmp_path, spec, cause):
    with pytest.raises(ValueError, match=cause):
        corpus_at(tmp_path / spec)


def ledger(*names):
    return b"".join(Written(name, "digest").line() for name in names)


def test_an_output_folder_is_searched_only_when_it_is_named(put, corpus_at, tmp_path):
    put("1.wav"), put("out/converted/2.wav"), put("out/.voxgraph/written", ledger("converted/2.wav"))
    assert corpus_at(tmp_path).ids == corpus_at(tmp_path / "**/*.wav").ids == ["1"]
    assert corpus_at(tmp_path / "out").ids == ["converted/2"]
    assert corpus_at(tmp_path / "out/converted/*.wav").ids == ["2"]


@pytest.mark.parametrize("pattern", ["", "*", "**/*.wav"])
def test_a_run_into_a_speakers_folder_hides_only_what_it_wrote(put, corpus_at, tmp_path, pattern):
    for name in ["ann/1.wav", "ann/day2/1.wav", "bob/1.wav", "ann/converted.wav", "ann/stale/old.wav"]:
        put(name)
    put("ann/.voxgraph/written", ledger("converted.wav", "stale/old.wav", "gone.wav"))
    assert corpus_at(tmp_path / pattern).ids == ["ann/1", "ann/day2/1", "bob/1"]


def test_sound_is_found_under_any_suffix_and_other_files_are_not(put, corpus_at, tmp_path):
    sound = put("a.wav").read_bytes()
    put("b.take1", sound), put("c", sound), put("d.mov", b"damaged"), put("a.wav.bak", sound)
    put("README", "words"), put("e.f0", bytes(range(256)) * 40), put("script.al", "no sound " * 999)
    corpus = corpus_at(tmp_path)
    assert corpus.ids == ["a", "b", "c", "d"]
    assert [audio.duration for audio in corpus.take([0, 1, 2])] == [1, 1, 1]
    with pytest.raises(ValueError, match=r"d\.mov: it is damaged"):
        corpus.load()
    assert force(corpus_at(tmp_path / "b.take1").value).duration == 1


def test_a_video_beside_its_own_sound_is_named_and_not_counted_twice(put, corpus_at, tmp_path, caplog):
    put("talk.wav"), put("talk.MOV", b"video")
    assert [audio.duration for audio in corpus_at(tmp_path)] == [1]
    assert "talk.MOV" in caplog.text


def test_links_are_followed_but_not_round_a_loop(put, corpus_at, tmp_path):
    put("elsewhere/1.wav"), put("c/2.wav")
    try:
        (tmp_path / "c/ann").symlink_to(tmp_path / "elsewhere")
        (tmp_path / "c/loop").symlink_to(tmp_path / "c")
    except OSError:
        pytest.skip("links cannot be made here")
    assert corpus_at(tmp_path / "c").ids == ["2", "ann/1"]


def test_a_folder_of_labels_has_the_ids_of_its_sounds(put, corpus_at, tmp_path):
    put("ann/1.wav"), put("ann/1.txt", "words")
    voxgraph.save(Segments.of([(0, 1, "a")], 1), tmp_path / "ann/1.TextGrid")
    labels = open_files(str(tmp_path), Tiers)
    assert labels.ids == corpus_at(tmp_path).ids
    assert [tiers["phones"].labels for tiers in labels] == [("a",)]


def test_librispeech_gives_speakers_and_texts(put, corpus_at, tmp_path):
    put("dev/19/198/19-198-0000.flac"), put("dev/19/198/19-198-0001.flac"), put("dev/19/227/19-227-0000.flac")
    put("dev/19/198/19-198.trans.txt", "19-198-0000 NORTHANGER ABBEY\n19-198-0001 THIS LITTLE WORK\n")
    put("dev/19/227/19-227.trans.txt", "19-227-0000 CHAPTER THIRTY\n")
    corpus = corpus_at(tmp_path, Recording)
    assert corpus.column("speaker") == ["19"] * 3
    assert [one.transcript.text for one in corpus] == [
        "NORTHANGER ABBEY",
        "THIS LITTLE WORK",
        "CHAPTER THIRTY",
    ]


def test_a_kaldi_folder_gives_utterances_with_speakers_and_texts(put, corpus_at, tmp_path):
    put("audio/long take.wav")
    put("data/train/wav.scp", "rec audio/long take.wav\n")
    put("data/train/segments", "u1 rec 0 0.25\nu2 rec 0.5 -1\nu3 gone 0 1\n")
    put("data/train/text", "u1 who am i\nu2 who are you\n")
    put("data/train/utt2spk", "u1 007\nu2 7\n")
    put("data/train/spk2gender", "007 f\n7 m\n")
    corpus = corpus_at(tmp_path / "data/train", Recording)
    assert [
        (one.id, one.columns["speaker"], one.columns["sex"], one.transcript.text, one.duration)
        for one in corpus.take([0, 1])
    ] == [("u1", "007", "f", "who am i", 0.25), ("u2", "7", "m", "who are you", 0.5)]
    with pytest.raises(ValueError, match="no recording 'gone'"):
        corpus.load()


def test_a_command_in_wav_scp_is_never_run(put, corpus_at, tmp_path):
    put("a.wav")
    put("wav.scp", f"a a.wav\nb touch {tmp_path / 'ran'} |\n")
    good, command = corpus_at(tmp_path).items
    assert force(good.value).duration == 1
    with pytest.raises(ValueError, match="a command, which is never run"):
        force(command.value)
    assert not (tmp_path / "ran").exists()


def test_an_item_lists_every_file_that_it_reads_and_can_go_to_a_worker(put, corpus_at):
    files = [put("x.wav"), put("x.phn", "0 8000 a\n"), put("x.txt", "words")]
    assert files_in([corpus_at(files[0]).value]) == files[:1]
    deferred = pickle.loads(pickle.dumps(corpus_at(files[0], Recording).value))
    assert set(files_in([deferred])) == set(files)
    assert force(deferred).phones.labels == ("a",)
