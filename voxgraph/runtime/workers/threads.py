"""One BLAS thread in each process: the cores go to workers, and sums round alike in all of them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

# Each library reads its own variable as it loads. Apple's Accelerate can be limited in no other way.
VARIABLES = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def limit_before_loading() -> None:
    for variable in VARIABLES:
        os.environ.setdefault(variable, "1")


@contextmanager
def single_blas_thread() -> Iterator[None]:
    """For libraries that are loaded already. One whose variable is set is left as the variable says."""
    import numpy as np

    # Freeing one large block stops glibc from returning a kernel's temporaries to the system after each use.
    np.empty(1 << 24, np.uint8)
    if unset := [name.partition("_")[0].lower() for name in VARIABLES if name not in os.environ]:
        with thread_pools().select(internal_api=unset).limit(limits=1):
            yield
    else:
        yield


@cache
def thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
