"""Phone HMMs: training, alignment and pronunciation scores."""

NODES = {
    "posteriorgram": "posteriorgram",
    "recognise": "recognition",
    "align": "alignment",
    "look_up_words": "text.utterances",
    "score_states": "timing.scoring",
    "search_paths": "timing.paths",
    "refine_boundaries": "timing.refining",
    "pronounce": "pronunciation",
    "subtract_speech_mean": "speech_mean",
    "letter_to_sound": "training.spelling",
    "flat_start": "training.bootstrap",
    "realign": "training.bootstrap",
    "phone_example": "training.examples",
    "fit_mixtures": "training.mixtures",
    "fit_network": "training.networks",
    "fit_grader": "training.grading",
    "adapt": "training.adaptation",
}
TYPES = {
    "AcousticModel": "model",
    "Posteriorgram": "posteriorgram",
    "Mixtures": "hmm.mixtures",
    "Network": "neural.network",
    "NeuralScorer": "neural.scorer",
    "ScorerFeatures": "scorer_features",
    "PhoneEmissions": "any_scorer",
    "Word": "text.words",
    "Utterance": "text.utterances",
    "StateScores": "timing.scoring",
    "Agreement": "timing.mismatch",
    "PhonePath": "timing.paths",
    "Lexicon": "text.lexicon",
    "Speller": "text.speller",
}
FORMATS = {"Lexicon.txt": "text.lexicon_files:FORMAT", "Lexicon.*": "text.lexicon_files:FORMAT"}
