"""How many cores this process may use."""

import os

_AVAILABLE = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# OMP_NUM_THREADS is what torch and BLAS obey, so one variable limits a whole worker.
CORES = max(1, int(os.environ.get("OMP_NUM_THREADS", "").partition(",")[0] or _AVAILABLE))
