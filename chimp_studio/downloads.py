"""Fetches the larger files that the program does not ship: from their makers, or from a user's folder.

A file takes its real name only once its checksum is right, so whatever is found under that name is whole.
"""

import os
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from chimp_studio.errors import InputError
from chimp_studio.files import user_folder

CHUNK_BYTES = 1 << 16
TIMEOUT_SECONDS = 30
REPORT_SECONDS = 0.1
# The hub's own cache keeps a voice this many folders down.
SEARCH_DEPTH = 8

Progress = Callable[[float], object]


class RemoteFile(NamedTuple):
    """An archive that is packed anew for each request has a `check` for a checksum, and at most this size."""

    name: str
    url: str
    size: int
    sha256: str
    check: Callable[[Path], bool] | None = None


def hub_url(repository: str, path: str, revision: str = "main") -> str:
    """The address of a file on Hugging Face, or on the mirror that HF_ENDPOINT names."""
    hub = os.environ.get("HF_ENDPOINT") or "https://huggingface.co"
    return f"{hub.rstrip('/')}/{repository}/resolve/{revision}/{path}"


@dataclass(frozen=True)
class Download:
    """`name` is the word after `download`; `title` fits in a sentence, as "the voices" does."""

    name: str
    title: str
    source: str
    files: tuple[RemoteFile, ...]

    @property
    def folder(self) -> Path:
        return user_folder("downloads") / self.name

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def size_text(self) -> str:
        return f"{max(1, round(self.size / 1e6)):,} MB"

    @property
    def ready(self) -> bool:
        return all(_size(self.folder / file.name) == file.size for file in self.files)

    def prepare(self, progress: Progress) -> None:
        """Whatever must be done with the files once they are all here."""

    def require(self) -> Path:
        """The folder of the files, or an InputError that says how to get them."""
        if not self.ready:
            raise InputError(
                f"This needs {self.title} ({self.size_text}): run “chimp-studio download {self.name}” once."
            )
        return self.folder


def fetch(download: Download, folder: Path | None = None, progress: Progress | None = None) -> Path:
    """Get whatever is missing or damaged, from the makers or from `folder`; return where it is kept.

    `progress` hears the share that is done. To cancel, raise from it or end the process: the next call
    carries on from there.
    """
    if folder and not folder.is_dir():
        raise InputError(f"There is no folder {folder}.")
    finished, reported = 0, 0.0
    for file in download.files:
        target = download.folder / file.name
        if not _is_whole(target, file):
            draft = target.with_name(f"{target.name}.part")
            draft.parent.mkdir(parents=True, exist_ok=True)
            if file.check:  # its bytes may differ from the last request's
                draft.unlink(missing_ok=True)
            for count in _filled(draft, file, folder):
                if progress and time.monotonic() - reported > REPORT_SECONDS:
                    reported = time.monotonic()
                    progress((finished + count) / download.size)
            _keep(draft, target, file)
        finished += file.size
    download.prepare(progress or (lambda share: None))
    if progress:
        progress(1.0)
    return download.folder


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


def _is_whole(path: Path, file: RemoteFile) -> bool:
    if file.check:
        return file.check(path)
    if _size(path) != file.size:
        return False
    from hashlib import file_digest  # it loads OpenSSL, which the window and the player do without

    with path.open("rb") as stream:
        return file_digest(stream, "sha256").hexdigest() == file.sha256


def _filled(draft: Path, file: RemoteFile, folder: Path | None) -> Iterator[int]:
    """Yields the bytes that are there so far."""
    start = 0 if folder else _size(draft)
    yield from _write(_copied(_find(file, folder)) if folder else _received(file, start), draft, file.size)
    if start and draft.exists() and not _is_whole(draft, file):
        # What an earlier try left may be at fault, such as the sign-in page of a public network.
        yield from _write(_received(file, 0), draft, file.size)


def _write(pieces: Iterator[tuple[int, bytes]], draft: Path, limit: int) -> Iterator[int]:
    """Each piece goes to its own offset, so two programs that fetch at once do each other no harm."""
    draft.touch()
    with draft.open("r+b") as stream:
        for offset, data in pieces:
            stream.seek(offset)
            stream.write(data[: limit - offset])
            yield min(limit, offset + len(data))
            if offset + len(data) >= limit:
                return


def _keep(draft: Path, target: Path, file: RemoteFile) -> None:
    if _is_whole(draft, file):
        draft.replace(target)
    elif not _is_whole(target, file):
        draft.unlink(missing_ok=True)
        raise InputError(f"{file.name} did not arrive as its makers published it, and was not kept.")


def _find(file: RemoteFile, folder: Path) -> Path:
    name = Path(file.name).name
    found = False
    for parent, children, names in os.walk(folder):
        if len(Path(parent).relative_to(folder).parts) >= SEARCH_DEPTH:
            children.clear()
        if name in names:
            found = True
            if _is_whole(Path(parent, name), file):
                return Path(parent, name)
    problem = "is damaged or another version" if found else "is missing"
    raise InputError(f"In {folder}, {name} {problem}; it comes from {file.url}")


def _copied(path: Path) -> Iterator[tuple[int, bytes]]:
    with path.open("rb") as stream:
        while data := stream.read(CHUNK_BYTES):
            yield stream.tell() - len(data), data


def _received(file: RemoteFile, offset: int) -> Iterator[tuple[int, bytes]]:
    from urllib.parse import urlsplit

    import requests

    if offset >= file.size:
        return
    host = urlsplit(file.url).hostname
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={offset}-"} if offset else {})
    try:
        response = requests.get(file.url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS)
    except requests.exceptions.SSLError as error:
        raise InputError(f"No secure connection could be made to {host}.") from error
    except requests.RequestException as error:
        raise InputError(f"{host} cannot be reached. Is this computer online?") from error
    with response:
        if not response.ok:
            raise InputError(f"{host} would not send {file.name} (error {response.status_code}).")
        if response.status_code != requests.codes.partial_content:
            offset = 0
        try:
            for data in response.iter_content(CHUNK_BYTES):
                yield offset, data
                offset += len(data)
        except requests.RequestException as error:
            advice = "try again" if file.check else "try again to carry on from there"
            raise InputError(f"The connection to {host} was lost; {advice}.") from error
