"""A notebook's source and parameters, read without starting a kernel."""

import ast
import difflib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from defecteval.errors import InputError
from defecteval.paper.layout import split_number


class Notebook:
    def __init__(self, path: Path) -> None:
        self.path, self.name = path, path.stem
        try:
            cells = json.loads(path.read_bytes())["cells"]
            self.cells = [
                (cell["cell_type"], "".join(cell["source"]), cell["metadata"].get("tags", []))
                for cell in cells
            ]
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path} cannot be read as a notebook: {error}") from error

    @property
    def title(self) -> str:
        headings = (
            line[2:]
            for kind, source, _ in self.cells
            if kind == "markdown"
            for line in source.splitlines()
            if line.startswith("# ")
        )
        return next(headings, self.name)

    @property
    def numbered_title(self) -> str:
        """The notebooks refer to each other by the number in their names."""
        number = split_number(self.name)[0]
        return self.title if number is None else f"{number:02}: {self.title}"

    @property
    def defaults(self) -> dict[str, Any]:
        """The assignments of the cell tagged `parameters`; one that is no literal stands as its source."""
        defaults = {}
        for source in (source for _, source, tags in self.cells if "parameters" in tags):
            try:
                statements = ast.parse(source).body
            except SyntaxError as error:
                raise InputError(
                    f"{self.path.name}, parameters cell, line {error.lineno}: {error.msg}."
                ) from error
            for statement in statements:
                match statement:
                    case (
                        ast.Assign(targets=[ast.Name(id=name)], value=value)
                        | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
                    ):
                        defaults[name] = _literal(ast.unparse(value))
        return defaults

    def parameters(self, given: Mapping[str, str]) -> dict[str, Any]:
        """Text from the command line as values, guided by the type of each default."""
        defaults = self.defaults
        refuse_unknown(given, list(defaults), self.path.name)
        return {name: _value(name, text, defaults[name]) for name, text in given.items()}


def refuse_unknown(given: Mapping[str, str], known: Sequence[str], owner: str) -> None:
    for name in given:
        if name not in known:
            hint = "".join(
                f" Did you mean {close!r}?" for close in difflib.get_close_matches(name, known, n=1)
            )
            raise InputError(
                f"{owner} has no parameter {name!r}.{hint} It has: {', '.join(known) or 'none'}."
            )


def _literal(text: str) -> Any:
    try:
        return ast.literal_eval({"true": "True", "false": "False"}.get(text, text))
    except (ValueError, SyntaxError):
        return text


def _value(name: str, text: str, default: Any) -> Any:
    value = text if isinstance(default, str) else _literal(text)
    if isinstance(default, list | tuple):
        if not isinstance(value, list | tuple) or text[0] not in "[(":
            value = [_value(name, part.strip(), default[0] if default else "") for part in text.split(",")]
        value = type(default)(value)
    if isinstance(default, int | float) and not isinstance(value, int | float | None):
        raise InputError(f"The parameter {name} takes a value like {default!r}, got {text!r}.")
    # The kernel starts in the notebook's folder, so a path from the command line must be made absolute.
    names_data = any(word in name for word in ("corpus", "corpora", "commits"))
    is_path = names_data and isinstance(value, str) and value and Path(value).exists()
    return str(Path(value).resolve()) if is_path else value
