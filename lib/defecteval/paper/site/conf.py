"""Sphinx's settings for the site."""

from pathlib import Path
from typing import Any

project = html_title = "defecteval"
author = copyright = ""
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
exclude_patterns = ["figures"]
smartquotes_action = "qe"  # -- starts an option, and is no dash
default_role = "code"

nb_execution_mode = "off"
nb_render_markdown_format = "myst"
nb_code_prompt_show, nb_code_prompt_hide = "Show the code", "Hide it"
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
suppress_warnings = ["myst.header"]

autodoc_typehints = "none"
autodoc_member_order = "bysource"
autodoc_inherit_docstrings = False
napoleon_use_ivar, napoleon_use_rtype = True, False
add_module_names = False

html_theme = "sphinx_book_theme"
html_theme_options: dict[str, Any] = {
    "navbar_persistent": [],
    "article_header_end": [],  # with the switch to a dark mode
    "secondary_sidebar_items": [],  # on a phone the page's contents would lie over the text
    "use_download_button": False,
    "use_fullscreen_button": False,
    "footer_content_items": [],
}
html_context = {"default_mode": "light"}  # the figures are drawn on white
html_search_scorer = str(Path(__file__).with_name("scorer.js"))
html_static_path = ["static"]
html_css_files = ["site.css"]
html_copy_source = html_show_copyright = html_use_index = html_domain_indices = False
html_show_search_summary = False  # a browser will not fetch the pages from a folder
html_math_renderer = "mathml"  # browsers draw it themselves, where MathJax would come from the network


def setup(app: Any) -> None:
    from docutils import nodes
    from latex2mathml.converter import convert

    from defecteval.paper.site import api

    def write_formula(writer: Any, node: Any) -> None:
        writer.body.append(
            convert(node.astext(), display="inline" if isinstance(node, nodes.math) else "block")
        )
        raise nodes.SkipNode

    app.add_html_math_renderer("mathml", (write_formula, None), (write_formula, None))
    app.connect("autodoc-skip-member", api.is_skipped)
