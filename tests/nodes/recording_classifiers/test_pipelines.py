"""The bundled recipes and experiments, from a spreadsheet to its results."""

import json
from dataclasses import replace

import numpy as np
import pytest
import soundfile

import voxgraph
from voxgraph.testing import noise, vowel
from voxgraph_nodes.recording_classifiers.models import models_within


def voice(number, hoarse):
    clear = vowel(100 + number * 29 % 90, (600 + number * 17 % 200, 1300, 2600), seconds=0.35).samples
    return clear + noise(0.35, seed=number, level=0.08 if hoarse else 0.002).samples


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    """Ten people in a sheet as a German Excel saves it, and two new recordings."""
    folder, lines = tmp_path_factory.mktemp("clinic"), ["Path;Speaker;Label;Age"]
    (folder / "new").mkdir()
    for n in range(10):
        soundfile.write(folder / f"{n}.wav", voice(n, n % 2), 16000)
        lines.append(f"{n}.wav;p{n};{'hoarse' if n % 2 else 'clear'};{30 + n % 3},5")
    for n, name in enumerate(["clear", "hoarse"]):
        soundfile.write(folder / "new" / f"{name}.wav", voice(20 + n, n), 16000)
    (folder / "manifest.csv").write_text("\n".join(lines))
    return folder


def run(bench, *words):
    return bench.cli("run", *words, "-j", "1", toys=False)


@pytest.mark.parametrize("recipe", ["condition", "condition-psp", "condition-vote"])
def test_a_saved_model_labels_new_recordings(bench, clinic, recipe):
    assert run(bench, recipe, f"audio={clinic / 'manifest.csv'}", "-o", "trained").exit_code == 0
    assert run(bench, "predict", "model=trained", f"audio={clinic / 'new'}", "-o", "out").exit_code == 0
    rows = bench.table("out/predictions.csv")
    assert list(rows[0]) == ["id", "predicted", "score_clear", "score_hoarse"]
    assert [row["predicted"] for row in rows] == [row["id"] for row in rows] == ["clear", "hoarse"]


@pytest.mark.parametrize("recipe", ["condition", "condition-vote"])
def test_a_score_is_learnt_without_its_missing_rows_and_tested_on_another_sheet(bench, clinic, recipe):
    rows = [f"{clinic}/{n}.wav,{n},{'NA' if n == 4 else 20 + 50 * (n % 2) + n}" for n in range(10)]
    bench.write("m.csv", "\n".join(["path,speaker,grade", *rows]))
    bench.write("new.csv", f"path,speaker,grade\n{clinic}/new/clear.wav,a,25\n{clinic}/new/hoarse.wav,b,75")
    assert "--skip-failed" in run(bench, recipe, "audio=m.csv", "score=grade", "-o", "refused").output
    run(bench, recipe, "audio=m.csv", "score=grade", "--skip-failed", "-o", "trained")
    run(bench, "evaluate", "audio=new.csv", "score=grade", "model=trained/model.npz", "-o", "tested")
    assert json.loads((bench.folder / "tested/metrics.json").read_text())["mae"] < 15
    run(bench, "predict", "audio=new.csv", "model=trained/model.npz", "per=speaker", "-o", "out")
    answers = [
        [row["predicted"] for row in bench.table(f"{out}/predictions.csv")] for out in ("tested", "out")
    ]
    np.testing.assert_allclose(*np.array(answers, float), rtol=1e-4)


def test_rows_that_match_left_out_are_skipped_even_if_another_row_fails(bench, clinic):
    rows = [f"{clinic}/{n}.wav,p{n},{n % 2},{30 if n < 8 else 90 * (n % 2)}" for n in range(10)]
    bench.write("m.csv", "\n".join(["path,speaker,label,age", *rows, f"{clinic}/new/clear.wav,q,NA,30"]))
    run(bench, "condition", "audio=m.csv", "match=age", "--skip-failed", "-o", "out")
    assert [row["status"] for row in bench.table("out/status.csv")] == ["ok"] * 8 + ["skipped"] * 2 + [
        "failed"
    ]


def test_a_psp_model_holds_its_acoustic_model_and_no_names(clinic, tmp_path):
    voxgraph.save(voxgraph.run("condition-psp", audio=clinic / "manifest.csv")["model"], tmp_path / "m.npz")
    model = voxgraph.load(tmp_path / "m.npz", voxgraph.Model)
    assert "AcousticModel" in {type(part).__name__ for part in models_within(model)}
    assert len(model.trained_on) == 10 and clinic.name.encode() not in (tmp_path / "m.npz").read_bytes()


def test_a_model_is_the_same_file_whatever_its_speakers_and_recordings_are_called(bench, clinic):
    for name in ("Ahmed", "Brown"):
        rows = [f"{name}{n}.wav,{clinic}/{n}.wav,{name} {n},{n % 2}" for n in range(10)]
        bench.write("m.csv", "\n".join(["id,path,speaker,label", *rows]))
        assert run(bench, "condition", "audio=m.csv", "-o", name).exit_code == 0
    assert (bench.folder / "Ahmed/model.npz").read_bytes() == (bench.folder / "Brown/model.npz").read_bytes()
    refused = run(bench, "evaluate", "audio=m.csv", "model=Ahmed/model.npz", "-o", "out")
    assert refused.exit_code == 1 and "trained on 10 of the recordings" in refused.output


def test_a_front_end_whose_acoustic_model_would_not_be_saved_is_refused(bench, clinic):
    result = run(
        bench, "condition-psp", f"audio={clinic / 'manifest.csv'}", "model.features=psp", "-o", "out"
    )
    assert result.exit_code == 1 and "`posteriorgram`" in result.output


def test_psp_is_5160_named_numbers(bench, clinic):
    assert run(bench, "psp", f"audio={clinic / '0.wav'}", "-o", "out").exit_code == 0
    (row,) = bench.table("out/psp.csv")
    assert len(row) == 1 + 5160 and float(row["AA_1.min"]) < float(row["AA_1.mean"]) < float(row["AA_1.max"])


def test_evaluation_needs_skip_failed_for_a_broken_file_and_keeps_labels_paired(bench, clinic):
    lines = (clinic / "manifest.csv").read_text().splitlines()
    bench.write("broken.wav", "not sound")
    bench.write(
        "m.csv", "\n".join([lines[0], "broken.wav;x;hoarse;1", *(f"{clinic}/{n}" for n in lines[1:])])
    )
    assert run(bench, "evaluate", "audio=m.csv", "folds=2", "-o", "refused").exit_code == 1
    assert not (bench.folder / "refused/metrics.json").exists()
    output = run(bench, "evaluate", "audio=m.csv", "folds=2", "--skip-failed", "-o", "out").output
    metrics = json.loads((bench.folder / "out/metrics.json").read_text())
    assert (metrics["uar"], metrics["recordings"], set(metrics["alone"])) == (1, 10, {"age", "duration"})
    assert [row["clear"] for row in bench.table("out/confusion.csv")] == ["5", "0"]
    assert "age alone" in output


def test_silence_and_a_blip_are_flagged_in_training_and_refused_in_prediction(bench, clinic):
    soundfile.write("silent.wav", np.zeros(8000), 16000)
    soundfile.write("blip.wav", voice(0, True)[:300], 16000)
    rows = [f"{clinic}/{n}.wav,{n % 2}" for n in range(6)]
    bench.write("m.csv", "\n".join(["path,label", "silent.wav,0", "blip.wav,1", *rows]))
    assert "one_file_each=true" in run(bench, "condition", "audio=m.csv", "-o", "refused").output
    trained = run(bench, "condition", "audio=m.csv", "one_file_each=true", "-o", "trained")
    assert trained.exit_code == 0 and "is silent" in trained.output
    assert run(bench, "predict", "model=trained/model.npz", "audio=m.csv", "-o", "out").exit_code == 1
    statuses = [row["status"] for row in bench.table("out/status.csv")]
    assert statuses == ["failed"] * 2 + ["flagged"] * 6 and len(bench.table("out/predictions.csv")) == 6


@pytest.mark.parametrize(
    ("experiment", "first", "count"),
    [("psp-selection", "recipe", 3), ("feature-groups", "group", 17), ("likelihood-profile", "state", 120)],
)
def test_each_experiment_gives_its_table(clinic, experiment, first, count):
    (table,) = voxgraph.run(experiment, audio=clinic / "manifest.csv").values()
    assert len(set(table[first])) == count
    assert table["top"].sum() == 10 if first == "state" else table["uar"].max() == 1


def test_an_acoustic_model_that_heard_the_recordings_is_refused(bench, clinic):
    (bundled,) = voxgraph.run("parts/states.yaml").values()
    acoustic = next(part for part in models_within(bundled) if type(part).__name__ == "AcousticModel")
    heard = voxgraph.load(clinic / "3.wav", voxgraph.Audio).digest
    voxgraph.save(replace(acoustic, trained_on=(heard,)), "own.npz")
    given = f"audio={clinic / 'manifest.csv'}"
    for words in (
        ["evaluate", "recipe=condition-psp", "recipe.acoustic=own.npz"],
        ["psp-corpora", "other=own.npz"],
    ):
        result = run(bench, *words, given, "-o", words[0])
        assert result.exit_code == 1 and "such as '3'" in " ".join(result.output.split())


def test_laryngitis_is_heard_in_unseen_speakers(bench, data):
    header, *rows = (data / "voices/manifest.csv").read_text().splitlines()
    bench.write("m.csv", "\n".join([header, *(f"{data}/voices/{row}" for row in rows[::4])]))
    assert voxgraph.run("evaluate", audio="m.csv", folds=3)["metrics"]["uar"] > 0.7
