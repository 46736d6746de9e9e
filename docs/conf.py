"""Sphinx settings. `make site` gathers the pages and builds them with these."""

project = "btsvm"
extensions = [
    "myst_nb",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "sphinx.ext.mathjax",
    # Copies MathJax into the site, as a classroom may have no network.
    "sphinx-mathjax-offline",
]

nb_execution_mode = "off"
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 4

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
# The side bar already has a search box.
html_theme_options = {"navbar_persistent": []}
html_static_path = ["_static"]
html_css_files = ["course.css"]
html_show_copyright = False
# The stored figures are drawn on white.
html_context = {"default_mode": "light"}
