"""How many cores this process may use, and sharing them among threads."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

_AVAILABLE = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# OMP_NUM_THREADS is what torch and BLAS obey, so one variable limits a whole worker.
CORES = max(1, int(os.environ.get("OMP_NUM_THREADS", "").partition(",")[0] or _AVAILABLE))


@contextmanager
def thread_pool(count: int = CORES) -> Iterator[ThreadPoolExecutor]:
    """Threads for work in NumPy, whose own threads would spin against them. An error drops the jobs still waiting."""
    from threadpoolctl import threadpool_limits

    pool = ThreadPoolExecutor(count)
    with threadpool_limits(1, "blas"):
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)
