"""What a plugin may import besides `voxgraph` itself. These names are stable, and docs/api.md describes them.

Importing this loads many of the built-in nodes. So import it in the module that holds your nodes, and have
your hooks name those as `"module:attribute"` strings.
"""

from voxgraph_nodes.acoustic.alignment import align
from voxgraph_nodes.acoustic.any_scorer import acoustic_model
from voxgraph_nodes.acoustic.bundled import english_lexicon, english_model
from voxgraph_nodes.acoustic.emissions import Emissions, LabelledFrames
from voxgraph_nodes.acoustic.model import AcousticModel
from voxgraph_nodes.acoustic.text.lexicon import Lexicon
from voxgraph_nodes.acoustic.text.utterances import Utterance
from voxgraph_nodes.acoustic.text.words import Word
from voxgraph_nodes.acoustic.timing.phone_path import Agreement, PhonePath
from voxgraph_nodes.acoustic.timing.refining import Alignment
from voxgraph_nodes.acoustic.timing.scoring import StateScores
from voxgraph_nodes.acoustic.training.examples import PhoneExample
from voxgraph_nodes.dtw.matching import best_path, dtw
from voxgraph_nodes.dtw.warp import Warp
from voxgraph_nodes.phones import is_pause, is_vowel
from voxgraph_nodes.recording_classifiers.feature_matrix import FeatureMatrix
from voxgraph_nodes.recording_classifiers.feature_names import check_same_features
from voxgraph_nodes.recording_classifiers.fingerprints import digests_of
from voxgraph_nodes.recording_classifiers.labels import classes_of, speakers_of
from voxgraph_nodes.recording_classifiers.models import Classifier, Learner, Transform
from voxgraph_nodes.recording_classifiers.targets import targets_of, training_weights
from voxgraph_nodes.signal.checks import check_samples
from voxgraph_nodes.signal.framing import Windows, framing
from voxgraph_nodes.signal.resampling import resample
from voxgraph_nodes.signal.spectra import fft_size, power_spectra
from voxgraph_nodes.validation import check_array, check_indices, check_names

__all__ = [
    "AcousticModel",
    "Agreement",
    "Alignment",
    "Classifier",
    "Emissions",
    "FeatureMatrix",
    "LabelledFrames",
    "Learner",
    "Lexicon",
    "PhoneExample",
    "PhonePath",
    "StateScores",
    "Transform",
    "Utterance",
    "Warp",
    "Windows",
    "Word",
    "acoustic_model",
    "align",
    "best_path",
    "check_array",
    "check_indices",
    "check_names",
    "check_same_features",
    "check_samples",
    "classes_of",
    "digests_of",
    "dtw",
    "english_lexicon",
    "english_model",
    "fft_size",
    "framing",
    "is_pause",
    "is_vowel",
    "power_spectra",
    "resample",
    "speakers_of",
    "targets_of",
    "training_weights",
]
