"""Loading a checkpoint with `transformers`, and running its encoder. Sounds are samples at 16 kHz."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from torch.nn.functional import gelu

from voxgraph import Array
from voxgraph_transformers.checkpoint import Checkpoint

RATE = 16000
FAMILIES = ("whisper", "wav2vec2", "hubert", "wavlm")
HALF_WINDOW = 200  # padding by so many samples centres a waveform model's frames where Whisper's are
LOUD = 0.3  # the level that one sample in a thousand is brought up or down to
UNUSED = "masked_spec_embed"  # a weight that only pretraining reads, and that many checkpoints leave out

# Leaving out the later layers would print a long report, in every worker.
reports: Any = transformers.logging
reports.set_verbosity_error()
reports.disable_progress_bar()


@lru_cache(maxsize=8)
def opened(checkpoint: Checkpoint) -> tuple[Path, Any, Any]:
    """Its folder, its configuration, and the front end that makes the network's input."""
    folder = checkpoint.folder()
    family = transformers.PreTrainedConfig.get_config_dict(folder)[0].get("model_type")
    if family not in FAMILIES:
        raise ValueError(f"{checkpoint.name} is of the type '{family}'. Give one of: {', '.join(FAMILIES)}")
    loaders = transformers.AutoConfig, transformers.AutoFeatureExtractor
    config, front_end = (loader.from_pretrained(folder, trust_remote_code=False) for loader in loaders)
    return folder, config, front_end


def network_of(checkpoint: Checkpoint, loader: Any, **sizes: int) -> Any:
    folder, config, _ = opened(checkpoint)
    with torch.random.fork_rng(devices=[]):
        network, report = loader.from_pretrained(
            folder,
            use_safetensors=True,
            trust_remote_code=False,
            # If none were named, the configuration could name a kernel to be fetched from the hub.
            attn_implementation="eager" if config.model_type == "wavlm" else "sdpa",
            dtype=torch.float32,
            output_loading_info=True,
            **sizes,
        )
    if missing := sorted(set(report["missing_keys"]) - {UNUSED}):
        raise ValueError(f"{checkpoint.name} lacks the weights '{missing[0]}'. Save or fetch it again")
    return network


@lru_cache(maxsize=2)
def encoder_of(checkpoint: Checkpoint, layers: int) -> Any:
    """With only its first layers."""
    if opened(checkpoint)[1].model_type == "whisper":
        return network_of(checkpoint, transformers.AutoModel, encoder_layers=layers, decoder_layers=0).encoder
    network = network_of(checkpoint, transformers.AutoModel, num_hidden_layers=layers)
    if network.config.do_stable_layer_norm:  # or a layer's frames would depend on whether it is the last
        network.encoder.layer_norm = torch.nn.Identity()
    return network


def levelled(sound: Array) -> Array:
    """Whisper would otherwise hear the recording's gain, and be half deaf to a quiet one."""
    return sound * np.float32(LOUD / max(np.quantile(np.abs(sound), 0.999), 1e-5))


@torch.inference_mode()
def hidden_layers(checkpoint: Checkpoint, sound: Array, layers: int) -> list[Array]:
    """What each of the first layers makes of up to 30 s, as frames by units. Frame 0 is at time 0."""
    _, config, front_end = opened(checkpoint)
    encoder = encoder_of(checkpoint, layers)
    heard = front_end(levelled(sound), sampling_rate=RATE, padding="longest", return_tensors="pt")
    if config.model_type != "whisper":
        padded = torch.nn.functional.pad(heard.input_values, (HALF_WINDOW, HALF_WINDOW))
        return [made[0].numpy() for made in encoder(padded, output_hidden_states=True).hidden_states[1:]]
    # Whisper's own `forward` insists on 30 s, and padding to that is most of the work on a short recording.
    frames = gelu(encoder.conv2(gelu(encoder.conv1(heard.input_features)))).transpose(1, 2)
    made = [frames + encoder.embed_positions.weight[: frames.shape[1]]]
    for layer in encoder.layers:
        made.append(layer(made[-1], None))
    return [frames[0].numpy() for frames in made[1:]]
