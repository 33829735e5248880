import os

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from voxgraph.runtime.workers import threads


def blas_threads():
    return {
        pool["num_threads"]
        for pool in threadpool_info()
        if pool["user_api"] == "blas" and "numpy" in pool["filepath"]
    }


@pytest.fixture
def environment(monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    return os.environ


def test_the_command_limits_every_library_that_the_user_has_not(environment):
    environment["MKL_NUM_THREADS"] = "4"
    threads.limit_before_loading()
    assert [environment[f"{name}_THREADS"] for name in ("OPENBLAS_NUM", "VECLIB_MAXIMUM", "MKL_NUM")] == [
        "1",
        "1",
        "4",
    ]


@pytest.mark.parametrize(("variable", "expected"), [("MKL_NUM_THREADS", 1), ("OPENBLAS_NUM_THREADS", 2)])
def test_one_library_s_variable_leaves_the_limit_on_the_others(environment, variable, expected):
    if not blas_threads():
        pytest.skip("numpy does not bring its own OpenBLAS")
    environment[variable] = "2"
    with threadpool_limits(2), threads.single_blas_thread():
        assert blas_threads() == {expected}
