"""Indexes the collections that are not shipped: music21's folk tunes, and two repositories of hymns."""

import os
import re
import zipfile
import zlib
from codecs import BOM_UTF8
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path, PurePosixPath

from chimp_studio.corpus.catalogue import FOLK, HYMNS, TITLES, index_path
from chimp_studio.downloads import Download, Progress, RemoteFile
from chimp_studio.errors import InputError
from chimp_studio.files import write_atomically
from chimp_studio.formats.options import Choices
from chimp_studio.formats.refusals import Unreadable
from chimp_studio.music import Score

_FOLK_BOOKS = {
    "essenFolksong": "Essen",
    "airdsAirs": "Aird’s Airs",
    "oneills1850": "O’Neill’s",
    "ryansMammoth": "Ryan’s Mammoth",
    "miscFolk": "Fife and pipe tunes",
    "nottingham-dataset": "Nottingham",
}
_REPOSITORIES = {
    "Open Hymnal": ("mzealey/openhymnal", "d35811b2d5c9b0bbc5887d60a2936454815416e8"),
    "Free Hymns": ("freehymns/hymns", "0a46f24f7d706d822ce400d16b3738f200903043"),
}
_LARGEST_ARCHIVE, _LARGEST_HYMN, _MOST_HYMNS = 1_000_000_000, 1_000_000, 20_000
_READING_SHARE = 0.9  # of the time; the rest goes on sorting


def index_folk_tunes(progress: Progress | None = None) -> int:
    """Returns how many there are. To cancel, raise from `progress` or end the process."""
    spec = find_spec("music21")  # importing it would take a second
    corpus = Path(spec.origin if spec and spec.origin else "music21").parent / "corpus"
    files = [
        (f"{book}, {path.stem}", path.read_bytes())
        for folder, book in _FOLK_BOOKS.items()
        for path in sorted((corpus / folder).glob("*.abc"))
    ]
    return _index(FOLK, files, progress)


def _index(collection: str, files: list[tuple[str, bytes]], progress: Progress | None) -> int:
    from chimp_studio.corpus.index import packed
    from chimp_studio.formats.reading.importing import import_piece

    tunes = {}
    for name, data in files:
        header, *found = re.split(rb"(?m)^(?=X:)", data.removeprefix(BOM_UTF8))
        for number, tune in enumerate(found or [b""], 1):
            tunes[f"{name} no. {number}" if len(found) > 1 else name] = header + tune
    scores: dict[str, Score] = {}
    for done, (name, tune) in enumerate(tunes.items()):
        if progress and done % (1 + len(tunes) // 100) == 0:
            progress(_READING_SHARE * done / len(tunes))
        # A book has pages that are not music, such as its templates.
        with suppress(InputError, Unreadable):
            score = import_piece(tune, Path(name), "ABC", Choices(repeats=False)).project.score
            scores[name] = replace(score, verses=(), chords=())
    if not scores:
        raise InputError(f"None of {TITLES[collection]} could be read.")
    write_atomically(index_path(collection), packed(scores))
    return len(scores)


class HymnDownload(Download):
    """GitHub packs an archive when it is asked for, so no size or checksum is known beforehand."""

    @property
    def size_text(self) -> str:
        return "two archives"

    @property
    def ready(self) -> bool:
        return index_path(HYMNS).is_file()

    def prepare(self, progress: Progress) -> None:
        files = []
        for book, file in zip(_REPOSITORIES, self.files, strict=True):
            with zipfile.ZipFile(self.folder / file.name) as archive:
                files += [
                    (f"{book}, {PurePosixPath(entry.filename).stem}", archive.read(entry))
                    for entry in _hymns_in(archive)
                ]
        _index(HYMNS, files, progress)


def _hymns_in(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """They are read where they lie, so no name in an archive ever becomes a path."""
    entries = (entry for entry in archive.infolist() if entry.filename.lower().endswith(".abc"))
    usual = (entry for entry in entries if entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED))
    return [entry for entry in usual if entry.file_size <= _LARGEST_HYMN][:_MOST_HYMNS]


def _is_archive_of(commit: str, path: Path) -> bool:
    """Whether its folder is named after this commit, and it has hymns, each with the right CRC."""
    try:
        with zipfile.ZipFile(path) as archive:
            hymns = _hymns_in(archive)
            for entry in hymns:
                archive.read(entry)
            return bool(hymns) and all(each.filename.split("/")[0].endswith(commit) for each in hymns)
    except (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error):
        return False


def hymn_download() -> HymnDownload:
    """From GitHub, or from the mirror that CHIMP_STUDIO_GITHUB names."""
    host = (os.environ.get("CHIMP_STUDIO_GITHUB") or "https://github.com").rstrip("/")
    files = (
        RemoteFile(
            f"{repository.split('/')[1]}-{commit}.zip",
            f"{host}/{repository}/archive/{commit}.zip",
            _LARGEST_ARCHIVE,
            "",
            partial(_is_archive_of, commit),
        )
        for repository, commit in _REPOSITORIES.values()
    )
    source = "the Open Hymnal Project and Free Hymns, on GitHub"
    return HymnDownload("tunes", TITLES[HYMNS], source, tuple(files))


HYMN_BOOKS = hymn_download()
