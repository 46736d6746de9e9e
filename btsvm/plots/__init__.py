"""The course's figures, one module to a subject.

A plot function takes data and an optional `ax`, and returns the axes. It computes no statistics.
Titles and names are drawn as plain text, dollar signs and all.
"""

from btsvm.plots.style import use_style

__all__ = ["use_style"]
