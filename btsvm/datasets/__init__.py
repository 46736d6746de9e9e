"""The course's data: four real tables, two simulations, and a reader for your own."""

from btsvm._tables.reader import read_table
from btsvm.datasets._bundled import load_car, load_ecoli, load_glass, load_letter
from btsvm.datasets._simulated import Simulation, make_simulation, make_toy

__all__ = [
    "Simulation",
    "load_car",
    "load_ecoli",
    "load_glass",
    "load_letter",
    "make_simulation",
    "make_toy",
    "read_table",
]
