"""Adds the program to the desktop's menu of applications."""

import os
import re
import sys
import sysconfig
from pathlib import Path

from PySide6.QtCore import QFile, QStandardPaths

from chimp_studio.errors import InputError
from chimp_studio.files import resource, write_atomically

_ENTRY = """[Desktop Entry]
Type=Application
Name=CHiMP Studio
Comment=Write hymns and chorales round the notes that you pin
Exec="{python}" -P -m chimp_studio %f
Icon={icon}
Categories=AudioVideo;Music;
"""


def add_to_menu() -> Path:
    if sys.platform == "darwin":
        raise InputError(f"Drag {_launcher()} to the Dock to start the program from there.")
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.ApplicationsLocation))
    folder.mkdir(parents=True, exist_ok=True)
    if sys.platform == "win32":
        entry = folder / "CHiMP Studio.lnk"
        entry.unlink(missing_ok=True)
        if not QFile.link(f"{_launcher()}.exe", str(entry)):
            raise InputError(f"No shortcut could be made in {folder}.")
    else:
        entry = folder / "chimp-studio.desktop"
        # The format unescapes a command twice: once as a string, and once as a command line.
        python = _escaped(re.sub(r'["`$\\]', r"\\\g<0>", sys.executable)).replace("%", "%%")
        icon = _escaped(str(resource("icons/chimp-studio.svg")))
        write_atomically(entry, os.fsencode(_ENTRY.format(python=python, icon=icon)))
    return entry


def _escaped(value: str) -> str:
    return value.replace("\\", "\\\\").replace("\n", "\\n")


def _launcher() -> Path:
    """The installed command that opens no console."""
    # PyInstaller's folder has no scripts but its own programs.
    folder = Path(sys.executable).parent if getattr(sys, "frozen", False) else sysconfig.get_path("scripts")
    return Path(folder, "chimp-studio-window")
