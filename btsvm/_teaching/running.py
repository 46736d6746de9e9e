"""Run one hand-in afresh, and apply our checks as each exercise ends."""

import asyncio
import inspect
import math
import os
import re
from dataclasses import dataclass
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook

from btsvm._teaching.files import RUBRICS
from btsvm._teaching.handins import HandIn
from btsvm.exercises._judging import RIGHT, marker

_KERNEL = "__import__('importlib').import_module('btsvm._teaching.kernel')"
_OUR_SECONDS = 300  # For our own code, which a short --timeout must not stop.
_CHECK = re.compile(r"check\(.*\)\s*")
_BLANK = re.compile(r'(\w+ = \.\.\.\s*|def .*\n( +""".*\n)? +return \.\.\.\s*)+')
_SETTINGS = {"BTSVM_PROGRESS": "off", "MPLBACKEND": "agg"}
_SETTINGS |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


@dataclass
class Step:
    """A student's cell or one of our checks, and what came of it."""

    exercise: str
    code: str
    seconds: float
    is_check: bool = False
    verdict: str = ""
    trouble: str = ""
    fatal: bool = False


def run(handin: HandIn, timeout: float) -> list[Step]:
    """Run every step. After one that hangs or kills the kernel, start again without it."""
    checked = {name: r for name, r in RUBRICS[handin.lesson].items() if "ask" not in r}
    steps = _plan(handin, checked, timeout)
    opening = Step("", f"{_KERNEL}.prepare({checked!a})", _OUR_SECONDS)
    while True:
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            if asyncio.run(_attempt(opening, steps, scratch)):
                return steps


def _plan(handin: HandIn, rubrics: dict[str, dict], timeout: float) -> list[Step]:
    checks = {}
    for exercise in rubrics:
        signature = inspect.signature(marker(exercise))
        names = rubrics[exercise].get("names")
        if not names or names[-1] not in str(handin.sections):
            names = list(signature.parameters)
        code = f"{_KERNEL}.verdict({exercise!r}, {names}, __import__('__main__').__dict__)"
        checks[exercise] = code, timeout if "Callable" in str(signature) else _OUR_SECONDS
    steps = []
    for section, cells in handin.sections.items():
        codes = [text for kind, text in cells if kind == "code" and not _CHECK.fullmatch(text)]
        # Blanks go first, so that one left beside its filled-in copy cannot undo the answer.
        for code in sorted(codes, key=lambda code: not _BLANK.fullmatch(code)):
            steps.append(Step(section, code, timeout))
            # An exercise that has lost its heading has no known end, so try it after every cell.
            steps += [Step(e, *checks[e], True) for e in checks if e not in handin.sections]
        # Now, since a later exercise may use the same names.
        steps += [Step(e, *checks[e], True) for e in checks if e == section]
    # And once more, for answers that were finished at the foot of the page.
    return steps + [Step(exercise, *check, True) for exercise, check in checks.items()]


async def _attempt(opening: Step, steps: list[Step], scratch: str) -> bool:
    """Go through the steps in a new kernel. False if one of them was fatal."""
    # With no folders to search, the only kernel is that of this Python.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    if os.name == "posix":  # Kernels that start together can race for a port.
        manager.transport, manager.ip = "ipc", f"{scratch}/.socket"
    client = NotebookClient(new_notebook(), manager, allow_errors=True, startup_timeout=300)
    environment = os.environ | _SETTINGS | {"IPYTHONDIR": f"{scratch}/.ipython"}
    await client.async_start_new_kernel(
        cwd=scratch, env=environment, stdout=DEVNULL, stderr=DEVNULL
    )
    channels = await client.async_start_new_kernel_client()
    try:
        await _execute(client, opening)
        if opening.trouble:
            raise RuntimeError(f"The marker's own first cell {opening.trouble}")
        for step in steps:
            checks = [s for s in steps if s.is_check and s.exercise == step.exercise]
            settled = step.verdict or any(s.fatal or s.verdict == RIGHT for s in checks)
            if not step.fatal and not (step.is_check and settled):
                await _execute(client, step)
                if step.fatal:
                    return False
        return True
    finally:
        for task in asyncio.all_tasks() - {asyncio.current_task()}:
            task.cancel()  # After a timeout, nbclient is still reading the cell's output.
        await manager.shutdown_kernel(now=True)
        channels.stop_channels()


async def _execute(client: NotebookClient, step: Step) -> None:
    cell = new_code_cell(step.code)
    client.nb.cells, client.timeout = [cell], math.ceil(step.seconds)
    try:
        await client.async_execute_cell(cell, 0, store_history=False)
    except CellTimeoutError:
        step.trouble, step.fatal = f"ran for more than {client.timeout} s", True
    except DeadKernelError:
        step.trouble, step.fatal = "killed the kernel", True
    for output in cell.outputs:
        if output.output_type == "error":
            step.trouble = f"raised {output.ename}: {output.evalue:.200}"
        elif step.is_check and output.output_type == "execute_result":
            step.verdict = output.data["application/json"]["verdict"]
