"""Show a widget so that its page still reads well with no kernel behind it."""

from typing import Any

from IPython.display import display

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def hint(text: str, *, widget_class: str, hint_class: str, css: str) -> str:
    """A line of HTML that hides itself and the still copy once the widget is live.

    Until then it hides the dead widget, which would otherwise show an error.
    """
    output = ".jp-OutputArea-child"
    return f"""<style>
{output}:has(+ {output} .{widget_class}),
{output}:has(.{widget_class}) + {output},
{output}:has(+ {output} .{hint_class}):not(:has(.{widget_class}))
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
