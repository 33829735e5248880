"""Learning a label, such as a phone, for each frame of a recording."""

NODES = {
    "find_takes": "takes",
    "energy_select": "energy_select",
    "knn": "knn",
    "gaussian": "gaussian",
    "frame_svm": "svm",
    "tandem": "tandem",
    "classify": "labelling",
    "smooth": "labelling",
    "leave_out": "leave_out",
    "search_coefficients": "coefficient_search",
}
TYPES = {"KnnModel": "knn", "GaussianModel": "gaussian", "FrameSvmModel": "svm", "TandemModel": "tandem"}
