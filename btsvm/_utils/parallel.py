"""Jobs through joblib, behind a progress bar."""

import warnings
from typing import Any

from joblib import Parallel

from btsvm.progress import progress


def run_jobs(jobs: list, description: str, *, show: bool = True, **options: Any) -> list:
    """The results of joblib's `delayed` jobs, in order. `options` are those of `Parallel`."""
    # `catch_warnings` is not safe in threads, so the jobs can leave filters behind.
    with warnings.catch_warnings():
        try:
            workers = Parallel(return_as="generator" if show else "list", **options)
        except ValueError:
            # The multiprocessing backend returns all results at once, so count jobs as they go out.
            return Parallel(**options)(progress(jobs, description, show=show))
        return list(progress(workers(jobs), description, total=len(jobs), show=show))
