"""The JupyterLab that the other tests drive."""

from tools.lab import jupyterlab

# The server logs its start, writes down its address, and then listens. This widens both gaps.
SLOW_START = """
import time
from contextlib import contextmanager

from jupyter_server import serverapp

write = serverapp.secure_write


@contextmanager
def write_slowly(*args):
    with write(*args) as file:
        time.sleep(1)
        yield file
    time.sleep(5)


serverapp.secure_write = write_slowly
print("Slowed down", flush=True)
"""


def test_a_server_that_is_slow_to_start_is_waited_for(chromium, tmp_path):
    for folder in ("config", "course"):
        (tmp_path / folder).mkdir()
    (tmp_path / "config/jupyter_server_config.py").write_text(SLOW_START)
    with jupyterlab(tmp_path / "course", tmp_path) as lab:
        lab.run("print(6 * 7)")
        assert lab.cells()[0]["outputs"][0]["text"] == "42\n"
    assert "Slowed down" in (tmp_path / "server.log").read_text()
