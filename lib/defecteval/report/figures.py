"""A figure as files."""

import io
from typing import Any

DPI = 170


def rendered(figure: Any) -> tuple[bytes, bytes]:
    """The figure as PNG and as PDF, with no date or version in them."""
    png, pdf = io.BytesIO(), io.BytesIO()
    figure.savefig(png, format="png", dpi=DPI, metadata={"Software": None})
    figure.set_layout_engine("none")  # the layout stands; finding it again would double the time
    figure.savefig(pdf, format="pdf", metadata={"CreationDate": None, "Creator": None, "Producer": None})
    return png.getvalue(), pdf.getvalue()
