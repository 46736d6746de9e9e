"""One progress bar for the whole course."""

import os
from collections.abc import Iterable
from typing import TypeVar

from tqdm.auto import tqdm

_Step = TypeVar("_Step")


def progress(
    steps: Iterable[_Step], description: str, *, total: int | None = None, show: bool = True
) -> Iterable[_Step]:
    """Pass `steps` through a progress bar, unless the environment has ``BTSVM_PROGRESS=off``.

    Examples
    --------
    >>> sum(progress(range(4), "Adding"))
    6
    """
    hidden = not show or os.environ.get("BTSVM_PROGRESS") == "off"
    return tqdm(steps, desc=description, total=total, leave=False, disable=hidden)
