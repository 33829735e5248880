import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from voxgraph import Recording
from voxgraph.formats.corpora.opening import is_dataframe, open_recordings
from voxgraph.values.deferred import force


@pytest.fixture(autouse=True)
def sounds(put, tmp_path, monkeypatch):
    put("ann/1.wav"), put("bob/1.wav")
    monkeypatch.chdir(tmp_path)


def described(corpus):
    return [(one.id, dict(one.columns), one.duration, one.transcript) for one in corpus]


def test_a_dataframe_gives_the_same_corpus_as_its_csv(put, corpus_at, tmp_path):
    frame = pd.DataFrame(
        {
            "File": [Path("ann/1.wav"), str(tmp_path / "bob/1.wav")],
            " Speaker": ["007", "7"],
            "label": pd.Categorical(["cold", None]),
            "start": np.float32([0.1, np.nan]),
            "end": pd.to_timedelta(["500ms", None]),
            "week": [3, np.nan],
            "age": pd.array([None, 30], "Int64"),
            "seen": pd.to_datetime(["2024-05-01", None]),
            "smokes": [True, False],
        },
        index=[5, 2],
    )
    saved = put(
        "m.csv",
        "path,speaker,label,start,end,week,age,seen,smokes\n"
        "ann/1.wav,007,cold,0.1,0.5,3,,2024-05-01,True\nbob/1.wav,7,,,,,30,,False\n",
    )
    assert described(open_recordings(frame, Recording, {})) == described(corpus_at(saved, Recording))


@pytest.mark.parametrize("drop", [True, False])
def test_an_index_named_id_gives_the_ids(drop):
    frame = pd.DataFrame({"id": ["a", "b"], "path": ["ann/1.wav", "bob/1.wav"]}).set_index("id", drop=drop)
    assert open_recordings(frame, Recording, {}).ids == ["a", "b"]


def test_a_bad_row_is_named_by_its_position():
    frame = pd.DataFrame({"path": ["ann/1.wav", "bob/1.wav"], "start": [None, "soon"]})
    good, bad = open_recordings(frame, Recording, {}).items
    assert force(good.value).duration == 1
    with pytest.raises(ValueError, match="the DataFrame's row 1: 'soon' is not a time"):
        force(bad.value)


@pytest.mark.parametrize(
    ("columns", "cause"), [({"path": []}, "has no rows"), ({"name": ["x"]}, "needs a column named `path`")]
)
def test_an_unusable_dataframe_is_refused(columns, cause):
    with pytest.raises(ValueError, match=cause):
        open_recordings(pd.DataFrame(columns), Recording, {})


def test_asking_for_a_dataframe_never_imports_pandas(monkeypatch):
    assert is_dataframe(pd.DataFrame())
    monkeypatch.delitem(sys.modules, "pandas")
    assert not is_dataframe({"path": []})
    assert "pandas" not in sys.modules
