"""The built-in nodes, found through the same entry point as anyone's.

Each package lists its nodes, types and formats as `name: "module"` and imports nothing, so that a run loads
only the code that it uses.
"""

from voxgraph import hookimpl
from voxgraph_nodes import (
    accent,
    acoustic,
    corpus,
    dtw,
    edit,
    figures,
    frame_classifiers,
    recording_classifiers,
    signal,
    summarize,
    voice,
    vowels,
)

PACKAGES = (
    signal,
    corpus,
    frame_classifiers,
    dtw,
    edit,
    acoustic,
    voice,
    vowels,
    accent,
    summarize,
    recording_classifiers,
    figures,
)


def listed(table: str) -> dict[str, str]:
    """One table of every package, as import strings. `"module"` there is short for `"module:name"`."""
    return {
        name: f"{package.__name__}.{module if ':' in module else f'{module}:{name}'}"
        for package in PACKAGES
        for name, module in getattr(package, table, {}).items()
    }


@hookimpl
def voxgraph_nodes() -> dict[str, str]:
    return listed("NODES")


@hookimpl
def voxgraph_types() -> dict[str, str]:
    return listed("TYPES")


@hookimpl
def voxgraph_formats() -> dict[str, str]:
    return listed("FORMATS")


@hookimpl
def voxgraph_jobs() -> dict[str, list[str]]:
    return {
        "Convert an accent": ["accent", "learn-accent"],
        "Align, recognise and score phones": ["align", "pronounce", "recognise", "posteriorgram"],
        "Measure voices and vowels": [
            "voice",
            "voice-features",
            "voice-intervals",
            "vowels",
            "vowel-formants",
        ],
        "Track a recording over time": [
            "mfcc",
            "pitch",
            "formants",
            "intensity",
            "harmonicity",
            "cepstral_peak",
        ],
        "Learn a speaker's condition": ["evaluate", "condition", "predict"],
        "Train a model of phones": ["train-acoustic", "train-from-labels", "adapt"],
        "Cut and choose recordings": ["cut", "trim_silence", "resample", "select", "split", "group"],
        "Build features in a pipeline of your own": [
            "framing",
            "filterbank",
            "deltas",
            "normalise",
            "join",
            "functionals",
            "dtw",
        ],
    }
