import pytest

import voxgraph
from voxgraph import Segments, Tiers, Transcript

SPANS = [(0.0, 0.25, "sil"), (0.25, 0.5, "é")]
FILES = {
    "audacity.txt": "0.000000\t0.250000\tsil\n0.250000\t0.500000\té\n",
    "commas.txt": "0,000000\t0,250000\tsil\n\n0,250000\t0,500000\té",
    "spectral.txt": "0\t0.25\tsil\n\\\t100.0\t3000.0\n0.25\t0.5\té\n\\\t-1\t-1\n",
    "timit.PHN": "0 4000 sil\n4000 8000 é\n",
    "seconds.phn": "0 .25 sil\n.25  .5 é\n",
    "htk.lab": "      0 2500000 sil -310.2 <s>\n2500000 5000000 é -99.1\n///\n0 5000000 other\n",
    "master.lab": '#!MLF!#\n"*/x.lab"\n0 2500000 sil\n2500000 5000000 é\n.\n',
    "seconds.lab": "0 0.25 sil\n0.25 0.5 é\n",
    "festival.lab": "separator ;\nnfields 1\n#\n0.25 125 sil \n\t0.5 125 é ; stress 1\n",
    "sclite.ctm": ";; a comment\nx 1 0.25 0.25 é 0.9\nx 1 0 0.25 sil\n",
    "tidy.csv": "Start;End;Label\n0;0,25;sil\n0,25;0,5;é\n",
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("cp1252", "\r\n"), ("utf-16", "\r\n")])
def test_each_tools_labels_are_the_same_segments(put, name, encoding, newline):
    path = put(name, FILES[name].replace("\n", newline).encode(encoding))
    assert list(voxgraph.load(path, Segments)) == SPANS


def test_audacity_keeps_overlaps_unnamed_regions_and_points(put):
    regions = voxgraph.load(put("x.txt", "1\t4\tloud music\n3\t7\n"), Segments)
    assert list(regions) == [(1, 4, "loud music"), (3, 7, "")]
    assert voxgraph.load(put("y.txt", "1\t1\tclick\n"), Segments).points


def test_a_ctm_of_several_recordings_has_a_tier_for_each(put):
    tiers = voxgraph.load(put("x.ctm", "a 1 0 1 yes\nb 1 0.1 0.2 no\n"), Tiers)
    assert [(tier.name, list(tier)) for tier in tiers] == [
        ("a - 1", [(0, 1, "yes")]),
        ("b - 1", [(0.1, 0.3, "no")]),
    ]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("x.txt", "0\t1\ta\n1 2 b\n", "line 2 should be start, end and label with tabs"),
        ("x.txt", "2\t1\ta\n", "ends before it starts"),
        ("x.phn", "0 100 a\nb\n", "line 2"),
        ("x.lab", "#\n0.1 125 a\noops\n", "line 3"),
        ("x.lab", "0 4000 a\n4000 8000 b\n", "too small for HTK's unit"),
        ("x.lab", '#!MLF!#\n"a.lab"\n0 2500000 a\n.\n"b.lab"\n0 2500000 b\n.\n', "several recordings"),
        ("x.ctm", "x 1 0 a\n", "line 1"),
        ("x.csv", "start,stop\n0,1\n", "columns start, end and label"),
    ],
)
def test_damaged_labels_are_refused_with_the_cause(put, name, text, cause):
    with pytest.raises(ValueError, match=cause):
        voxgraph.load(put(name, text), Tiers)


@pytest.mark.parametrize("suffix", [".TextGrid", ".eaf", ".txt", ".ctm", ".csv", ".tsv"])
def test_awkward_labels_read_back_unchanged_from_every_format(tmp_path, suffix):
    labels = ["=1+1", "<script>", "[sil]", "@", "t͡ʃ", "007", 'a"b', "a,b;c", "NA", "-"]
    spans = [(n / 4, (n + 1) / 4, label) for n, label in enumerate(labels)]
    voxgraph.save(Segments.of(spans, 3), tmp_path / f"x{suffix}")
    assert list(voxgraph.load(tmp_path / f"x{suffix}", Segments)) == spans


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".txt", "0.100000\t0.300000\tNew York\n0.100000\t0.200000\tn\n"),
        (".ctm", "take words 0.100000 0.200000 New_York\ntake phones 0.100000 0.100000 n\n"),
        (".csv", "tier,start,end,label\nwords,0.1,0.3,New York\nphones,0.1,0.2,n\n"),
    ],
)
def test_tiers_are_written_as_each_tool_expects(tmp_path, suffix, text):
    words = Segments.of([(0, 0.1, ""), (0.1, 0.3, "New York")], 1, "words")
    voxgraph.save(Tiers((words, Segments.of([(0.1, 0.2, "n")], 1))), tmp_path / f"take{suffix}")
    assert (tmp_path / f"take{suffix}").read_text("utf-8-sig") == text


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("x.txt", "0 54682 She had it.\n", "She had it."),
        ("x.txt", "1 2 3 testing", "1 2 3 testing"),
        ("x.lab", "19 84 was a year", "19 84 was a year"),
        ("x.txt", "Red,green: Dr. O’Neil is 63.\r\n", "Red,green: Dr. O’Neil is 63."),
        ("x.txt", "0\t1\tred\n1\t2\tgreen\n", "red green"),
    ],
)
def test_a_transcript_loses_no_word(put, name, text, words):
    assert voxgraph.load(put(name, text), Transcript).text == words


def test_a_tier_of_utterances_is_a_transcript_with_times(tmp_path):
    spans = [(1, 2, "Good morning."), (3, 4, "Hello.")]
    voxgraph.save(Segments.of(spans, 5, "ann"), tmp_path / "x.TextGrid")
    transcript = voxgraph.load(tmp_path / "x.TextGrid", Transcript)
    assert (transcript.text, list(transcript.utterances)) == ("Good morning. Hello.", spans)
