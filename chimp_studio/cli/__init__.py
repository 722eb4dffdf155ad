"""The command line. Each subcommand is a module here, imported only when it is the one asked for.

Such a module has `configure(parser)`, which adds its arguments, and `run(arguments)`, which returns the
exit status. It imports whatever is slow inside `run`, so that help is quick.
"""

import argparse
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from io import TextIOWrapper
from typing import NoReturn

from chimp_studio.cli.endings import StopSignal, log_fault, stopping
from chimp_studio.errors import InputError, complaint

COMMANDS = {
    "compose": "write a chorale around your pins",
    "harmonize": "add three voices to a tune",
    "arrange": "make an introduction and a setting of every verse from a tune",
    "convert": "write a piece in another format",
    "check": "list the spans that a piece copies from a corpus",
    "analyse": "list a piece’s keys, numerals and cadences, or say why a chord is there",
    "mark": "mark a folder of pupils’ harmony, with a PDF for each and one table",
    "exercise": "write a harmony worksheet and its solution for each pupil",
    "realise": "write the upper voices of a figured bass",
    "play": "play a piece through a MIDI port or the built-in organ",
    "rehearse": "write rehearsal tracks for each voice of a choir",
    "ports": "list the MIDI ports",
    "train": "learn a style from a folder of four-part pieces",
    "words": "write lyrics, a mnemonic or a tongue twister",
    "download": "fetch the voices, the language model or more tunes",
    "automaton": "build and draw the max-order automaton of a text",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]} (see {self.prog} --help).")


def _dispatch(words: Sequence[str]) -> int:
    if words and words[0] in COMMANDS:
        name, words = words[0], words[1:]
        parser = _Parser(prog=f"chimp-studio {name}", description=COMMANDS[name].capitalize() + ".")
    else:
        name = "window"
        parser = _Parser(
            prog="chimp-studio",
            usage="%(prog)s [FILE] | %(prog)s COMMAND ...",
            description="Open the studio's window, or do one of its jobs without a screen.",
            epilog="commands:\n" + "\n".join(f"  {word:11}{job}" for word, job in COMMANDS.items()),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
    command = import_module(f"{__name__}.{name}")
    command.configure(parser)
    return int(command.run(parser.parse_args(words)))


def _expanded(word: str) -> list[str]:
    """The shells of Windows leave wildcards to the program. Brackets are none there."""
    from glob import glob

    return sorted(glob(word.replace("[", "[[]"))) or [word]  # noqa: PTH207


def _prepare_streams() -> None:
    """A launcher with no console gives no streams, and a pipe's usual encoding may lack a sharp or a name."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: PTH123, SIM115
        if isinstance(stream := getattr(sys, name), TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape")


def _run(words: Sequence[str]) -> int:
    try:
        with stopping():
            status = _dispatch(words)
            sys.stdout.flush()
        return status
    except BrokenPipeError:
        return 0
    except StopSignal as stop:
        sentence, status = "Stopped.", stop.status
    except (InputError, OSError) as error:
        sentence, status = complaint(error), 2
    except Exception as error:
        sentence, status = log_fault(error), 3
    # The terminal may be the thing that has gone.
    with suppress(OSError):
        print(sentence, file=sys.stderr)
    return status


def main(words: Sequence[str] | None = None) -> int:
    # The matrices are small: a pool of threads would cost more than it saves.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    _prepare_streams()
    if words is None:
        words = sys.argv[1:]
        if sys.platform == "win32":
            words = [name for word in words for name in _expanded(word)]
    status = _run(words)
    try:
        sys.stdout.flush()
    except OSError:
        # Python would try again as it exits, and print a traceback.
        sys.stdout = None
    return status
