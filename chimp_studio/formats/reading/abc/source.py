"""The text of an ABC file: its tunes, their lines, and which of those are prose and not music."""

import re
from collections.abc import Iterator
from unicodedata import normalize

from chimp_studio.encoding import count_lines
from chimp_studio.formats.reading.report import Report
from chimp_studio.formats.reading.sheet import limit_bars
from chimp_studio.formats.refusals import Unreadable, limit_count
from chimp_studio.formats.safe_text import legal, tidy, unescaped

Lines = list[tuple[int, str]]  # each with its number in the file

# "B:|" is a note before a repeat sign.
FIELD = re.compile(r"[A-Za-z+]:(?!\|)|[Ww+]:")
# What stands among the notes without being one: chord symbols, decorations and fields.
ENCLOSED = r'"[^"]*"|![^!\s|]*!|\+[^+\s|]*\+|\[[A-Za-z]:[^\]]*\]'
PROSE = "line of text that is not music"

_LONGEST_TUNE = 300_000  # characters; 2,000 bars of four voices take half of this
_MOST_LINES, _MOST_TUNES = 500_000, 30_000
_SPACED_FIELD = re.compile(r"([A-Za-z]) +:(?![|:])")
_ACCENTS = dict(zip("`'^~\"cuvH", "\u0300\u0301\u0302\u0303\u0308\u0327\u0306\u030c\u030b", strict=True))
_LETTERS = dict(zip(("ss", "ae", "AE", "oe", "OE", "aa", "AA", "/o", "/O"), "ßæÆœŒåÅøØ", strict=True))
_STRAIGHT = str.maketrans("“”„‘’–—", '"""\'\'--')
_NOTE_LETTERS = re.compile(r"[H-Wuvy]|(?:[H-Wuvyk]{0,2}[A-Ga-gxzXZ]y*)+")


def split(text: str) -> tuple[Lines, list[Lines]]:
    """What stands before the first tune, and each tune."""
    limit_count(count_lines(text), _MOST_LINES, "lines")
    blocks: list[Lines] = [[]]
    for number, line in enumerate(text.splitlines(), 1):
        # Web pages, word processors and joined files leave these.
        line = line.replace("\xa0", " ").strip("\ufeff").strip()
        if field := _SPACED_FIELD.match(line):
            line = f"{field[1]}:{line[field.end() :]}"
        if line.startswith("X:"):
            blocks.append([])
        blocks[-1].append((number, line))
    limit_count(len(blocks) - 1, _MOST_TUNES, "tunes")
    return (blocks[0], blocks[1:]) if len(blocks) > 1 else ([], blocks)


def title_of(tune: Lines) -> str:
    return next((plain_text(_uncommented(line[2:])) for _, line in tune if line.startswith("T:")), "")


def statements(header: Lines, tune: Lines, report: Report) -> Lines:
    """A tune's fields and lines of music, without comments. A directive comes as an I: field."""
    if not any(line.startswith("K:") or "[K:" in line for _, line in tune):
        raise Unreadable("is not an ABC tune: it has no K: line")
    if sum(len(line) or 1 for _, line in tune) > _LONGEST_TUNE:
        limit_bars(sum(line.count("|") for _, line in tune) / (1 + sum("V:" in line for _, line in tune)))
        raise Unreadable(f"has a tune longer than the limit of {_LONGEST_TUNE:,} characters")
    # Free text may stand before the first tune; only some fields there apply to it.
    found = [each for each in _outside_blocks(header, Report()) if re.match(r"[LMUIm]:", each[1])]
    for number, line in _outside_blocks(tune, report):
        if line.startswith("+:") and found and not found[-1][1]:
            found.pop()
        last = found[-1][1] if found else ""
        if FIELD.match(last) and line.startswith("+:"):
            found[-1] = found[-1][0], f"{last} {line[2:]}"
        elif last.endswith("\\") and last[:2] == line[:2] == "w:":
            found[-1] = found[-1][0], f"{last[:-1]} {line[2:]}"
        else:
            found.append((number, line if FIELD.match(line) else line.translate(_STRAIGHT)))
    return found


def _outside_blocks(lines: Lines, report: Report) -> Iterator[tuple[int, str]]:
    """Passes over all from %%begintext to %%endtext, and the like."""
    block = ""
    for number, line in lines:
        if edge := re.match(r"(?:%%|I:)\s*(begin|end)([a-z]+)", line, re.IGNORECASE):
            block = edge[2].lower() if edge[1].lower() == "begin" else ""
        elif block:
            report.leave_out(PROSE, block == "text" and bool(line.strip("% ")), f"line {number}")
        elif (text := _uncommented(re.sub(r"^%%(?=[A-Za-z])", "I:", line))) or not line:
            yield number, text


def _uncommented(line: str) -> str:
    return re.split(r"(?<!\\)%", line, maxsplit=1)[0].strip()


def is_prose(text: str, after_the_end: bool) -> bool:
    """Whether text with no barline is words. `after_the_end`, even "A bad face" is taken for them."""
    bare = re.sub(ENCLOSED, " ", text)
    runs = re.findall(r"[^\W\d_]+", bare)
    words = [run for run in runs if not _NOTE_LETTERS.fullmatch(run)]
    if words and 3 * len(words) >= len(runs) and (after_the_end or max(map(len, words)) > 2):
        return True
    if re.search(r"©|://|(?<![^\s(])\d{4}", bare):
        return True
    sentence = re.fullmatch(r"(?:[A-Z][a-z]*|[a-z]+)(?:[,.:]? +(?:[A-Z][a-z]*|[a-z]+))*[.!:]?", bare.strip())
    return after_the_end and sentence is not None and max(map(len, runs)) > 2


def with_accents(text: str) -> str:
    """ABC spells è as \\`e, \\u00e8 or &egrave;."""
    if "\\" not in text and "&" not in text:
        return text
    text = re.sub(r"\\u([0-9a-fA-F]{4})", lambda found: legal(chr(int(found[1], 16))), text)
    text = re.sub(r"\\(ss|ae|AE|oe|OE|aa|AA|/o|/O)", lambda found: _LETTERS[found[1]], text)
    text = re.sub(r"""\\([`'^~"cuvH])([A-Za-z])""", lambda found: found[2] + _ACCENTS[found[1]], text)
    return normalize("NFC", unescaped(text))


def plain_text(text: str) -> str:
    return tidy(re.sub(r"\\([%&\\])", r"\1", with_accents(text).replace("\\n", " ")))
