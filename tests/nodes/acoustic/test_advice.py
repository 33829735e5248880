"""What a message tells the user to do works in the pipeline that gave it."""

import re
from pathlib import Path

import pytest
import yaml

import voxgraph
from voxgraph import Audio, Recording, Segments, Transcript
from voxgraph_nodes.api import Lexicon, english_lexicon

pytestmark = pytest.mark.filterwarnings("ignore::voxgraph.Doubt")

PIPELINES = Path(__file__).parents[3] / "pipelines"
WORDS = "After a hot bath, my daughter bought a bottle of water"
FOREIGN = WORDS.replace("bath", "баня")


@pytest.fixture(scope="module")
def sound(reading, demo_words):
    return Audio(reading.samples[: round(demo_words.ends[10] * reading.rate)], reading.rate)


def run(pipeline, sound, said=None, **inputs):
    """`said` is the recording's own text."""
    marks = {"phones": "AE F T ER AH HH AA T B AE TH M AY D AO T ER B AA T AH B AA T AH L AH V W AO T ER"}
    marks["scores"] = "2 " * len(marks["phones"].split())
    audio = Recording(sound.samples, sound.rate, transcript=said and Transcript(said), columns=marks)
    sounds = {"source": sound, "accent": sound} if pipeline == "accent" else {"audio": audio}
    return voxgraph.run(pipeline, jobs=1, **sounds, **inputs)


def advice(pipeline, sound, **inputs):
    """The inputs that the refusal names, all of which the pipeline must have."""
    with pytest.raises(voxgraph.RunError) as refusal:
        run(pipeline, sound, **inputs)
    named = set(re.findall(r"\b(\w+)=", str(refusal.value))) - {"skip_failed"}
    assert named <= set(yaml.safe_load((PIPELINES / f"{pipeline}.yaml").read_text())["inputs"])
    return named


@pytest.mark.parametrize("pipeline", ["align", "pronounce", "vowels", "accent"])
def test_the_text_can_be_given_in_each_way_that_is_advised(sound, tmp_path, pipeline):
    (tmp_path / "said.txt").write_text(WORDS)
    needing = {"only_words": ["bath"]} if pipeline == "accent" else {}
    assert advice(pipeline, sound, **needing) == {"text", "transcript"}
    assert advice(pipeline, sound, text="said.txt") == {"text", "transcript"}
    run(pipeline, sound, text=WORDS, **needing)
    run(pipeline, sound, transcript=tmp_path / "said.txt", **needing)


@pytest.mark.parametrize("pipeline", ["train-acoustic", "train-network", "train-grader"])
def test_training_does_not_advise_one_text_for_a_corpus(sound, pipeline):
    assert advice(pipeline, sound) == set()


@pytest.mark.parametrize("pipeline", ["align", "pronounce", "vowels", "adapt", "train-grader"])
def test_a_word_can_be_added_as_advised(sound, pipeline):
    assert advice(pipeline, sound, said=FOREIGN) == {"lexicon"}
    run(pipeline, sound, FOREIGN, lexicon=Lexicon.of([("баня", english_lexicon()["bath"][0])]))


def test_accent_gives_that_advice_in_a_flag(sound):
    with pytest.warns(voxgraph.Doubt, match="'баня' is in no lexicon.*lexicon=FILE"):
        run("accent", sound, text=FOREIGN)
    lexicon = Lexicon.of([("баня", english_lexicon()["bath"][0])])
    assert "баня" in run("accent", sound, text=FOREIGN, lexicon=lexicon)["phones"]["words"].labels


def test_the_times_of_the_sources_utterances_are_not_forced_on_the_other_reading(sound):
    transcript = Transcript(WORDS, Segments.of([(0, sound.duration, WORDS)], sound.duration))
    late = Audio([*[0] * len(sound.samples), *sound.samples], sound.rate)
    edits = voxgraph.run("accent", source=sound, accent=late, transcript=transcript)["edits"]
    assert "poor match" not in edits["status"]


@pytest.mark.parametrize("pipeline", ["align", "pronounce", "recognise"])
def test_a_pipeline_may_hand_its_recording_to_one_that_reads_conversations(reading, tmp_path, pipeline):
    output = "phones" if pipeline == "recognise" else "words"
    own = {
        "inputs": {"audio": "Recording"},
        "steps": {"inner": {"use": f"{pipeline}.yaml", "audio": "$audio"}},
        "outputs": {"found": f"$inner.{output}"},
    }
    (tmp_path / "own.yaml").write_text(yaml.safe_dump(own))
    assert len(voxgraph.run(tmp_path / "own.yaml", audio=reading)["found"]) > 10


def test_a_fault_in_a_guessed_word_is_flagged_and_not_practised(sound):
    with pytest.warns(voxgraph.Doubt, match="faults in dorfter may be due to a wrong guess"):
        result = voxgraph.run("pronounce", audio=sound, text=WORDS.replace("daughter", "dorfter"))
    assert "dorfter" in result["faults"]["word"]
    assert not any("dorfter" in words for words in result["practice"]["words"])


@pytest.mark.parametrize("accent", ["american", "british"])
@pytest.mark.parametrize("text", ["a) {}", "1.\t{}", "Exercise 3\n\n{} [1]", "{} th- ♪"])
def test_what_is_printed_round_a_text_is_not_scored(sound, text, accent):
    plain, marked = (
        voxgraph.run("pronounce", audio=sound, text=t, accent=accent) for t in (WORDS, text.format(WORDS))
    )
    assert list(marked["words"].rows()) == list(plain["words"].rows())


def test_words_in_brackets_that_were_read_are_scored(sound):
    words = voxgraph.run("pronounce", audio=sound, text=WORDS.replace("hot", "(hot)"))["words"]
    assert (words["word"][2], len(words)) == ("hot", 11)


def test_a_text_of_nothing_but_notes_is_refused(sound):
    with pytest.raises(voxgraph.RunError, match="only notes"):
        voxgraph.run("pronounce", audio=sound, text="♪")
