"""Sphinx settings. `make site` gathers the pages and builds them with these."""

from docutils import nodes

project = "btsvm"
extensions = [
    "myst_nb",
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "sphinx.ext.napoleon",
    "sphinx.ext.mathjax",
    # Copies MathJax into the site, as a classroom may have no network.
    "sphinx-mathjax-offline",
]

nb_execution_mode = "off"
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 4

templates_path = ["_templates"]
exclude_patterns = ["_templates"]
default_role = "literal"
autodoc_default_options = {
    "members": True,
    # scikit-learn adds these to every estimator.
    "exclude-members": "set_fit_request, set_predict_request, set_score_request",
}
autodoc_member_order = "bysource"
autodoc_typehints = "none"
napoleon_google_docstring = False
napoleon_use_ivar = True
toc_object_entries_show_parents = "hide"

html_theme = "sphinx_book_theme"
html_title = "btsvm: is it really better?"
html_theme_options = {
    # The side bar already has a search box.
    "navbar_persistent": [],
    "max_navbar_depth": 1,
    "footer_content_items": [],
    "pygments_light_style": "a11y-high-contrast-light",
    "pygments_dark_style": "a11y-high-contrast-dark",
}
html_static_path = ["_static"]
html_css_files = ["course.css"]
html_js_files = ["explorer.js", "scrolling.js"]
html_show_copyright = False
# Excerpts cannot be fetched from file://, and would give away folded answers.
html_show_search_summary = False
# The stored figures are drawn on white.
html_context = {"default_mode": "light"}

mathjax3_config = {"loader": {"load": ["input/tex", "output/chtml", "a11y/assistive-mml"]}}


def load_figures_lazily(app, doctree, name):
    for image in doctree.findall(nodes.image):
        image["loading"] = "lazy"


def setup(app):
    app.connect("doctree-resolved", load_figures_lazily)
    # MathJax's parts, as chosen above, weigh 400 KB less than its bundle.
    app.config.mathjax_path = "mathjax/startup.js"
