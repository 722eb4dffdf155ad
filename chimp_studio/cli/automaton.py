"""chimp-studio automaton: count, test and draw the max-order automaton of a text."""

import argparse
import sys
from pathlib import Path

from chimp_studio.cli import files
from chimp_studio.cli.options import between


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", help="the text itself, in quotes")
    parser.add_argument("--unit", choices=("letters", "words"), required=True, help="what one symbol is")
    parser.add_argument(
        "--max-copy",
        type=between(1, 1000),
        metavar="N",
        help="the longest run that may be copied (default: any)",
    )
    parser.add_argument(
        "--order", type=between(0, 100), default=1, metavar="K", help="the Markov order (default: 1)"
    )
    parser.add_argument("--dot", type=Path, metavar="FOLDER", help="write each step as a Graphviz file")
    files.add_force(parser)
    question = parser.add_mutually_exclusive_group()
    question.add_argument(
        "--count-length",
        type=between(0, 10_000),
        metavar="N",
        help="print only how many sequences of this length are accepted",
    )
    question.add_argument("--accepts", metavar="TEXT", help="say only whether this is accepted, and why not")


def run(arguments: argparse.Namespace) -> int:
    from decimal import Decimal

    from chimp_studio.engine.diagram import write_dot_files
    from chimp_studio.engine.text_automaton import TextAutomaton

    typed = TextAutomaton(arguments.text, arguments.unit, arguments.max_copy, arguments.order)
    if arguments.dot:
        diagrams = typed.diagrams()
        names = [f"{diagram.name}.dot" for diagram in diagrams]
        files.check_replacing([arguments.dot / name for name in names], named=False, force=arguments.force)
        write_dot_files(diagrams, arguments.dot)
        print(f"Wrote {', '.join(names)} in {arguments.dot}.", file=sys.stderr)
    if arguments.count_length is not None:
        # Python refuses to print an int of more than 4,300 digits.
        print(Decimal(typed.count(arguments.count_length)))
    elif arguments.accepts is not None:
        print(typed.verdict(arguments.accepts))
    else:
        columns = 3 if arguments.max_copy else 2
        for cells in (("length", "markov", "max-order"), *typed.counts()):
            print(*cells[:columns], sep="\t")
    return 0
