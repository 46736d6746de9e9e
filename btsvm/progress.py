"""One progress bar for the whole course."""

import os
from collections.abc import Iterable
from typing import Any, TypeVar

from tqdm.auto import tqdm

_Step = TypeVar("_Step")


class _NotebookBar(tqdm):
    """A bar that takes its output with it, as a saved page would show an error in its place."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        from IPython.display import display

        super().__init__(*arguments, display=False, **options)
        self._output = display(self.container, display_id=True)

    def close(self) -> None:
        if not self.disable:
            super().close()
            self._output.update({}, raw=True)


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
    in_notebook = any(kind.__module__ == "tqdm.notebook" for kind in tqdm.__mro__)
    bar = _NotebookBar if in_notebook and not hidden else tqdm
    return bar(steps, desc=description, total=total, leave=False, disable=hidden)
