"""The command line of `btsvm-teach`."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from btsvm._teaching.marks import mark
from btsvm._teaching.quiz import write_quiz

_WARNING = (
    "This runs the students' code with your own rights: it can read and change all that you can. "
    "Use another account or a container, as docs/examining.md shows."
)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="btsvm-teach", description="Examine a class.")
    commands = parser.add_subparsers(dest="command", required=True)

    about = "Mark exercise notebooks."
    add = commands.add_parser("mark", help=about, description=f"{about} {_WARNING}").add_argument
    add("handins", metavar="HANDINS", type=Path, help="a folder, or a zip from Moodle or Canvas")
    add("out", metavar="OUT", type=Path, help="a new or empty folder for the marks")
    add("--timeout", metavar="SECONDS", type=float, default=60, help="for each cell (default: 60)")

    about = "Write a quiz for Moodle, or papers to print and their key."
    add = commands.add_parser("quiz", help=about, description=about).add_argument
    add("lessons", metavar="LESSON", nargs="+", help="01 to 11, or S for the background on SVMs")
    add("--out", metavar="FILE", type=Path, required=True, help="ends in .gift or .html")
    add("--variants", metavar="N", type=int, default=1, help="of each drawn question (default: 1)")
    add("--seed", metavar="S", type=int, default=0, help="keep it secret (default: 0)")

    given = parser.parse_args(arguments)
    try:
        if given.command == "mark":
            print(_WARNING, file=sys.stderr)
            print(mark(given.handins.expanduser(), given.out.expanduser(), given.timeout))
        else:
            print(write_quiz(given.lessons, given.out.expanduser(), given.variants, given.seed))
    except (ValueError, OSError) as error:
        sys.exit(f"btsvm-teach: {error}")
