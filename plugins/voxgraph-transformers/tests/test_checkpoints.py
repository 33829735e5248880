import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from voxgraph_transformers.checkpoint import Checkpoint
from voxgraph_transformers.embedding import embed
from voxgraph_transformers.transcription import transcribe

import voxgraph
from voxgraph import Segments
from voxgraph.testing import vowel


def saved_wav2vec(folder, seed=0):
    """A small untrained model, of the kind that normalises its last layer."""
    torch.manual_seed(seed)
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.Wav2Vec2Config(**sizes, conv_dim=[8] * 7, do_stable_layer_norm=True)
    transformers.Wav2Vec2Model(config).save_pretrained(folder)
    transformers.Wav2Vec2FeatureExtractor().save_pretrained(folder)
    return Checkpoint.parse(folder)


def edit_config(folder, **changes):
    path = Path(folder, "config.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))
    return Checkpoint.parse(folder)


def test_a_name_is_pinned_to_a_commit_and_reads_back(tiny):
    assert len(bytes.fromhex(tiny.revision)) == 20
    assert Checkpoint.parse(str(tiny)) == tiny


def test_what_cannot_be_fetched_is_named_with_its_remedy(tiny, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(voxgraph.PipelineError, match="'no/such' is not a folder, and could not be fetched"):
        voxgraph.stage("embed", encoder="no/such")
    with pytest.raises(ValueError, match=f"run: hf download openai/whisper-tiny --revision {'0' * 40}"):
        embed(vowel(), encoder=Checkpoint(tiny.name, "0" * 40))


def test_the_cache_follows_the_files_of_a_folder():
    results = []
    for seed in (0, 1):
        saved_wav2vec("own", seed)
        results.append(voxgraph.run("embed", audio=vowel(), encoder="own")["embed"].data)
    assert not np.allclose(*results)


def test_a_folder_is_known_by_its_content(monkeypatch):
    checkpoint = saved_wav2vec("own")
    shutil.copytree("own", "elsewhere/own")
    saved_wav2vec("own", seed=1)
    with pytest.raises(ValueError, match="missing or has changed"):
        checkpoint.folder()
    monkeypatch.chdir("elsewhere")
    assert checkpoint.folder() == Path("own")


def test_a_waveform_models_layer_is_the_same_whichever_others_are_run():
    checkpoint = saved_wav2vec("own")
    alone, both = (embed(vowel(), encoder=checkpoint, layers=layers) for layers in ([1], [1, 2]))
    assert alone.data.shape == (50, 16)
    np.testing.assert_array_equal(alone.data, both.data[:, :16])
    with pytest.raises(ValueError, match="is not a Whisper model"):
        transcribe(vowel(), Segments.of([], 1), model=checkpoint)


def test_pickled_weights_are_refused():
    saved_wav2vec("own")
    Path("own/model.safetensors").rename("own/pytorch_model.bin")
    with pytest.raises(ValueError, match=r"needs a config\.json and a model\.safetensors"):
        Checkpoint.parse("own")


def test_a_models_own_code_is_never_run():
    saved_wav2vec("own")
    Path("own/custom.py").write_text("raise SystemExit")
    classes = {"AutoConfig": "custom.Config", "AutoModel": "custom.Model"}
    assert len(embed(vowel(), encoder=edit_config("own", auto_map=classes))) == 50
    with pytest.raises(ValueError, match="is of the type 'custom'"):
        embed(vowel(), encoder=edit_config("own", model_type="custom"))


def test_missing_weights_are_not_made_up():
    saved_wav2vec("own")
    with pytest.raises(ValueError, match=r"lacks the weights 'encoder\.layers\.2"):
        embed(vowel(), encoder=edit_config("own", num_hidden_layers=3), layers=[3])


def test_checking_the_pipelines_does_not_import_torch():
    saved_wav2vec("own")
    code = """import sys, voxgraph
voxgraph.stage("condition-pretrained", encoder="own"), voxgraph.stage("train-pretrained", encoder="own")
sys.exit("torch" in sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True)
