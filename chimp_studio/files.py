"""Where the program's files live, how their bytes become text, and how any file is written safely."""

import os
import secrets
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

_PACKAGE = Path(__file__).parent
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# Among all the code pages there are, an English hymn's one accent would often pass for a rare one.
_CODE_PAGES = ("cp1252", "cp1250", "cp1251", "koi8-r", "cp1253", "cp1255", "cp932", "gb18030", "cp949")
# The detector takes “heav’n” for Japanese and “belovèd” for Czech by a hair, and is shy of Hebrew.
_ODDS: dict[str | None, int] = {"Windows-1252": 2, "Windows-1255": 3}


def resource(name: str) -> Path:
    """A shipped data file: inside the package when installed, beside it in a checkout."""
    inside = _PACKAGE / "resources"
    return (inside if inside.is_dir() else _PACKAGE.parent / "resources") / name


def user_folder(name: str) -> Path:
    """A folder for settings, caches or rescued work, under CHIMP_STUDIO_HOME if that is set."""
    from platformdirs import user_data_path

    home = os.environ.get("CHIMP_STUDIO_HOME") or user_data_path("chimp-studio", appauthor=False)
    folder = Path(home) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def decode(data: bytes, code_pages: Sequence[str] = ()) -> str:
    """The text of a file in Unicode or in a code page, by default a common one; nothing if it is not text."""
    from chardet import detect_all

    expected = (*_UNICODE, *(code_pages or _CODE_PAGES))
    guesses = detect_all(
        data, ignore_threshold=True, max_bytes=len(data) + 1, prefer_superset=True, include_encodings=expected
    )
    found = max(guesses, key=lambda guess: guess["confidence"] * _ODDS.get(guess["encoding"], 1))["encoding"]
    return data.decode(found, "replace") if found else ""


def write_atomically(path: Path, data: bytes) -> None:
    """Leave `path` holding either all of `data` or what it held before."""
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with suppress(OSError):
            draft.unlink()
