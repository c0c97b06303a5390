"""Start each notebook's kernel as a fresh copy of one process that has already imported the large libraries."""

import gc
import multiprocessing
import os
import sys
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

# Only released packages: the library and the user's modules are imported anew.
PRELOADED = [
    "fontTools.subset",
    "ipykernel.kernelapp",
    "matplotlib.backends.backend_agg",
    "matplotlib.backends.backend_pdf",
    "numba",
    "pyarrow.dataset",
    "pyarrow.parquet",
    "seaborn",
    "sklearn.metrics",
]
CAN_FORK = sys.platform == "linux"  # elsewhere system libraries do not survive a fork
# Starting one process also polls the others, which their own threads do too.
_ONE_AT_A_TIME = threading.Lock()


def warm_up() -> None:
    """Begin the imports in the background."""
    if CAN_FORK:
        from multiprocessing import forkserver

        # glibc would hand each large array back to the system, and fetch fresh pages for the next.
        os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(32 << 20))
        os.environ.setdefault("MALLOC_TRIM_THRESHOLD_", str(256 << 20))
        multiprocessing.set_forkserver_preload(PRELOADED)
        forkserver.ensure_running()


class Kernel:
    """A kernel's process, with as much of `subprocess.Popen` as jupyter_client uses."""

    stdin = stdout = stderr = None

    def __init__(self, arguments: list[str], environment: Mapping[str, str], folder: Path) -> None:
        context = multiprocessing.get_context("forkserver")
        self.process = context.Process(target=_serve, args=(arguments, dict(environment), folder))
        with _ONE_AT_A_TIME:
            self.process.start()
        self.kill, self.terminate = self.process.kill, self.process.terminate

    def poll(self) -> int | None:
        with _ONE_AT_A_TIME:
            return self.process.exitcode

    def wait(self) -> int | None:
        self.process.join()
        return self.process.exitcode

    def send_signal(self, number: int) -> None:
        if self.process.pid and self.poll() is None:
            os.kill(self.process.pid, number)


def _serve(arguments: list[str], environment: dict[str, str], folder: Path) -> None:
    import matplotlib
    from ipykernel.kernelapp import IPKernelApp

    gc.freeze()  # the collector would otherwise walk, and so copy, all that was imported
    os.setsid()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:0] = filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))
    # The kernel's own stdout becomes the terminal, for progress; its stderr holds only chatter.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    sys.modules["debugpy"] = None  # type: ignore[assignment]  # nobody debugs here, and it is slow to load
    multiprocessing.set_start_method(None, force=True)
    matplotlib.rcParams["backend"] = "module://matplotlib_inline.backend_inline"
    threading.Thread(target=_end_with, args=[multiprocessing.parent_process()], daemon=True).start()
    IPKernelApp.launch_instance(arguments)


def _end_with(parent: Any) -> None:
    parent.join()
    os.killpg(0, 9)  # with any workers that the notebook has started
