"""A command replaces only what it wrote itself, never an input, and removes its outputs that no longer apply."""

import hashlib
import json
import os
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path

from defecteval import files
from defecteval.errors import InputError, few

# For each owner, the checksum of each file that it wrote below this folder.
LEDGER = ".defecteval-outputs.json"
_ONE_AT_A_TIME = threading.Lock()


def check_target(path: Path, overwrite: bool, inputs: Iterable[Path] = ()) -> None:
    """Before any work: may the file that the user has named be written?"""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise InputError(f"{path} is an input of this command, and is never replaced. Choose another name.")
    if path.exists() and not overwrite:
        raise InputError(f"{path} already exists. Choose another name, or pass overwrite=True (--overwrite).")
    nearest = next(folder for folder in path.absolute().parents if folder.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(
            f"Cannot write {path}: {nearest} is no folder that can be written to. Choose another."
        )


class Outputs:
    """The files that one `owner`, such as a notebook or a report, writes below a folder, by their names from there."""

    def __init__(self, folder: Path, owner: str) -> None:
        self.folder, self.owner = folder, owner

    @property
    def is_intact(self) -> bool:
        """Whether all that it last wrote is still as it was."""
        own = self._ledger().get(self.owner)
        return own is not None and all(self._checksum(name) == was for name, was in own.items())

    def require_free(self, names: Iterable[str], overwrite: bool = False) -> None:
        """`overwrite` gives up changes that were made to an output, but never a file that was none."""
        ledger, found = self._ledger().values(), {name: self._checksum(name) for name in names}
        strange = [
            name for name, now in found.items() if now and not any(own.get(name) == now for own in ledger)
        ]
        edited = [name for name in strange if any(name in own for own in ledger)]
        if foreign := [name for name in strange if name not in edited]:
            raise InputError(
                f"{files.shown(self.folder / foreign[0])} was not written by this command and would be replaced"
                f"{f', as would {few(foreign[1:], 3)}' * (len(foreign) > 1)}. Move it, or choose another --out."
            )
        if edited and not overwrite:
            path = files.shown(self.folder / edited[0])
            raise InputError(
                f"{path} has been edited and would be replaced. Choose another --out, or add --overwrite."
            )

    def replace(
        self, contents: Mapping[str, bytes], *, overwrite: bool = False, vouched: Iterable[str] = ()
    ) -> None:
        """Write all, or refuse before writing any. The names in `vouched` are known to be free to replace."""
        with _ONE_AT_A_TIME:
            fresh = {name: hashlib.sha256(content).hexdigest() for name, content in contents.items()}
            changed = [name for name in fresh if self._checksum(name) != fresh[name]]
            self.require_free(sorted(set(changed) - set(vouched)), overwrite)
            ledger = self._ledger()
            before = ledger.pop(self.owner, {})
            for name in changed:
                files.write(self.folder / name, contents[name])
            for name, was in before.items():
                if (
                    name not in fresh
                    and self._checksum(name) == was
                    and not any(name in own for own in ledger.values())
                ):
                    (self.folder / name).unlink()
            files.write(self.folder / LEDGER, json.dumps(ledger | {self.owner: fresh}, sort_keys=True))

    def _checksum(self, name: str) -> str | None:
        path = self.folder / name
        return files.sha256(path) if path.is_file() else "a folder" if path.exists() else None

    def _ledger(self) -> dict[str, dict[str, str]]:
        try:
            return dict(json.loads((self.folder / LEDGER).read_bytes()))
        except (OSError, ValueError):
            return {}


def contents_of(folder: Path) -> dict[str, bytes]:
    """Every file below a folder in which outputs were staged."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file()
    }
