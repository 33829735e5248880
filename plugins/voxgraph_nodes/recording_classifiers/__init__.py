"""Learning a label for whole recordings, and finding out honestly how well it was learnt."""

NODES = {
    "labelled": "labels",
    "audible": "fingerprints",
    "standardise": "scaling",
    "select_features": "feature_selection",
    "keep_features": "feature_selection",
    "svm": "hyperplanes",
    "logistic": "hyperplanes",
    "ridge": "hyperplanes",
    "chain": "chaining",
    "tune": "tuning",
    "calibrate": "fusion",
    "fuse": "fusion",
    "predict": "prediction",
    "decide": "decisions",
    "importance": "prediction",
    "cross_validate": "evaluation",
    "compare_recipes": "comparison",
    "compare_groups": "comparison",
}
TYPES = {
    "Standardiser": "scaling",
    "Selection": "feature_selection",
    "Hyperplanes": "hyperplanes",
    "Familiarity": "familiarity",
    "Chain": "chaining",
    "Fusion": "fusion",
    "NumberFusion": "fusion",
    "Vote": "fusion",
}
