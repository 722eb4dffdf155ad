"""Reads books as lines: verse as it is printed, and prose cut into clauses."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from chimp_studio.encoding import count_lines, decode
from chimp_studio.errors import InputError
from chimp_studio.text.spelling import WORD, straighten

MOST_BYTES = 40_000_000
_MOST_LINES = 2_000_000
_LONGEST_LINE = 12  # words; a longer one is cut like prose
_SHORTEST_CLAUSE = 3  # words
_LONGEST_CLAUSE = 300  # letters; a list would otherwise run on for ever
_CLAUSE = re.compile(r"(?:\b(?:Mrs?|Dr|St)\.|[^,;:.!?—])+[,;:.!?—]*['\"”)]*")
_GUTENBERG_START = re.compile(r"(?im)^\*{3} ?START OF (THE|THIS) PROJECT GUTENBERG[^*]*\*{3}")
GUTENBERG_END = re.compile(r"(?im)^(\*{3} ?)?END OF (THE |THIS )?PROJECT GUTENBERG")
_HEADING = re.compile(r"(?i)\W*(chapter|hymn|psalm|book|part|song)\s+[\divxlc]+\b.*|.*\b[CLSP]\. ?M\..*")
_LONGEST_HEADING, _LONGEST_VERSE_ROW = 70, 55  # letters
_CAPITALS_IN_VERSE = 0.8  # the least share of its rows that begin with one


class Book(NamedTuple):
    """`lines` pairs each line with its place, which `citation` puts in words. `weight` scales them."""

    citation: str
    lines: list[tuple[int, str]]
    weight: float = 1.0


def cite(citation: str, place: int) -> str:
    """A citation ends in # for a line number, or has @ for a chapter and verse."""
    if citation.endswith("#"):
        return f"{citation[:-1]}{place}"
    return citation.replace("@", f"{place // 1000}:{place % 1000}")


def find_files(paths: Iterable[str]) -> list[Path]:
    """The named files, and the .txt files in the named folders."""
    files: list[Path] = []
    for path in map(Path, paths):
        if path.is_dir():
            inside = sorted(file for file in path.rglob("[!.]*.[tT][xX][tT]") if file.is_file())
            if not inside:
                raise InputError(f"There is no .txt file in {path}.")
            files += inside
        elif path.is_file():
            files.append(path)
        else:
            shown = path.name if str(path).startswith("*") else path  # a project keeps only a hash of folders
            raise InputError(f"There is no file or folder {shown} to take words from.")
    files = list(dict.fromkeys(file.resolve() for file in files))
    if sum(file.stat().st_size for file in files) > MOST_BYTES:
        raise InputError(f"The books come to more than {MOST_BYTES // 1_000_000} MB; choose fewer.")
    return files


def read_book(path: Path) -> Book:
    lines = list(_lines(without_licence(read_text(path))))
    if not lines:
        raise InputError(f"There are no words in {path.name}.")
    return Book(f"{path.stem}, line #", lines)


def read_text(path: Path) -> str:
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path.name} is larger than {MOST_BYTES // 1_000_000} MB.")
    data = path.read_bytes()
    text = decode(data)
    if (data and not text) or text.startswith("{\\rtf"):
        raise InputError(f"{path.name} is not a plain text file; save it as one.")
    if count_lines(text) > _MOST_LINES:
        raise InputError(f"{path.name} has more than {_MOST_LINES:,} lines.")
    return text


def without_licence(text: str) -> str:
    """Blank out what Project Gutenberg puts around a book, keeping the lines' numbers."""
    if start := _GUTENBERG_START.search(text):
        text = "\n" * text.count("\n", 0, start.end()) + text[start.end() :]
    return text[: end.start()] if (end := GUTENBERG_END.search(text)) else text


def _lines(text: str) -> Iterator[tuple[int, str]]:
    rows = enumerate(straighten(text).replace("--", "—").splitlines(), 1)
    for filled, group in groupby(rows, key=lambda row: bool(WORD.search(row[1]))):
        paragraph = [(number, row.strip()) for number, row in group]
        if not filled or (len(paragraph) == 1 and _is_heading(paragraph[0][1])):
            continue
        if not _is_verse([row for _, row in paragraph]):
            joined = " ".join(row for _, row in paragraph)
            yield from ((paragraph[0][0], clause) for clause in clauses(joined))
            continue
        for number, row in paragraph:
            yield from (
                (number, part) for part in (clauses(row) if row.count(" ") >= _LONGEST_LINE else [row])
            )


def _is_heading(row: str) -> bool:
    return len(row) < _LONGEST_HEADING and bool(_HEADING.fullmatch(row))


def _is_verse(rows: list[str]) -> bool:
    """Wrapped prose has long rows that begin anyhow."""
    capitals = sum(bool(re.match(r"[\W\d_]*[A-Z]", row)) for row in rows)
    return len(rows) > 1 and (
        capitals >= _CAPITALS_IN_VERSE * len(rows) or max(map(len, rows)) < _LONGEST_VERSE_ROW
    )


def clauses(text: str) -> list[str]:
    """Cut at punctuation, but keep “O Lord,” and the like with a neighbour in the same sentence."""
    found: list[str] = []
    for part in filter(WORD.search, _CLAUSE.findall(text)):
        runs_on = found and found[-1].endswith(",") and len(found[-1]) < _LONGEST_CLAUSE
        if runs_on and min(len(found[-1].split()), len(part.split())) < _SHORTEST_CLAUSE:
            found[-1] += part
        else:
            found.append(part.strip())
    return found
