"""What the notebooks of the paper being built have found, for its index."""

from urllib.parse import quote

import pandas as pd

from defecteval import escaping, run
from defecteval.publish import layout
from defecteval.publish.notebook import Notebook


def as_markdown() -> str:
    """Each notebook's title, as a link, and its finding."""
    paper, entries = run.current().paper, []
    for path in layout.notebooks_in(paper / "notebooks"):
        if path.stem != layout.INDEX:
            finding = paper / "figures" / path.stem / layout.FINDING
            answer = finding.read_text("utf-8").strip() if finding.exists() else ""
            title, name = escaping.markdown(Notebook(path).title), escaping.markdown(path.stem)
            entries.append(f"**[{title}]({quote(path.name)})** ({name})  \n{escaping.markdown(answer)}")
    return "\n\n".join(entries)


def scorecard() -> pd.DataFrame:
    return pd.read_csv(run.current().paper / "figures" / layout.SCORECARD, dtype={"item": str, "note": str})
