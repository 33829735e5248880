"""An option out of range is found when the pipeline is checked, before any recording is read."""

import pytest

import voxgraph

NEEDED = {
    "leave_out": {"learner": "knn"},
    "tune": {"learners": ["svm"]},
    "fuse": {"learners": ["svm"]},
    "calibrate": {"learner": "svm"},
    "cross_validate": {"recipe": "condition"},
    "compare_recipes": {"recipes": {"usual": "condition"}},
    "compare_groups": {"features": "parts/functionals.yaml", "learner": "svm"},
}
WRONG = {
    "find_takes": {"longest": 0, "range_db": 0},
    "energy_select": {"count": 0},
    "knn": {"k": 201, "coefficients": [0, 1]},
    "gaussian": {"pooling": 2},
    "frame_svm": {"cost": 0},
    "smooth": {"window": 0, "share": 0.3, "passes": -1},
    "leave_out": {"folds": 1},
    "search_coefficients": {"k": 0, "beam": 0},
    "split": {"test": 1},
    "trim_silence": {"range_db": 0},
    "time_course": {"terms": 0},
    "audio_words": {"words": 0, "nearest": 0, "seed": -1},
    "word_statistics": {"words": 10_001, "seed": -1},
    "likelihood_profile": {"top": -1},
    "standardise": {"limit": 0},
    "select_features": {"count": 0},
    "svm": {"cost": 0},
    "logistic": {"cost": 2e6},
    "ridge": {"cost": -1},
    "tune": {"folds": 1},
    "fuse": {"folds": 1},
    "calibrate": {"folds": 1},
    "importance": {"count": 0},
    "cross_validate": {"folds": 1, "seed": -1},
    "compare_recipes": {"folds": 1, "seed": -1},
    "compare_groups": {"folds": 1, "seed": -1},
}


@pytest.mark.parametrize(("node", "option"), [(node, option) for node in WRONG for option in WRONG[node]])
def test_an_option_out_of_range_is_refused(node, option):
    with pytest.raises(voxgraph.PipelineError, match=f"{option} is (from|above|at least) "):
        voxgraph.stage(node, **NEEDED.get(node, {}), **{option: WRONG[node][option]})
