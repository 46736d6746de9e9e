"""SymPy checks the derivation of Wilson's interval, as lesson 03 prints it."""

import re
from itertools import pairwise
from pathlib import Path

import nbformat
import pytest
import sympy
from scipy.stats import norm
from sympy.parsing.sympy_parser import implicit_multiplication, parse_expr, standard_transformations

from btsvm.intervals import wilson

LESSON = Path(__file__).parents[2] / "notebooks" / "03_confidence_intervals.ipynb"
N, acc, p, z = sympy.symbols("N acc p z", positive=True)


def formulas(heading):
    """The lines of display mathematics in the cell that has this heading, without their reasons."""
    (text,) = [cell.source for cell in nbformat.read(LESSON, 4).cells if heading in cell.source]
    lines = "".join(re.findall(r"\$\$(.*?)\$\$", text, flags=re.S)).splitlines()
    return [line.split("&&")[0] for line in lines if line and "aligned" not in line]


def parse(latex):
    for pattern, plain in [
        (r"\\text\{acc\}", " acc "),
        (r"\\,", " "),
        (r"\\sqrt\{(.*?)\}", r" sqrt(\1)"),
        (r"\\frac\{(.*?)\}\{(.*?)\}", r"(\1)/(\2)"),
        (r"\|(.*?)\|", r"Abs(\1)"),
        (r"\^", "**"),
        ("N", " N "),
    ]:
        latex = re.sub(pattern, plain, latex)
    names = {"N": N, "acc": acc, "p": p, "z": z}
    return parse_expr(latex, names, (*standard_transformations, implicit_multiplication))


@pytest.fixture(scope="module")
def inequalities():
    lines = formulas("### First, make it a quadratic")
    return [[parse(side) for side in line.split(r"&\le")] for line in lines]


@pytest.fixture(scope="module")
def quadratic(inequalities):
    left, right = inequalities[-1]
    return sympy.Poly(left - right, p)


@pytest.fixture(scope="module")
def roots():
    formula = formulas("### Then find its roots")[-1].removeprefix("p =")
    return [parse(formula.replace(r"\pm", sign)) for sign in "-+"]


def test_each_inequality_follows_from_the_one_before(inequalities):
    bound, squared, multiplied, *rearranged = inequalities
    assert sympy.simplify(bound[0] - abs(acc - p) / sympy.sqrt(p * (1 - p) / N)) == 0
    for side in (0, 1):
        assert sympy.simplify(bound[side] ** 2 - squared[side]) == 0
        assert sympy.simplify(squared[side] * p * (1 - p) - multiplied[side]) == 0
    assert len(rearranged) == 2
    for (left, right), (next_left, next_right) in pairwise([multiplied, *rearranged]):
        assert sympy.expand(left - right - next_left + next_right) == 0


def test_each_line_of_the_discriminant_equals_it(quadratic):
    lines = formulas("### Then find its roots")[:-1]
    assert len(lines) == 4
    for line in lines:
        assert sympy.expand(parse(line.split("&=")[1]) - quadratic.discriminant()) == 0


def test_the_formula_gives_both_roots(quadratic, roots):
    factored = quadratic.LC() * (p - roots[0]) * (p - roots[1])
    assert sympy.simplify(factored - quadratic.as_expr()) == 0


@pytest.mark.parametrize(("correct", "total"), [(80, 100), (1, 7), (30, 30)])
def test_the_helper_computes_the_printed_formula(roots, correct, total):
    values = {N: total, acc: sympy.Rational(correct, total), z: norm.ppf(0.975)}
    assert wilson(correct, total) == pytest.approx([float(root.subs(values)) for root in roots])
