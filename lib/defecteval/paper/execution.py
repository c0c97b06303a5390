"""Execute one notebook through papermill, and clear the result of all that changes from run to run."""

import logging
import os
import re
import subprocess
import sys
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_client.provisioning import LocalProvisioner
from nbclient.exceptions import DeadKernelError
from papermill.translators import PythonTranslator, papermill_translators

from defecteval import errors
from defecteval.paper import kernels
from defecteval.run import Run
from defecteval.terminal import notice

_METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


class _Literals(PythonTranslator):
    """Parameters are Python's literals. papermill would write those that JSON lacks, such as tuples, as text."""

    translate = staticmethod(repr)


papermill_translators.register("python3", _Literals)


def _kernel_manager(environment: Mapping[str, str], folder: Path) -> type[AsyncKernelManager]:
    """Starts this very interpreter, whatever kernel the user has registered as python3."""

    class Forking(LocalProvisioner):
        async def launch_kernel(self, cmd: list[str], **options: Any) -> Any:
            self.process = kernels.Kernel(cmd[cmd.index("-f") :], environment, folder)  # type: ignore[assignment]
            return self.connection_info

    class Manager(AsyncKernelManager):
        def __init__(self, **options: Any) -> None:
            super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **options)
            if kernels.CAN_FORK:
                # A free TCP port can be taken before the kernel binds it, but nobody takes a name of our own.
                self.transport, self.ip = "ipc", f"@defecteval-{uuid.uuid4().hex}"
                self.cache_ports = False
                self.provisioner = Forking(kernel_spec=self.kernel_spec, parent=self)

        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            streams = {"stdout": sys.__stderr__, "stderr": subprocess.DEVNULL}
            await super().start_kernel(**options | streams | {"env": environment, "cwd": str(folder)})

    return Manager


def execute(path: Path, parameters: Mapping[str, Any], run: Run, variables: Mapping[str, str]) -> str:
    """The executed notebook's JSON. A failing cell raises an error that names the notebook and the cell."""
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    source = nbformat.read(path, as_version=4)
    source.metadata = nbformat.from_dict(_METADATA)
    original = {cell.get("id"): dict(cell.metadata) for cell in source.cells}
    environment = {**os.environ, **variables, "DEFECTEVAL_RUN": run.to_variable()}
    environment.pop("MPLBACKEND", None)

    try:
        done = papermill.execute_notebook(
            source,
            None,
            dict(parameters),
            kernel_name="python3",
            language="python",
            progress_bar=False,
            kernel_manager_class=_kernel_manager(environment, path.parent),
            extra_arguments=[
                "--IPKernelApp.capture_fd_output=False",
                "--HistoryManager.enabled=False",
                "--log-level=CRITICAL",
            ],
            record_timing=False,
            request_save_on_cell_execute=False,
        )
    except papermill.PapermillExecutionError as error:
        message = re.sub(r"\x1b\[[\d;]*m", "", str(error.evalue)).strip()
        cause = message if hasattr(errors, error.ename) else f"{error.ename}: {message}"
        injected = bool(parameters) and any(
            "parameters" in cell.metadata.get("tags", []) for cell in source.cells[: error.cell_index]
        )
        first_line = error.source.strip().partition("\n")[0][:70]
        raise errors.DefectevalError(
            f"{path.name} failed in cell {error.cell_index + 1 - injected} ({first_line}):\n{cause}"
        ) from error
    except DeadKernelError as error:
        raise errors.DefectevalError(
            f"The kernel of {path.name} died, perhaps for lack of memory. Run it again; finished work is cached."
        ) from error

    done.metadata = nbformat.from_dict(_METADATA)
    for cell in done.cells:
        if "injected-parameters" in cell.metadata.get("tags", []):
            cell.id = "injected-parameters"
        kept = original.get(cell.get("id"), {"tags": cell.metadata.get("tags", [])})
        cell.metadata = {
            key: value for key, value in kept.items() if key not in ("papermill", "execution") and value != []
        }
        if cell.cell_type == "code":
            warnings = [output for output in cell.outputs if output.get("name") == "stderr"]
            cell.outputs = [output for output in cell.outputs if output not in warnings]
            for output in warnings:
                notice(f"{path.name}: {_without_locations(output.text)}")
    return f"{nbformat.writes(done)}\n"


def _without_locations(warnings: str) -> str:
    """A warning names a temporary file and quotes its line, which helps nobody."""
    return re.sub(r"(?m)^\S+:\d+: (\w*Warning: .*)(\n  .*)?", r"\1", warnings).rstrip()
