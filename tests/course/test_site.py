import base64
import io
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

from btsvm.widgets._display import WIDGET_VIEW
from btsvm.widgets.explorer import _HINT

pytest.importorskip("myst_nb", reason="The site tests need the `site` extra.")

ROOT = Path(__file__).parents[2]
INDEX = """# Home

[The lesson](../notebooks/lesson.ipynb), [the tool](../tools/build_site.py),
![A dot](images/dot.png)

```{toctree}
notebooks/lesson
notebooks/exercises/lesson
```
"""
LESSON = """# Lesson

Kurtosis is $x^4$. [Practise](exercises/lesson.ipynb).

<details><summary>Hint</summary>

Look **twice**.

</details>
"""


def write_notebook(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(new_notebook(cells=list(cells), metadata={"kernelspec": kernel}), path)


def small_course(root, index=INDEX):
    """The real tool and settings, around two tiny notebooks."""
    shutil.copytree(ROOT / "docs/_static", root / "docs/_static")
    for folder in ("docs/images", "tools"):
        (root / folder).mkdir()
    for name in ("docs/conf.py", "tools/build_site.py"):
        shutil.copy(ROOT / name, root / name)
    (root / "docs/index.md").write_text(index)
    png = io.BytesIO()
    Image.new("RGB", (2, 2)).save(png, "png")
    (root / "docs/images/dot.png").write_bytes(png.getvalue())
    bundles = [
        {"image/png": base64.b64encode(png.getvalue()).decode()},
        {WIDGET_VIEW: {"version_major": 2, "version_minor": 0, "model_id": "gone"}},
        {"text/html": _HINT},
    ]
    explorer = new_code_cell(
        "raise SystemExit('The site must run nothing.')",
        outputs=[new_output("display_data", {"text/plain": "", **data}) for data in bundles],
    )
    explorer.outputs[0].metadata = {"image/png": {"alt": "A black square"}}
    figure = new_code_cell(
        "plt.show()",
        outputs=[new_output("display_data", bundles[0])],
        metadata={"mystnb": {"image": {"alt": "A plain figure"}}},
    )
    write_notebook(root / "notebooks/lesson.ipynb", new_markdown_cell(LESSON), explorer, figure)
    back = new_markdown_cell("# Exercises\n\n[Back](../lesson.ipynb)")
    write_notebook(root / "notebooks/exercises/lesson.ipynb", back)
    write_notebook(root / "notebooks/.ipynb_checkpoints/lesson-checkpoint.ipynb", back)
    command = [sys.executable, root / "tools/build_site.py"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    result = small_course(root)
    assert result.returncode == 0, result.stderr
    return root / "build/site"


def article(path):
    return re.search(r"<article.*?</article>", path.read_text("utf-8"), re.DOTALL)[0]


def test_an_explorer_becomes_a_still_picture_with_its_alt_text(site):
    page = article(site / "notebooks/lesson.html")
    assert 'alt="A black square"' in page
    assert 'alt="A plain figure"' in page
    assert "open this notebook in JupyterLab" in page
    assert "model_id" not in page
    assert "btsvm-hint" not in page


def test_maths_and_everything_else_load_from_the_site_itself(site):
    page = (site / "notebooks/lesson.html").read_text("utf-8")
    assert r"\(x^4\)" in page
    scripts = re.findall(r'<script[^>]* src="([^"?]+)', page)
    styles = re.findall(r'<link[^>]* href="([^"?]+\.css)', page)
    assert any("mathjax" in script for script in scripts)
    assert [name for name in scripts + styles if not (site / "notebooks" / name).is_file()] == []


def test_links_pictures_hints_and_search_survive(site):
    home, lesson = article(site / "index.html"), article(site / "notebooks/lesson.html")
    assert re.search(r'href="notebooks/lesson.html"><span[^>]*>The lesson', home)
    assert ", the tool," in home
    assert (site / re.search(r'alt="A dot" src="([^"]+)', home)[1]).is_file()
    assert 'href="exercises/lesson.html"' in lesson
    assert 'href="../lesson.html"' in article(site / "notebooks/exercises/lesson.html")
    assert re.search(r"<details>.*<strong>twice</strong>.*</details>", lesson, re.DOTALL)
    assert "kurtosi" in (site / "searchindex.js").read_text("utf-8")


def test_a_broken_link_fails_the_build(tmp_path):
    result = small_course(tmp_path, INDEX + "\n[Lost](../nowhere.md)\n")
    assert result.returncode != 0
    assert "nowhere" in result.stderr


def test_the_api_page_lists_every_public_module():
    paths = [path.relative_to(ROOT).with_suffix("") for path in (ROOT / "btsvm").rglob("*.py")]
    names = {".".join(path.parts).removesuffix(".__init__") for path in paths}
    public = {name for name in names if "._" not in name}
    # What these hold is listed under another name, and `kernels` has nothing to call.
    skipped = {"btsvm.tree", "btsvm.ensemble", "btsvm.plots", "btsvm.widgets", "btsvm.kernels"}
    listed = re.findall(r"automodule:: (\S+)", (ROOT / "docs/api.md").read_text("utf-8"))
    assert set(listed) == public - skipped
