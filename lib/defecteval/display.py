"""How corpora and splits show themselves in a terminal and in Jupyter."""

from abc import ABC, abstractmethod
from html import escape

import pandas as pd


class Summarised(ABC):
    @abstractmethod
    def headline(self) -> str: ...

    @abstractmethod
    def table(self) -> pd.DataFrame: ...

    def __repr__(self) -> str:
        return f"<{self.headline()}>"

    def _repr_html_(self) -> str:
        table = self.table().to_html(index=False, max_rows=12, float_format="{:.3f}".format, border=0)
        return f'<div class="tex2jax_ignore mathjax_ignore"><b>{escape(self.headline())}</b>{table}</div>'
