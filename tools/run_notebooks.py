"""Run notebooks and store their outputs: those named, or else every lesson and solution."""

import base64
import io
import os
import sys
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from PIL import Image

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"


def finish_pictures(cell: NotebookNode) -> None:
    """Shrink each stored picture, and keep its alt text where both Jupyter and the site look."""
    for output in cell.get("outputs", []):
        if "image/png" not in output.get("data", {}):
            continue
        picture = Image.open(io.BytesIO(base64.b64decode(output.data["image/png"])))
        packed = io.BytesIO()
        picture.convert("RGB").save(packed, "png", optimize=True)
        output.data["image/png"] = base64.b64encode(packed.getvalue()).decode()
        details = output.metadata.setdefault("image/png", {})
        if alt := details.get("alt") or cell.metadata.get("mystnb", {}).get("image", {}).get("alt"):
            output.metadata["image/png"]["alt"] = alt
            cell.metadata["mystnb"] = {"image": {"alt": alt}}


def run(path: Path) -> None:
    notebook = nbformat.read(path, 4)
    NotebookClient(
        notebook,
        store_widget_state=False,
        record_timing=False,
        coalesce_streams=True,
        resources={"metadata": {"path": path.parent}},
    ).execute()
    for cell in notebook.cells:
        finish_pictures(cell)
        # Such an output describes whoever ran the cell, so a stored one would be untrue.
        if "about-the-reader" in cell.metadata.get("tags", []):
            cell.outputs = []
    nbformat.write(notebook, path)


if __name__ == "__main__":
    os.environ["BTSVM_PROGRESS"] = "off"
    everything = [
        path
        for folder in (NOTEBOOKS, NOTEBOOKS / "background", NOTEBOOKS / "solutions")
        for path in sorted(folder.glob("*.ipynb"))
    ]
    for path in [Path(name) for name in sys.argv[1:]] or everything:
        start = time.perf_counter()
        run(path)
        print(f"{time.perf_counter() - start:5.0f} s  {path.parent.name}/{path.name}", flush=True)
