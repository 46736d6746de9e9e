"""A real JupyterLab on this machine, and a Chromium page that drives it."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
PROJECTOR = {"width": 1366, "height": 768}
PANEL = "jupyterapp.shell.currentWidget"


@contextmanager
def jupyterlab(root, scratch):
    """Serve the folder `root` with settings kept in `scratch`, and yield a `Lab`."""
    token, scratch = secrets.token_hex(16), Path(scratch)
    settings = scratch / "config/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    offline = {"fetchNews": "false", "checkForUpdates": False}
    (settings / "notification.jupyterlab-settings").write_text(json.dumps(offline))
    environment = os.environ | {
        "JUPYTER_TOKEN": token,
        "JUPYTER_CONFIG_DIR": str(scratch / "config"),
        "JUPYTER_DATA_DIR": str(scratch / "data"),
        "JUPYTER_RUNTIME_DIR": str(scratch / "runtime"),
        "BTSVM_PROGRESS": "on",
    }
    command = [sys.executable, "-m", "jupyterlab", str(root), "--no-browser", "--allow-root"]
    command += ["--expose-app-in-browser", "--ip=127.0.0.1", "--LabApp.extension_manager=readonly"]
    with (
        (scratch / "server.log").open("w") as log,
        subprocess.Popen(command, env=environment, stdout=log, stderr=log) as server,
    ):
        try:
            address = _address(scratch, server)
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=CHROMIUM)
                page = browser.new_page(viewport=PROJECTOR)
                page.set_default_timeout(120_000)
                yield Lab(page, address, token, Path(root))
        finally:
            server.terminate()


def _address(scratch, server):
    for _ in range(1200):
        assert server.poll() is None, (scratch / "server.log").read_text()
        if "is running at" in (scratch / "server.log").read_text():
            return json.loads(next(scratch.glob("runtime/jpserver-*.json")).read_text())["url"]
        time.sleep(0.1)
    raise TimeoutError("JupyterLab did not start.")


class Lab:
    def __init__(self, page, address, token, root):
        self.page, self._address, self._token, self.root = page, address, token, root
        page.on("dialog", lambda dialog: dialog.accept())

    def open(self, name):
        self.page.evaluate("window.jupyterapp?.serviceManager.sessions.shutdownAll()")
        self.page.goto(f"{self._address}lab/tree/{name}?reset&token={self._token}")
        kernel = f"window.jupyterapp && {PANEL}?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"({kernel})?.status === 'idle'")

    def command(self, name):
        self.page.evaluate("async name => { await jupyterapp.commands.execute(name) }", name)

    def trust(self):
        self.page.evaluate("void jupyterapp.commands.execute('notebook:trust')")
        self.page.locator(".jp-Dialog-button.jp-mod-accept").click()

    def run_all(self):
        self.command("notebook:run-all-cells")
        live = "document.querySelectorAll('.btsvm-explorer img[src]').length"
        self.page.wait_for_function(f"{live} === document.querySelectorAll('.btsvm-hint').length")

    def slides(self):
        """In a running deck, show each slide in turn, and yield the position of its first cell."""
        kinds = self.page.evaluate(_SLIDE_TYPES)
        for cell in [cell for cell, kind in enumerate(kinds) if kind in ("slide", "subslide")]:
            self.page.evaluate(f"{PANEL}.content.activeCellIndex = {cell}")
            self.page.wait_for_function(f"{PANEL}.content.activeCell.node.offsetHeight > 0")
            self.page.wait_for_timeout(150)
            yield cell

    def cut_off(self):
        """The start of each thing on this slide that is not wholly on the screen."""
        return self.page.evaluate(_CUT_OFF)

    def explorers(self):
        """Those on the page or, in a running deck, on this slide."""
        explorers = self.page.locator(".btsvm-explorer").all()
        return [one for one in explorers if one.evaluate("e => e.closest('.jp-Cell').offsetHeight")]

    def nudge(self, widget, slider):
        """Move a slider one step by key. Returns the milliseconds until a new picture shows."""
        handle = slider.locator(".noUi-handle")
        handle.focus()
        at_top = handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemax")
        widget.evaluate(_STOPWATCH)
        handle.press("ArrowLeft" if at_top else "ArrowRight")
        return self.page.wait_for_function("window.elapsed", timeout=60_000).json_value()


_SLIDE_TYPES = f"{PANEL}.content.widgets.map(c => c.model.getMetadata('slideshow')?.slide_type)"

_CUT_OFF = """() => {
    const frame = document.querySelector('.jp-WindowedPanel-outer').getBoundingClientRect();
    const [top, bottom] = [Math.max(frame.top, 0) - 1, Math.min(frame.bottom, innerHeight) + 1];
    const parts = '.jp-Cell, .jp-OutputArea-output, .jp-RenderedMarkdown, .cm-scroller';
    return [...document.querySelectorAll(parts)].filter(part => {
        const box = part.getBoundingClientRect();
        const scrolls = !part.matches('.jp-Cell') && part.scrollWidth > part.clientWidth + 2;
        const shown = box.height > 0 && part.closest('.jp-Cell').offsetHeight > 0;
        return shown && (box.top < top || box.bottom > bottom || scrolls);
    }).map(part => part.innerText.slice(0, 60));
}"""

_STOPWATCH = """widget => {
    window.elapsed = 0;
    const before = widget.querySelector('img').src;
    let start;
    const stop = event => {
        if (event.target.src === before) return;
        widget.removeEventListener('load', stop, true);
        requestAnimationFrame(() => { window.elapsed = performance.now() - start });
    };
    const begin = () => { start = performance.now() };
    widget.addEventListener('keydown', begin, {capture: true, once: true});
    widget.addEventListener('load', stop, true);
}"""
