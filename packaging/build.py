# /// script
# requires-python = ">=3.11,<3.13"  # python-rtmidi has no wheel for 3.13
# dependencies = ["chimp-studio", "pyinstaller>=6.10"]
#
# [tool.uv.sources]
# chimp-studio = { path = "..", editable = true }
# ///
"""`uv run packaging/build.py [FOLDER]` makes FOLDER/chimp-studio, which runs with no Python installed."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import PyInstaller.__main__

HERE = Path(__file__).parent

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=HERE.parent / "dist", metavar="FOLDER")
    folder = parser.parse_args().folder
    with TemporaryDirectory() as scratch:
        options = ["--noconfirm", "--log-level=WARN", f"--distpath={folder}", f"--workpath={scratch}"]
        PyInstaller.__main__.run([*options, str(HERE / "chimp-studio.spec")])
    megabytes = sum(path.lstat().st_size for path in (folder / "chimp-studio").rglob("*")) / 2**20
    sys.stdout.reconfigure(errors="replace")  # a pipe's code page may lack a letter of the name
    print(f"Built {folder / 'chimp-studio'} ({megabytes:.0f} MB).")
