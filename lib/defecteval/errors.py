"""The exceptions and warnings that callers may want to catch by name."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class DefectevalError(Exception):
    """A failure whose message gives its cause and its remedy; the command line prints it bare."""


class InputError(DefectevalError, ValueError):
    """A file or an argument cannot be used as given."""

    def _render_traceback_(self) -> list[str]:
        """Jupyter shows this in place of the library's frames, which would not help."""
        return [f"{type(self).__name__}: {self}"]


class DataUnavailable(DefectevalError):
    """A public corpus is neither on this machine nor downloadable."""

    _render_traceback_ = InputError._render_traceback_


class CannotApply(DefectevalError):
    """Raise it in a treatment or technique to have one evaluation skipped and listed, with this reason."""


class UndefinedMeasureWarning(UserWarning):
    """A measure has no value on this input and is returned as NaN."""


class MissingValuesWarning(UserWarning):
    """A file has empty metric cells, which only some learners accept."""


@contextmanager
def needs_extra(name: str) -> Iterator[None]:
    """Around the imports of packages that only an extra installs."""
    try:
        yield
    except ImportError as error:
        raise DefectevalError(
            f"This needs {error.name}. Install defecteval again with the extra [{name}], as in: pip install '.[{name}]'"
        ) from error


def few(names: Iterable[object], most: int = 12) -> str:
    """Names for a message, which must stay a few lines long however many there are."""
    listed = [name if len(name) <= 30 else f"{name[:27]}..." for name in map(str, names)]
    return ", ".join(listed[:most]) + (f" and {len(listed) - most:,} more" if len(listed) > most else "")
