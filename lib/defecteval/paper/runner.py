"""Build the paper: run each notebook that is out of date, and move its outputs into place."""

import os
import shutil
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from defecteval import files
from defecteval.errors import DataUnavailable, DefectevalError
from defecteval.outputs import Outputs, contents_of
from defecteval.paper import kernels, layout
from defecteval.paper.notebook import Notebook
from defecteval.paper.stamps import Stamp, digest_of, is_sealed, seal, software
from defecteval.paper.turns import Turns
from defecteval.reading import download
from defecteval.run import SCORECARD, Run

MOST_LANES = 4  # notebooks at a time


@dataclass
class Build:
    home: Path  # holds the paper's notebooks/ and results/
    out: Path
    notebooks: Mapping[Notebook, Mapping[str, Any]]  # each with the parameters to change
    force: bool = False
    overwrite: bool = False
    variables: dict[str, str] = field(default_factory=dict)

    def missing_corpora(self) -> list[str]:
        """The public corpora that the notebooks name and that cannot be had. A download is tried only once."""
        named = repr([{**notebook.defaults, **changed} for notebook, changed in self.notebooks.items()])
        missing: list[str] = []
        for corpus in download.corpora():
            try:
                if repr(corpus) in named:
                    download.fetch(corpus, offline=bool(missing))
            except DataUnavailable:
                missing.append(corpus)
        return missing

    def run(self) -> None:
        missing = self.missing_corpora()
        absent = f"The raw data ({', '.join(missing)}) cannot be reached"
        if missing:
            self.variables["DEFECTEVAL_OFFLINE"] = "1"
            print(f"{absent}: rebuilding its tables and figures from results/.", flush=True)
        for name in ("DEFECTEVAL_DATA", "DEFECTEVAL_CACHE"):
            if os.environ.get(name):
                self.variables.setdefault(name, os.path.abspath(os.environ[name]))
        self.variables["PYTHONPATH"] = os.pathsep.join(
            filter(None, [str(self.home / "notebooks"), os.environ.get("PYTHONPATH")])
        )
        shared: tuple[Any, ...] = (software(), missing, missing and digest_of(self.home / "results"))

        with self._lock():
            for notebook in self.notebooks:
                self._guard(notebook)
            ran = self._run_all([n for n in self.notebooks if n.name != layout.INDEX], shared)
            names = [path.stem for path in layout.notebooks_in(self.out / "notebooks")]
            self._install(
                SCORECARD, {f"figures/{SCORECARD}": layout.joined_scorecards(self.out / "figures", names)}
            )
            quoted = [
                self.home / "docs",
                *(self.out / "figures" / name for name in names if name != layout.INDEX),
            ]
            titles = [Notebook(path).title for path in layout.notebooks_in(self.out / "notebooks")]
            shared += (digest_of(*quoted), titles, layout.parts(self.out, self.home).keys(), names)
            ran += self._run_all([n for n in self.notebooks if n.name == layout.INDEX], shared)
        figures = files.shown(self.out / "figures")
        replayed = (
            f"{absent}, so its results were replayed from results/, not recomputed. " if missing else ""
        )
        print(f"{replayed}{ran} notebook(s) run, {len(self.notebooks) - ran} up to date; see {figures}/.")

    def _lock(self) -> Any:
        lock = FileLock(self.out / ".build" / "lock")
        try:
            return lock.acquire(blocking=False)
        except Timeout:
            print("Waiting for another run in the same folder to finish.", flush=True)
            return lock.acquire()
        except OSError as error:
            raise DefectevalError(
                f"Cannot write in {self.out}: {error.strerror}. Choose another folder with --out."
            ) from error

    def _run_all(self, notebooks: Sequence[Notebook], shared: Any) -> int:
        stamps = {
            n: Stamp(self.out / ".build" / f"{n.name}.stamp", n.cells, seal(n), self.notebooks[n], shared)
            for n in notebooks
        }
        due = [
            notebook
            for notebook in notebooks
            if self.force or not self._is_current(notebook, stamps[notebook])
        ]
        if not due:
            return 0
        kernels.warm_up()
        from joblib import cpu_count

        from defecteval.paper.execution import execute

        lanes, variables = min(cpu_count(), MOST_LANES), self.variables
        # With many due no lane stands idle for long, so more workers would only cost their start and memory.
        if len(due) > 2 * lanes:
            variables = {"DEFECTEVAL_CORES": str(cpu_count() // lanes), **variables}

        def run_one(notebook: Notebook) -> str:
            started = time.perf_counter()
            stage = self.out / ".build" / notebook.name
            shutil.rmtree(stage, ignore_errors=True)
            stage.mkdir(parents=True)
            run = Run(notebook.name, stage, self.home / "results", self.out)
            files.write(
                stage / "notebooks" / notebook.path.name,
                execute(notebook.path, self.notebooks[notebook], run, variables),
            )
            if Notebook(notebook.path).cells != notebook.cells:
                raise DefectevalError(
                    f"{notebook.path.name} was edited while it ran, and is left as it is. Run it again."
                )
            self._install(notebook.name, contents_of(stage))
            stamps[notebook].save()
            shutil.rmtree(stage)
            return f"{notebook.name}: {time.perf_counter() - started:.0f} s"

        turns = Turns(len(due))

        def run_next() -> str:
            with turns.take() as position:
                return run_one(due[position])

        failures = []
        with ThreadPoolExecutor(lanes) as pool:
            try:
                for finished in as_completed([pool.submit(run_next) for _ in due]):
                    try:
                        print(finished.result(), flush=True)
                    except DefectevalError as error:  # the other notebooks are still worth having
                        failures.append(str(error))
            except KeyboardInterrupt:
                print("Interrupted. Finished work is kept, and the next run goes on from it.", flush=True)
                os._exit(130)  # waiting for the threads could take minutes; the kernels end with their parent
        if failures:
            raise DefectevalError("\n".join(sorted(failures)))
        return len(due)

    def _is_current(self, notebook: Notebook, stamp: Stamp) -> bool:
        # Parameters can name any file, so a notebook that is given some has inputs that no seal covers.
        inputs_are_known = is_sealed(notebook) and not self.notebooks[notebook]
        return inputs_are_known and stamp.is_current and Outputs(self.out, notebook.name).is_intact

    def _guard(self, notebook: Notebook) -> None:
        """Before the work, look for files of the user's where the notebook is likely to write."""
        usual = (
            path.relative_to(self.home).as_posix() for path in self.home.glob(f"figures/{notebook.name}/*")
        )
        if self.out != self.home:
            names = [f"notebooks/{notebook.path.name}", f"figures/{SCORECARD}", *usual]
            Outputs(self.out, notebook.name).require_free(names, self.overwrite)

    def _install(self, owner: str, contents: dict[str, bytes]) -> None:
        """In the paper's own folder all outputs are committed, and a fresh clone has no note of who wrote them."""
        vouched = contents if self.out == self.home else ()
        Outputs(self.out, owner).replace(contents, overwrite=self.overwrite, vouched=vouched)
