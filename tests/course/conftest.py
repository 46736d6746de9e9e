import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tools.lab import CHROMIUM, jupyterlab

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"

# The default of five seconds is too short on a busy machine.
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def chromium():
    if CHROMIUM is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("The browser tests need Chromium on PATH.")


@pytest.fixture(scope="module")
def lab(chromium, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("lab")
    # JupyterLab saves as it goes, so it gets a copy.
    with jupyterlab(shutil.copytree(NOTEBOOKS, scratch / "course"), scratch) as lab:
        yield lab
