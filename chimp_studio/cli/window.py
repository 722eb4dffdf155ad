"""`chimp-studio [FILE]` opens the window."""

import argparse
import sys
from pathlib import Path

from chimp_studio.cli.endings import log_fault, stopping
from chimp_studio.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a project or any piece to open")


def run(arguments: argparse.Namespace) -> int:
    from chimp_studio import formats
    from chimp_studio.files import resource
    from chimp_studio.ui.system import check_display, missing_library
    from chimp_studio.workspace import Workspace

    # With no console, only the window can say so.
    if arguments.file and not arguments.file.exists() and sys.__stderr__:
        raise InputError(f"There is no file or command called “{arguments.file}” (see chimp-studio --help).")
    check_display()
    workspace = Workspace(formats.read(resource("examples/welcome.chimp")).project)
    # The model loads on another core while Qt does on this one.
    workspace.warm_up()
    try:
        from chimp_studio.ui.launch import launch

        # The window hears of the signal itself, between two events.
        with stopping(lambda _: None):
            return launch(workspace, arguments.file, log_fault)
    except ImportError as error:
        raise missing_library(str(error)) or error from None
    finally:
        workspace.close()
