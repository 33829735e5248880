"""The three nearest neighbours of frames of 13 MFCCs, the building of each index included."""

import numpy as np
from harness import Race, row, speech

from voxgraph_nodes.frame_classifiers.neighbours import Index
from voxgraph_nodes.signal.cepstra import mfcc
from voxgraph_nodes.signal.framing import framing

K = 3


@row("KNN, 300 x 660", target=2, queries=300, points=660)
@row("KNN, 60,000 x 660", target=2, queries=60_000, points=660)
@row("KNN, 60,000 x 50,000", target=3, queries=60_000, points=50_000)
def neighbours(queries, points):
    # The two are cut from the same readings, so noise keeps a query from having a near twin among the points.
    rng = np.random.default_rng(0)
    frames = mfcc(framing(speech(601))).data
    frames = frames + 0.2 * frames.std(axis=0) * rng.standard_normal(frames.shape, np.float32)
    asked = frames[:queries]
    bank = rng.permutation(mfcc(framing(speech(501, seed=1))).data)[:points]

    def with_faiss():
        import faiss

        index = faiss.IndexFlatL2(bank.shape[1])
        index.add(bank)
        return index.search(asked, K)[1]

    def with_scikit_learn():
        from sklearn.neighbors import NearestNeighbors

        return NearestNeighbors(n_neighbors=K, algorithm="brute").fit(bank).kneighbors(asked)[1]

    def with_scipy():
        from scipy.spatial import KDTree

        return KDTree(bank).query(asked, K)[1]

    def agree(ours, theirs):
        mine, other = (np.linalg.norm(bank[rows] - asked[:, None], axis=2) for rows in (ours, theirs))
        return np.allclose(mine, other, rtol=1e-3), f"{np.mean(ours == theirs):.3%} the same rows"

    peers = {"faiss": with_faiss, "scikit-learn": with_scikit_learn, "scipy KDTree": with_scipy}
    return Race(lambda: Index(bank).nearest(asked, K), peers, agree)
