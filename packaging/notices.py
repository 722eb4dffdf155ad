"""Gathers the licences of all that PyInstaller has put in the folder."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path

HERE = Path(__file__).parent
_LICENCE = re.compile(r"licen[cs]|copying|notice", re.IGNORECASE)
# licences/README.txt speaks for these, whose wheels hold no licence.
_WITHOUT_A_FILE = {"chimp-studio", "gruut_lang_en", "PySide6_Essentials", "shiboken6"}


def gather(sources: Iterable[str], folder: Path) -> None:
    """`sources` are the files from which the program was made. A library with no licence stops the build."""
    shutil.copytree(HERE / "licences", folder)
    shutil.copy(HERE.parent / "docs" / "credits.md", folder)
    for name, text in ("GPL-3", "COPYING"), ("LGPL-3", "COPYING.LESSER"):
        found = next(file for file in distribution("verovio").files or () if file.name == text)
        shutil.copy(found.locate(), folder / f"{name}.txt")
    # Windows keeps it at the top, and other systems beside the standard library.
    python = (Path(sys.base_prefix), Path(sysconfig.get_path("stdlib")))
    shutil.copy(next(file for place in python for file in place.glob("LICENSE*.txt")), folder / "Python.txt")
    bundled = set(map(Path, sources))
    for library in distributions():
        # PyInstaller adds a loader of its own.
        if library.name == "pyinstaller" or any(Path(f.locate()) in bundled for f in library.files or ()):
            _copy_licences(library, folder / f"{library.name}-{library.version}")
    _copy_debian_copyrights((path for path in bundled if ".so" in path.suffixes), folder / "system")


def _copy_licences(library: Distribution, folder: Path) -> None:
    files = [f for f in library.files or () if _LICENCE.search(str(f)) and f.suffix not in (".py", ".pyc")]
    if not files and library.name.lower() not in map(str.lower, _WITHOUT_A_FILE):
        raise SystemExit(f"{library.name} has no licence file; add its terms to packaging/licences.")
    folder.mkdir(exist_ok=True)
    (folder / "METADATA").write_text(library.read_text("METADATA") or "", "utf-8")
    for file in files:
        # One flat folder, since Windows limits the length of a path.
        shutil.copy(file.locate(), folder / "-".join(file.parts[-2:]))


def _copy_debian_copyrights(libraries: Iterable[Path], folder: Path) -> None:
    patterns = [
        f"*/{path.name}"
        for path in libraries
        if path.is_relative_to("/lib") or path.is_relative_to("/usr/lib")
    ]
    if not patterns or not shutil.which("dpkg"):
        return
    folder.mkdir()
    owners = subprocess.run(["dpkg", "--search", *patterns], capture_output=True, text=True).stdout
    for package in {line.partition(":")[0] for line in owners.splitlines()}:
        shutil.copy(f"/usr/share/doc/{package}/copyright", folder / f"{package}.txt")
