"""Show a widget so that its page still reads well with no kernel behind it."""

from typing import Any

from IPython.display import display

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def hint(text: str, *, widget_class: str, hint_class: str, css: str) -> str:
    """A line of HTML that hides itself and the still copy once the widget is live.

    Until then, and again once its kernel has gone, it hides the dead widget, which would otherwise
    show an error or controls that do nothing.
    """
    # What holds one output in JupyterLab and Notebook 7, and in VS Code.
    output = ":is(.jp-OutputArea-child, .output_container)"
    live = f".{widget_class}:not(.jupyter-widgets-disconnected)"
    return f"""<style>
{output}:has(+ {output} {live}),
{output}:has({live}) + {output},
{output}:has(+ {output} .{hint_class}):not(:has({live}))
{{ display: none !important; }}
{css}
</style><p class="{hint_class}"><em>{text}</em></p>"""


def show(still: dict[str, str], widget: Any, hint_html: str, metadata: dict | None = None) -> Any:
    """Three outputs, as a front end shows only one item of a bundle, even a dead widget.

    Returns a handle that updates the still copy.
    """
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    handle = display(still, raw=True, metadata=metadata, display_id=True)
    display({WIDGET_VIEW: view, "text/plain": ""}, raw=True)
    display({"text/html": hint_html, "text/plain": ""}, raw=True)
    return handle
