"""Where the program's files live, and how any file is written safely."""

import errno
import os
import re
import shutil
import stat
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO

_PACKAGE = Path(__file__).parent
_DRAFT = re.compile(r"\.[0-9a-f]{12}\.part")


def resource(name: str) -> Path:
    """A shipped data file: inside the package when installed, beside it in a checkout."""
    inside = _PACKAGE / "resources"
    return (inside if inside.is_dir() else _PACKAGE.parent / "resources") / name


def user_folder(name: str) -> Path:
    """A folder for settings, caches or autosaved work, under CHIMP_STUDIO_HOME if that is set."""
    from platformdirs import user_data_path

    home = os.environ.get("CHIMP_STUDIO_HOME") or user_data_path("chimp-studio", appauthor=False)
    folder = Path(home) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def is_write_protected(path: Path) -> bool:
    """The mode counts as well as the access, since an administrator has access to everything."""
    return path.is_file() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK))


def refuse_if_protected(path: Path) -> None:
    if is_write_protected(path):
        raise PermissionError(errno.EACCES, "The file is write-protected, so it was not replaced", str(path))


def write_atomically(path: Path, data: bytes) -> None:
    """Leave `path` holding either all of `data` or what it held before. A write-protected file stays."""
    refuse_if_protected(path)
    target = path.resolve()
    clear_drafts(target.parent)
    try:
        while not _put_in_place(target, data):
            pass
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


def clear_drafts(folder: Path) -> None:
    """Delete the half-written files that killed programs left. One that is still being written is locked."""
    with suppress(OSError):
        for name in filter(_DRAFT.fullmatch, os.listdir(folder)):  # noqa: PTH208
            with suppress(OSError):
                with (folder / name).open("r+b") as file:
                    _lock(file)
                (folder / name).unlink()


def _put_in_place(target: Path, data: bytes) -> bool:
    """False if another program cleared the draft away, in an instant when it was not locked."""
    draft = target.with_name(f".{os.urandom(6).hex()}.part")
    try:
        with draft.open("xb") as file:
            with suppress(OSError):  # some network drives have no locks
                _lock(file)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        try:
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        except FileNotFoundError:
            if draft.exists():
                raise
            return False
        return True
    finally:
        with suppress(OSError):
            draft.unlink()


def _lock(file: IO[bytes]) -> None:
    """Raises if another program holds the lock. Windows needs none: it deletes no file that is open."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
