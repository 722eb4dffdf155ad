"""Where the program's files live, how their bytes become text, and how any file is written safely."""

import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

_PACKAGE = Path(__file__).parent
# The encodings to expect. On equal terms, an English hymn's few accents would pass for Czech or Japanese.
_HEAD_STARTS = {"cp1252": 0.05} | dict.fromkeys(
    ("utf_16", "cp1250", "cp1251", "koi8_r", "cp1253", "cp1255", "cp932", "gb18030", "cp949"), 0.0
)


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


def decode(data: bytes) -> str:
    """The text of a file, or nothing if it is not text."""
    from charset_normalizer import from_bytes
    from charset_normalizer.utils import any_specified_encoding

    starts = _HEAD_STARTS | {any_specified_encoding(data) or "utf_8": 1.0, "utf_8": 2.0}
    readings = from_bytes(data, steps=1, chunk_size=2**14, threshold=1.0, cp_isolation=list(starts))
    return str(
        min(
            readings,
            key=lambda r: r.chaos - max(map(starts.__getitem__, r.could_be_from_charset)),
            default="",
        )
    )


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
