"""How a saved project points to its style and books without naming any of the musician's folders.

An open project holds absolute paths. A saved one holds references such as `*5c01d9e2a7b4/../*3f/hymns.style`:

- First comes a bookmark, which only the computer that saved it can turn back into a path. It finds the file
  after the project has moved alone.
- The rest is the way from the project's folder, with each folder's name cut down to one byte of its hash.
  It finds the file after both have moved together, on any computer.

A reference whose file is not found stays in the project as it is, so it survives a visit to another computer.
"""

import os
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath, PureWindowsPath

from chimp_studio.document.project import Project
from chimp_studio.errors import InputError
from chimp_studio.files import user_folder, write_atomically

_BOOKMARK_BYTES = 6
_REFERENCE = re.compile(r"\*([0-9a-f]{12})/(.{1,1000})", re.DOTALL)
_NO_BOOKMARK = "00" * _BOOKMARK_BYTES
_DEEPEST = 8  # folders below the project’s, in the search for a file that has moved
_BUILT_IN_STYLE = re.compile(r"\w+")
# Unlike Path.exists, this takes a name that is too long or a folder that is closed for a plain no.
_exists = os.path.exists


def for_saving(project: Project, folder: Path) -> Project:
    return _with_paths(project, lambda path: _reference(path, folder))


def found(project: Project, folder: Path) -> Project:
    """The project that was saved in `folder`, with the absolute path of each file that can be found."""
    return _with_paths(project, lambda saved: _find(saved, folder))


def without_missing(project: Project) -> tuple[Project, list[str]]:
    """The project less the style and books that are not on this computer, and a sentence for each."""
    from chimp_studio.text.books import find_files

    controls, books, sentences = project.controls, [], []
    if (style := _style_path(project)) and not _exists(style):
        controls = replace(controls, style=None)
        sentences.append(f"The style {Path(style).name} is missing.")
    for book in project.words.books:
        try:
            find_files([book])
            books.append(book)
        except (InputError, OSError):
            sentences.append(f"The book {Path(book).name} is missing.")
    return replace(project, controls=controls, words=replace(project.words, books=tuple(books))), sentences


def _style_path(project: Project) -> str | None:
    style = project.controls.style
    return style if style and not _BUILT_IN_STYLE.fullmatch(style) else None


def _with_paths(project: Project, change: Callable[[str], str]) -> Project:
    if whole := project.arrangement:
        stanza, sections = (
            tuple(
                replace(s, controls=_with_paths(Project(s.score, s.controls), change).controls) for s in run
            )
            for run in (whole.stanza, whole.sections)
        )
        project = replace(project, arrangement=replace(whole, stanza=stanza, sections=sections))
    if style := _style_path(project):
        project = replace(project, controls=replace(project.controls, style=change(style)))
    return replace(project, words=replace(project.words, books=tuple(map(change, project.words.books))))


def _reference(text: str, folder: Path) -> str:
    if _REFERENCE.fullmatch(text) or (text == Path(text).name and not _exists(text)):
        return text
    path = Path(os.path.abspath(text))  # noqa: PTH100
    holder, name = Path(os.path.realpath(path.parent)), path.name
    if folder.is_relative_to(holder / name):  # a folder of books that the project itself lies in
        holder, name = holder / name, "."
    try:
        way = Path(os.path.relpath(holder, folder)).parts
    except ValueError:  # on another drive
        way = ()
    steps = (step if step == ".." else _mark(step) for step in way)
    return "/".join((f"*{_bookmark(path)}", *steps, name))


def _mark(folder_name: str) -> str:
    """Enough to pick a folder out from its neighbours, and too little to tell its name from."""
    # macOS takes accents apart in the names of folders that are copied to it.
    name = unicodedata.normalize("NFC", folder_name).encode(errors="replace")
    return "*" + _hashed(name, 1)


def _hashed(data: bytes, size: int, key: bytes = b"") -> str:
    from hashlib import blake2b  # it loads OpenSSL, 4 MB that most projects never need

    return blake2b(data, key=key, digest_size=size).hexdigest()


def _bookmark(path: Path) -> str:
    """The hash has a secret key, so that nobody can test a guess at the path against it."""
    try:
        bookmarks = user_folder("bookmarks")
        if not (key := bookmarks / "key").exists():
            write_atomically(key, os.urandom(32))
        name = _hashed(os.fsencode(path), _BOOKMARK_BYTES, key.read_bytes())
        if not (bookmarks / name).exists():
            write_atomically(bookmarks / name, os.fsencode(path))
    except (OSError, ValueError):
        return _NO_BOOKMARK
    return name


def _bookmarked(name: str) -> Path | None:
    with suppress(OSError, ValueError):
        return Path(os.fsdecode((user_folder("bookmarks") / name).read_bytes()))
    return None


def _find(saved: str, folder: Path) -> str:
    if reference := _REFERENCE.fullmatch(saved):
        places = _places_of_reference(reference[1], reference[2].split("/"), folder)
    else:
        if PureWindowsPath(saved).drive and os.name != "nt":
            saved = PureWindowsPath(saved).as_posix()
        places = _places_of_path(saved, folder)
    return next((str(place) for place in places if _exists(place)), saved)


def _places_of_reference(bookmark: str, way: Sequence[str], folder: Path) -> Iterator[Path]:
    """A file that moved with the project comes before the one that stayed behind."""
    folders = {folder}
    for step in way[:-1]:
        folders = {inner for outer in folders for inner in _step(outer, step)}
    places = sorted(each / way[-1] for each in folders)
    known = _bookmarked(bookmark)
    if known and Path(os.path.realpath(known.parent)) in folders:
        yield known
    yield from places
    if known:
        yield known
    yield folder / way[-1]


def _step(folder: Path, step: str) -> Iterator[Path]:
    if step == "..":
        yield folder.parent
        return
    with suppress(OSError), os.scandir(folder) as entries:
        yield from (
            Path(entry).resolve() for entry in entries if _mark(entry.name) == step and entry.is_dir()
        )


def _places_of_path(saved: str, folder: Path) -> Iterator[Path]:
    """A plain path, as version 1 wrote it. If it has moved with the project, its last parts still hold."""
    yield Path(os.path.normpath(folder / saved))
    parts = [part for part in PurePosixPath(saved.replace(os.sep, "/")).parts if part not in ("/", "..")]
    for start in range(len(parts))[-_DEEPEST:]:
        for base in (folder, folder.parent):
            yield base.joinpath(*parts[start:])
