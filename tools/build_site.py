"""Build the course as a web site in build/site, from the outputs stored in the notebooks."""

import re
import shutil
import sys
import tempfile
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from sphinx.cmd.build import build_main

ROOT = Path(__file__).parents[1]
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
STILL_HINT = (
    '<p class="btsvm-still"><em>A still picture of an explorer. '
    "To use its controls, open this notebook in JupyterLab and run it.</em></p>"
)


def for_the_web(notebook: NotebookNode) -> NotebookNode:
    """Drop the widgets, which need a kernel, and say so under each explorer's still picture."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [out for out in cell.outputs if WIDGET_VIEW not in out.get("data", {})]
            for output in cell.outputs:
                if "btsvm-hint" in output.get("data", {}).get("text/html", ""):
                    output.data["text/html"] = STILL_HINT
                # An explorer stores its alt text with the picture. myst-nb looks in the cell.
                if alt := output.get("metadata", {}).get("image/png", {}).get("alt"):
                    cell.metadata.setdefault("mystnb", {"image": {"alt": alt}})
    return notebook


def relinked(page: str, root: Path) -> str:
    """Mend the links that lead out of docs/, whose pages sit at the top of the site."""

    def mend(link: re.Match[str]) -> str:
        text, path = link["text"], link["path"]
        if path.startswith("notebooks/"):
            return f"[{text}]({path})"
        # Other files are not on the site. A link to a missing one stays, to fail the build.
        return text if (root / path.partition("#")[0]).exists() else link[0]

    return re.sub(r"\[(?P<text>[^\]]*)\]\(\.\./(?P<path>[^)]+)\)", mend, page)


def gather(root: Path, source: Path) -> None:
    """Copy the docs and the notebooks into one folder, as Sphinx needs."""
    litter = shutil.ignore_patterns(".*", "__pycache__")
    shutil.copytree(root / "docs", source, ignore=litter, dirs_exist_ok=True)
    shutil.copytree(root / "notebooks", source / "notebooks", ignore=litter)
    for path in source.glob("*.md"):
        path.write_text(relinked(path.read_text("utf-8"), root), "utf-8")
    for path in source.rglob("*.ipynb"):
        nbformat.write(for_the_web(nbformat.read(path, 4)), path)


def build(root: Path) -> int:
    """Build afresh, with warnings as errors, and return Sphinx's exit status."""
    with tempfile.TemporaryDirectory() as scratch:
        source, built, site = Path(scratch, "source"), Path(scratch, "site"), root / "build/site"
        gather(root, source)
        options = ["--fail-on-warning", "--keep-going", "--quiet", "-d", f"{scratch}/doctrees"]
        status = build_main([*options, str(source), str(built)])
        if status == 0:
            shutil.rmtree(site, ignore_errors=True)
            shutil.copytree(built, site)
            print(f"Open {site / 'index.html'}")
    return status


if __name__ == "__main__":
    sys.exit(build(ROOT))
