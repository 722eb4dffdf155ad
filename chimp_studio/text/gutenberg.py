"""Fetches public-domain books from Project Gutenberg, within its rules for programs.

Its main site is for people only, so this uses its own mirror, one book at a time and two seconds apart.
"""

import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from chimp_studio.errors import InputError
from chimp_studio.files import resource, user_folder, write_atomically
from chimp_studio.text.books import GUTENBERG_END

MIRROR = "https://gutenberg.pglaf.org"
PAUSE = 2.0  # seconds
_MOST_BYTES = 10_000_000
_PATIENCE = 20  # seconds


class CatalogueEntry(NamedTuple):
    """`shelf` is hymnals, poets or novels."""

    number: int
    shelf: str
    title: str
    author: str


def catalogue() -> list[CatalogueEntry]:
    rows = (row.split("\t") for row in resource("words/books.tsv").read_text("utf-8").splitlines()[1:])
    return [CatalogueEntry(int(number), *rest) for number, *rest in rows]


def path_of(number: int) -> Path:
    """Where a book is kept. Its name is what a copied span is credited to."""
    title = next((entry.title for entry in catalogue() if entry.number == number), "Gutenberg")
    return user_folder("books") / f"{title} ({number}).txt"


def fetch(
    numbers: Sequence[int], progress: Callable[[float, str], None] = lambda share, title: None
) -> list[str]:
    """The paths of these books, fetching those that are not here yet. Each is kept as soon as it is whole."""
    paths = {number: path_of(number) for number in numbers}
    missing = [number for number, path in paths.items() if not path.exists()]
    for done, number in enumerate(missing):
        progress(done / len(missing), paths[number].stem)
        time.sleep(PAUSE * bool(done))
        write_atomically(paths[number], _download(number))
    return [str(path) for path in paths.values()]


def _download(number: int) -> bytes:
    from http.client import HTTPException
    from urllib.error import HTTPError
    from urllib.request import Request, urlopen

    mirror = os.environ.get("CHIMP_STUDIO_GUTENBERG", MIRROR).rstrip("/")
    address = f"{mirror}/cache/epub/{number}/pg{number}.txt"
    try:
        with urlopen(Request(address, headers={"User-Agent": "CHiMP Studio"}), timeout=_PATIENCE) as response:
            data: bytes = response.read(_MOST_BYTES + 1)
    except HTTPError as error:
        error.close()
        if error.code == 404:
            raise InputError(f"Project Gutenberg has no plain text of book {number}.") from None
        raise InputError(
            f"Project Gutenberg refused book {number} (error {error.code}); try again later."
        ) from None
    except ValueError:
        raise InputError(f"CHIMP_STUDIO_GUTENBERG is “{mirror}”, which is not a web address.") from None
    except (OSError, HTTPException):
        raise InputError(
            "Project Gutenberg could not be reached; check that you are online, and try again."
        ) from None
    if len(data) > _MOST_BYTES:
        raise InputError(f"Book {number} is larger than {_MOST_BYTES // 1_000_000} MB.")
    # A sign-in page, or a download that broke off, lacks the mark that ends every book.
    if not GUTENBERG_END.search(data.decode("latin-1")):
        raise InputError(
            f"What came back is not the whole of book {number}; check your connection, and try again."
        )
    return data
