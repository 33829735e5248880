import pytest

import voxgraph
from voxgraph import Doubt, Recording, Segments, Tiers, Transcript
from voxgraph.formats.labels.transcripts import named_tiers
from voxgraph.values.deferred import force

pytestmark = pytest.mark.filterwarnings("error::voxgraph.Doubt")

TURNS = [("Ann", 0.1, 0.5, "So R&B [laughs] won"), ("Bob", 0.4, 0.9, "Did it")]
FILES = {
    "x.vtt": """WEBVTT - a talk
Kind: captions

NOTE checked
at 00:00:00.100 and 00:00:00.200

first cue
00:00.100 --> 00:00.500 align:start
<v.loud Ann>So <i>R&amp;B</i>
<00:00.200><c>[laughs]</c> <00:00.300>won</v>

b7/12-0
00:00:00.400 --> 00:00:00.900
<v Bob>Did it
""",
    "x.txt": """Talk 4
Code\tName\tFrom\tTo\tText
A\tAnn\t0.1\t0.5\t"So R&B [laughs] won"
Bob\t\t0,4\t0,9\tDid it
""",
    "x.cha": """@UTF8
@Begin
@Participants:\tAnn Adult, Bob Adult
*Ann:\tSo R&B [: music] &=laughs
\twon \x15100_500\x15
%com:\tnot said
*Bob:\t0 .
*Bob:\tDid (.) 0he it +... \x15400_900\x15
@End
""",
    "x.eaf": """<?xml version="1.0" encoding="UTF-8"?>
<ANNOTATION_DOCUMENT><TIME_ORDER>
<TIME_SLOT TIME_SLOT_ID="s1" TIME_VALUE="100"/><TIME_SLOT TIME_SLOT_ID="s2" TIME_VALUE="400"/>
<TIME_SLOT TIME_SLOT_ID="s3" TIME_VALUE="500"/><TIME_SLOT TIME_SLOT_ID="s4" TIME_VALUE="900"/></TIME_ORDER>
<TIER TIER_ID="German" PARENT_REF="Ann"><ANNOTATION><REF_ANNOTATION ANNOTATION_ID="a3" ANNOTATION_REF="a1">
<ANNOTATION_VALUE>Also gewann es</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="Ann"><ANNOTATION>
<ALIGNABLE_ANNOTATION ANNOTATION_ID="a1" TIME_SLOT_REF1="s1" TIME_SLOT_REF2="s3">
<ANNOTATION_VALUE>So R&amp;B [laughs] won</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="Bob"><ANNOTATION>
<ALIGNABLE_ANNOTATION ANNOTATION_ID="a2" TIME_SLOT_REF1="s2" TIME_SLOT_REF2="s4">
<ANNOTATION_VALUE>Did it</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
</ANNOTATION_DOCUMENT>
""",
}
SRT = r"""1
00:00:00,100 --> 00:00:00,500
{\an8}<font color=red>Ann:</font> So
<cough> 2

2
00:00:00,600 --> 00:00:00,900
1984
"""


def turns_of(transcript):
    return [(name, *span) for name, span in zip(transcript.speakers, transcript.utterances, strict=True)]


def tiers_of(**tiers):
    return Tiers(tuple(Segments.of(spans, 1, name.replace("_", " - ")) for name, spans in tiers.items()))


@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_who_said_what_and_when(put, hear, name):
    path = put(name, FILES[name])
    assert turns_of(voxgraph.load(path, Transcript)) == TURNS
    assert turns_of(hear(put("x.wav"), Recording).transcript) == TURNS


def test_a_manifest_names_a_transcript_in_any_format(put, corpus_at):
    put("x.wav"), put("talk.vtt", FILES["x.vtt"])
    (recording,) = corpus_at(put("m.csv", "path,transcript\nx.wav,talk.vtt\n"), Recording)
    assert turns_of(recording.transcript) == TURNS


def test_subtitles_lose_their_styles_and_keep_names_notes_and_numbers(put):
    transcript = voxgraph.load(put("x.srt", SRT), Transcript)
    assert list(transcript.utterances) == [(0.1, 0.5, "Ann: So <cough> 2"), (0.6, 0.9, "1984")]


def test_chat_without_times_is_text_with_names(put):
    path = put("x.cha", "*MOT:\t<a &+b> [//] a ice+cream xxx &-um . \x151_2\x15\n*CHI:\tdog@c [*] ?\n")
    assert voxgraph.load(path, Transcript).text == "MOT: a b- a ice cream [xxx] um .\nCHI: dog ?"


@pytest.mark.parametrize("suffix", [".TextGrid", ".eaf", ".vtt"])
def test_speakers_tiers_are_read_back(tmp_path, suffix):
    voxgraph.save(
        tiers_of(Ann=[TURNS[0][1:]], notes=[(0, 1, "a dog barks")], Bob=[TURNS[1][1:]]),
        path := tmp_path / f"x{suffix}",
    )
    assert turns_of(voxgraph.load(path, Transcript)) == TURNS


SAID = [(0, 1, "some words")]


@pytest.mark.parametrize(
    ("names", "speakers"),
    [
        ("Ann, Interviewer - Bob", "Ann, Interviewer - Bob"),
        ("Ann, Ann - words, Ann - German, Bob", "Ann, Bob"),
        ("Ann - utterances, Bob - words, Bob - phones, remarks", "Ann, Bob"),
        ("Ann speech, Ann free translation, Bob speech, Bob notes", "Ann speech, Bob speech"),
        ("Ann - ref, Ann - phrase-txt-qaa, Ann - phrase-gls-en, Ann - word-txt-qaa, Bob - tx", "Ann, Bob"),
    ],
)
def test_no_speaker_is_lost_or_made_up_from_the_names_of_tiers(tmp_path, names, speakers):
    voxgraph.save(
        Tiers(tuple(Segments.of(SAID, 1, name) for name in names.split(", "))), tmp_path / "x.TextGrid"
    )
    assert voxgraph.load(tmp_path / "x.TextGrid", Transcript).speakers == tuple(speakers.split(", "))


def linked(*media):
    links = (
        f'<MEDIA_DESCRIPTOR MEDIA_URL="file:///C:/{name}" MIME_TYPE="{kind}" TIME_ORIGIN="{origin}"/>'
        for name, kind, origin in media
    )
    return FILES["x.eaf"].replace("<TIME_ORDER>", f"<HEADER>{''.join(links)}</HEADER><TIME_ORDER>")


def test_elans_times_count_from_the_offset_of_its_sound(put):
    tiers = voxgraph.load(put("x.eaf", linked(("zoom.wav", "audio/x-wav", 5000))), Tiers)
    assert list(tiers["Bob"]) == [(5.4, 5.9, "Did it")]


def test_of_files_with_different_offsets_in_elan_the_sound_is_taken_and_named(put):
    text = linked(("cam.mp4", "video/mp4", 0), ("zoom.wav", "audio/x-wav", 5000))
    with pytest.warns(Doubt, match=r"that of zoom\.wav was used"):
        assert voxgraph.load(put("x.eaf", text), Tiers)["Bob"].starts[0] == 5.4


def test_a_tier_of_speech_can_be_named_as_elan_shows_it(put):
    tiers = voxgraph.load(put("x.eaf", FILES["x.eaf"].replace('"Bob"', '"tx@Bob"')), Tiers)
    assert [tier.name for tier in named_tiers(tiers, "Ann, tx@Bob")] == ["Ann", "Bob - tx"]


def test_elans_tiers_are_named_after_their_speaker_at_any_depth(put):
    text = (
        FILES["x.eaf"]
        .replace('"Bob"', '"tx@Bob"')
        .replace("</TIME_ORDER>", '</TIME_ORDER><TIER TIER_ID="words" PARENT_REF="German"/>')
    )
    assert voxgraph.load(put("x.eaf", text), Tiers).names == (
        "Ann - words",
        "Ann - German",
        "Ann",
        "Bob - tx",
    )
    assert turns_of(voxgraph.load(put("x.eaf", text), Transcript)) == TURNS


def test_words_that_share_the_times_of_their_utterance_stay_together(tmp_path):
    voxgraph.save(
        tiers_of(Ann_words=[(0, 1, "elephants")] * 20, Bob_words=[(0, 1, "no")]), tmp_path / "x.eaf"
    )
    assert voxgraph.load(tmp_path / "x.eaf", Transcript).speakers == ("Ann", "Bob")


def test_a_word_list_keeps_its_times_and_an_earlier_alignment_does_not(tmp_path):
    words = [(0, 0.2, "heed"), (0.8, 1, "hid")]
    voxgraph.save(tiers_of(elicited=words), tmp_path / "list.eaf")
    voxgraph.save(tiers_of(words=words), tmp_path / "aligned.eaf")
    assert list(voxgraph.load(tmp_path / "list.eaf", Transcript).utterances) == words
    assert voxgraph.load(tmp_path / "aligned.eaf", Transcript).utterances is None


def test_rolling_captions_give_each_line_once(put):
    cues = [
        (0, 300, "no"),
        (300, 310, "no"),
        (310, 600, "no\nno way"),
        (600, 610, "no way"),
        (610, 700, "no way\nso"),
        (700, 900, "so"),
    ]
    text = "".join(f"00:00.{start:03} --> 00:00.{end:03}\n{words}\n\n" for start, end, words in cues)
    assert voxgraph.load(put("x.vtt", f"WEBVTT\n\n{text}"), Transcript).text == "no no way so so"


@pytest.mark.filterwarnings("error")
def test_chats_morphology_is_not_checked(put):
    assert turns_of(voxgraph.load(put("x.cha", FILES["x.cha"].replace("%com", "%mor")), Transcript)) == TURNS


def test_an_alignment_is_written_as_subtitles_of_phrases(tmp_path):
    words = [(0, 0.1, "a<b"), (0.1, 0.2, "won"), (0.8, 0.9, "yes")]
    tiers = tiers_of(Ann_words=words, Ann_phones=[(0, 0.1, "EY")], Bob_words=[(0.5, 0.6, "no")])
    voxgraph.save(tiers, tmp_path / "x.srt")
    assert (tmp_path / "x.srt").read_text().split("\n\n") == [
        "1\n00:00:00,000 --> 00:00:00,200\nAnn: a<b won",
        "2\n00:00:00,500 --> 00:00:00,600\nBob: no",
        "3\n00:00:00,800 --> 00:00:00,900\nAnn: yes",
        "",
    ]
    voxgraph.save(tiers, tmp_path / "x.vtt")
    assert "00:00:00.000 --> 00:00:00.200\n<v Ann>a&lt;b won\n" in (tmp_path / "x.vtt").read_text()


def test_the_same_speech_in_two_formats_is_read_once(put, hear):
    put("x.eaf", FILES["x.eaf"]), put("x.srt", SRT)
    assert turns_of(hear(put("x.wav"), Recording).transcript) == TURNS


@pytest.mark.parametrize(
    ("name", "right", "wrong", "line"),
    [
        ("x.srt", "00:00:00,900", "00:00:0O,900", 7),
        ("x.srt", "00:00:00,900", "00:00:00,200", 7),
        ("x.srt", "600 --> 00:00:00,900", "600 -", 7),
        ("x.vtt", "00:00:00.900", "soon", 13),
        ("x.txt", "0,9", "O,9", 4),
        ("x.txt", "0.5", "0.05", 3),
        ("x.cha", "%com", "com", 6),
        ("x.cha", "400_900", "900_400", 8),
        ("x.eaf", "R&amp;B", "R&B", 9),
        ("x.eaf", 'REF2="s4"', 'REF2="s5"', 11),
    ],
)
def test_a_damaged_transcript_is_named_with_its_line(put, hear, name, right, wrong, line):
    path, message = put(name, FILES.get(name, SRT).replace(right, wrong)), rf"{name}.*line {line}\b"
    with pytest.raises(ValueError, match=message):
        voxgraph.load(path, Transcript)
    with pytest.warns(Doubt, match=message):
        assert hear(put("x.wav"), Recording).transcript is None


def versions(*names):
    """Two speakers' tiers and their translations, with nothing but times and names to tell them apart."""
    starts = [(0.0, 0.5), (0.0, 0.5), (0.25, 0.75), (0.25, 0.75)]
    texts = ["it rains", "es regnet", "oh yes", "ach ja"]
    return Tiers(
        tuple(
            Segments.of([(start, start + 0.2, text) for start in own], 1.0, name)
            for name, own, text in zip(names, starts, texts)
        )
    )


@pytest.mark.parametrize(
    "names",
    [("A free", "A", "B free", "B"), ("A_en", "A_deu", "B_en", "B_deu"), ("A x", "A text", "B x", "B text")],
)
def test_a_translation_with_no_parent_tier_is_not_a_speaker(tmp_path, names):
    voxgraph.save(versions(*names), tmp_path / "x.eaf")
    assert voxgraph.load(tmp_path / "x.eaf", Transcript).text == "es regnet ach ja es regnet ach ja"


@pytest.mark.parametrize("setting", ["audio.text_tier", "words.text_tier", "words.tier"])
def test_the_tiers_of_speech_can_be_named_for_a_transcript_that_is_given_apart(put, tmp_path, setting):
    voxgraph.save(versions("A en", "A", "B en", "B"), tmp_path / "session.eaf")
    pipeline = put(
        "p.yaml", "inputs: {audio: Audio, words: Transcript}\noutputs: {said: $words, sound: $audio}\n"
    )
    given = {"audio": put("x.wav"), "words": tmp_path / "session.eaf", setting: "A en, B en"}
    assert voxgraph.run(pipeline, given)["said"].text == "it rains oh yes it rains oh yes"


def test_the_tiers_of_speech_can_be_named_in_a_manifest(put, tmp_path, corpus_at):
    put("x.wav"), put("y.wav")
    for name in ("session.eaf", "y.eaf"):
        voxgraph.save(versions("A en", "A", "B en", "B"), tmp_path / name)
    manifest = put("list.csv", 'path,transcript,text_tier\nx.wav,session.eaf,A en\ny.wav,,"A en,B"\n')
    texts = [force(item.value).transcript.text for item in corpus_at(manifest, Recording).items]
    assert texts == ["it rains it rains", "it rains ach ja it rains ach ja"]
