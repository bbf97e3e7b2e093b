"""Running a batch's jobs on a Dask cluster whose machines see the films at the same paths."""

import asyncio
import atexit
import threading
from collections.abc import Generator, Sequence

from trailerctl.cores import CORES
from trailerctl.errors import TrailerError
from trailerctl.extras import extra
from trailerctl.pipeline.pool import Outcome, Worker, fetch_models
from trailerctl.pipeline.worker import Job
from trailerctl.progress import log

_of_thread = threading.local()


async def _prepare(jobs: Sequence[Job]) -> None:
    """On every Dask worker, off its event loop, which must keep answering during a download."""
    await asyncio.to_thread(fetch_models, jobs)


def _run(job: Job, patience: float) -> Outcome:
    """On a Dask worker. The film is made in a child process, so a crash or a hang costs the cluster no worker."""
    if not hasattr(_of_thread, "worker"):
        _of_thread.worker = Worker(CORES // extra("distributed", "cluster").get_worker().state.nthreads)
        atexit.register(_of_thread.worker.close)
    return _of_thread.worker.run(job, patience)


def run_on_cluster(jobs: Sequence[Job], address: str, patience: float) -> Generator[tuple[Job, Outcome], None, None]:
    """Each job as it ends. The scheduler gives the film of a worker that dies to another."""
    distributed = extra("distributed", "cluster")
    try:
        client = distributed.Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise TrailerError(f"--scheduler {address}: {error}") from None
    with client:
        if not client.nthreads():
            log.info("Waiting for the cluster's first worker")
            client.wait_for_workers(1)
        try:
            client.run(_prepare, jobs)
        except ImportError as error:
            raise TrailerError(f"--scheduler {address}: its machines need trailerctl too: {error}") from None
        futures = {
            client.submit(_run, job, patience, pure=False, priority=-number): job for number, job in enumerate(jobs)
        }
        for future in distributed.as_completed(futures, loop=client.loop):
            try:
                outcome = future.result()
            except Exception as error:  # such as a job that outlived several workers, or a lost scheduler
                outcome = Outcome(f"the cluster gave it up: {type(error).__name__}: {error}".splitlines()[0])
            future.release()  # or Dask would make the film again if the worker that holds this result died
            yield futures[future], outcome
