import os
import shutil
from pathlib import Path

import pytest

from tools.lab import CHROMIUM, jupyterlab

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    if CHROMIUM is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("The browser tests need Chromium on PATH.")
    scratch = tmp_path_factory.mktemp("lab")
    # JupyterLab saves as it goes, so it gets a copy.
    with jupyterlab(shutil.copytree(NOTEBOOKS, scratch / "course"), scratch) as lab:
        yield lab
