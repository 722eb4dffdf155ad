"""Finds the verses in pasted text, among its titles, labels, chords and small print."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from typing import NamedTuple

from chimp_studio.errors import InputError
from chimp_studio.text.chord_sheet import is_chord_row, without_chords, without_marks
from chimp_studio.text.song_labels import CREDIT, SECTION_LABEL, VERSE_LABEL
from chimp_studio.text.spelling import plain, straighten

MOST_LETTERS = 30_000
_MOST_ASIDES = 12  # blocks of headings before the verses, or of small print after them
_NEAR = 200  # rows, within which the next verse’s number is looked for
_CURT = 0.7  # a title is shorter than this share of any line below it
_QUOTED = 3  # of the lines that were left out, in the sentence that tells of them

_BARE_NUMBER = re.compile(r"(\d\d?)(?: +|(?=[A-Z](?:[a-z]|\s)))(?=\W*[^\W\d])")
# After one of these a number cannot be counting things.
_UNCOUNTABLE = re.compile(
    "the|an?|and|but|for|oh?|i|we|he|she|thou|you|they|my|our|thy|his|when|while|where|thr?ough|in|on|to|let"
    "|come|now|then|so|yet|all|from|with|praise|'tis|'twas"
)
_DIRECTIVE = re.compile(r"\{\s*(\w+)\s*(?::\s*(.*?))?\s*\}")  # ChordPro's
_EMPHASIS = re.compile(r"^(?:#+ |> ?)|\*+|^_+|_+$")
_NO_QUOTES = str.maketrans("", "", '"“”')
_HYMN_NUMBER = re.compile(r"^(?i:title: *|(?:hymn |no\. ?|#)?\d{1,3}[.:]? +(?:[-–—] )?)")


class PastedVerses(NamedTuple):
    """`notes` has a sentence about what was left out, if anything was."""

    stanzas: list[list[str]]
    title: str = ""
    notes: tuple[str, ...] = ()


@dataclass
class _Row:
    """`gap` counts the blank rows before it. A row that bears a label may have no words."""

    words: str
    gap: int
    label: str = ""
    opens_verse: bool = False
    credit: bool = False


@dataclass
class _Block:
    """The rows between two breaks."""

    label: str
    rows: list[_Row] = field(default_factory=list)

    @property
    def lines(self) -> list[str]:
        return [row.words for row in self.rows if not row.credit]

    @property
    def above(self) -> list[_Row]:
        """The rows before its first credit."""
        return list(takewhile(lambda row: not row.credit, self.rows))


def read_pasted(text: str) -> PastedVerses:
    """The stanzas of a text, as lines. A refrain stays where it is typed."""
    check_length(text)
    rows, had_chords = _rows(text)
    _take_bare_numbers(rows)
    blocks = _blocks(rows)
    headings = _mark_headings(blocks)
    _mark_small_print(blocks)
    left_out = [row.words for row in rows if row.credit]
    titles = headings or [words for words in left_out if words.lower().startswith("title:")]
    return PastedVerses(
        [block.lines for block in blocks if block.lines],
        _HYMN_NUMBER.sub("", titles[0]).translate(_NO_QUOTES) if titles else "",
        ("The chords were left out of the words.",) * had_chords + tuple(_told(left_out)),
    )


def check_length(text: str) -> None:
    if len(text) > MOST_LETTERS:
        raise InputError(f"That text is too long to sing; it can have at most {MOST_LETTERS:,} letters.")


def _rows(text: str) -> tuple[list[_Row], bool]:
    """The rows that hold words or a label, and whether there were chords."""
    rows, had_chords, gap, widest = list[_Row](), False, 0, 0
    for typed in straighten(text).splitlines():
        typed = " ".join(typed.split())
        gap = 0 if typed else gap + 1
        widest = max(widest, gap)
        row = _labelled(_without_directive(typed), widest)
        words = "" if is_chord_row(row.words) else without_chords(row.words)
        had_chords |= words != row.words
        row.credit = bool(CREDIT.search(row.words))
        row.words = row.words if row.credit else without_marks(words)
        if not row.label and not row.credit:
            row = _labelled(row.words, widest)  # a label may have stood behind a chord or a command
        if not plain(row.words):
            row.words = ""
        if row.words or row.label:
            rows.append(row)
            widest = 0
        elif re.fullmatch(r"[-=_~*•. ]{3,}", typed):  # a rule parts verses as a blank row does
            widest = max(widest, 1)
    return rows, had_chords


def _without_directive(row: str) -> str:
    directive = _DIRECTIVE.fullmatch(row)
    if not directive:
        return _EMPHASIS.sub("", row).strip()
    if directive[1] in ("t", "title") and directive[2]:
        return f"Title: {directive[2]}"
    return "[Verse]" if directive[1] in ("sov", "start_of_verse") else ""


def _labelled(text: str, gap: int) -> _Row:
    if not CREDIT.fullmatch(text) and (label := VERSE_LABEL.match(text)):  # 8.6.8.6 is no verse 8
        return _Row(text[label.end() :].strip(), gap, label[0], opens_verse=True)
    # [C] and [B1] are labels too, but a chord is far likelier, and is left out just the same.
    if without_chords(text).strip() and (label := SECTION_LABEL.match(text)):
        return _Row(text[label.end() :].strip(), gap, label[0])
    return _Row(text, gap)


def _number(label: str) -> int | None:
    return int(digits[0]) if (digits := re.search(r"\d+", label)) else None


def _take_bare_numbers(rows: Sequence[_Row]) -> None:
    """The number in “2 The evening falls” is a label, and that in “2 or 3 are gathered” is sung."""
    starts = [at for at, row in enumerate(rows) if not row.credit and (row.gap or row.opens_verse or not at)]
    places = {at: place for place, at in enumerate(starts, 1)}
    # Where no line has a capital, a small letter after the number says nothing.
    all_small = not any(row.words[:1].isupper() for row in rows if not row.credit)
    numbers = {at: _number(row.label) for at, row in enumerate(rows) if row.opens_verse}
    rests = {}
    for at, row in enumerate(rows):
        if not row.label and (match := _BARE_NUMBER.match(row.words)):
            rest = row.words[match.end() :]
            small = rest.lstrip("'\"“(")[:1].islower()
            if not re.search(r"\d", rest) and (not small or (all_small and at in places and len(starts) > 1)):
                numbers[at], rests[at] = int(match[1]), rest
    uses = Counter(numbers.values())
    # Once a blank row has parted two numbered verses, one is expected before each of the others.
    parted_from = next((at for at in sorted(numbers)[1:] if rows[at].gap), len(rows))
    for at, rest in rests.items():
        number = numbers[at] or 0
        in_series = any(
            numbers.get(at + way * far) == number + way for far in range(1, _NEAR) for way in (-1, 1)
        )
        uncountable = bool(_UNCOUNTABLE.fullmatch(plain(rest.split()[0])))
        if at in places:
            is_label = in_series or uncountable or places[at] == number
        else:
            may_open = bool(rows[at - 1].words) and at < parted_from and uses[number] == 1
            is_label = (in_series and may_open) or (uncountable and number == 1)
        if is_label:
            rows[at].label, rows[at].words, rows[at].opens_verse = str(number), rest, True


def _blocks(rows: Sequence[_Row]) -> list[_Block]:
    """Text from a web page may have a blank row after every line; then more, or a label, parts the verses."""
    gaps = {row.gap for before, row in pairwise(rows) if _both_sung(before, row)}
    spacing = min(gaps, default=0)
    labelled = any(row.opens_verse for row in rows)
    if len(gaps) == 1 and not labelled:
        spacing = 0
    blocks: list[_Block] = []
    for row in rows:
        under_label = bool(blocks and blocks[-1].label and not blocks[-1].rows and not row.label)
        parted = row.gap > spacing or (row.gap and row.label)
        if not blocks or row.opens_verse or (parted and not under_label):
            blocks.append(_Block(row.label))
        if row.words:
            blocks[-1].rows.append(row)
    return [block for block in blocks if block.rows]


def _both_sung(before: _Row, row: _Row) -> bool:
    return bool(before.words and row.words) and not (before.credit or row.credit or row.label)


def _is_name(line: str) -> bool:
    """Set as a title or a person's name is: with capitals for all but the small words, and no comma after."""
    words = re.findall(r"[^\W\d_][\w']*", re.sub(r"^\W*by\b", "", line))
    small = [word for word in words if word[0].islower()]
    slight = all(len(word) <= 3 or word in ("with", "from", "unto", "upon") for word in small)
    return bool(words) and slight and 2 * len(small) <= len(words) and not line.endswith((",", ";", ":"))


def _capitals_tell(blocks: Sequence[_Block]) -> bool:
    """Not so where the verses themselves are typed in capitals."""
    longest = max((block.lines for block in blocks), key=len, default=[])
    return 2 * sum(map(_is_name, longest)) < len(longest)


def _mark_headings(blocks: Sequence[_Block]) -> list[str]:
    """Leave out the title and the names that stand before the first verse, and return them."""
    headings, capitals_tell = list[str](), _capitals_tell(blocks)
    for at, block in enumerate(blocks[:_MOST_ASIDES]):
        rows, later = [row for row in block.rows if not row.credit], [b for b in blocks[at + 1 :] if b.lines]
        count = _heading_length(block, later, capitals_tell) if rows else 0
        for row in rows[:count]:
            row.credit = True
            headings.append(row.words)
        if count < len(rows):
            break
    return headings


def _heading_length(block: _Block, later: Sequence[_Block], capitals_tell: bool) -> int:
    """How many of a block's lines, from the top, are not sung."""
    lines, longest = block.lines, max((len(each.above) for each in later), default=0)
    first = next((each.label for each in later if each.label), "")
    if block.label:
        # A hymn's number looks like a verse's, but what follows does not count on from it.
        number = _number(block.label) if block.label[0].isdigit() else None
        if not (number and len(lines) == 1 < longest and (_number(first) or 2) <= number):
            return 0
    named = [capitals_tell and _is_name(line) for line in lines]
    credited = len(lines) < len(block.rows)
    if len(lines) < longest and (
        len(lines) == 1 or all(named[1:]) or (credited and len(lines) == 2 < longest - 1)
    ):
        return len(lines)
    # A title with no blank row below it makes the first verse longer than the others, or its lines odd.
    usual = {len(each.above) for each in later if len(each.above) > 1}
    for count in (2, 1):
        if usual:
            curt = (
                count == 1
                and lines[0][-1].isalpha()
                and all(len(lines[0]) < _CURT * len(x) for x in lines[1:])
            )
            # A hymn often goes by its opening words.
            opening = count == 1 < len(lines) and lines[1].casefold().startswith(lines[0].casefold() + " ")
            titled = curt or opening or all(named[:count])
            if len(lines) not in usual and len(lines) - count in usual and titled:
                return count
        # With no other verse to go by, a first line such as “Holy, Holy, Holy!” is no heading.
        elif len(lines) - count in (4, 6, 8) and named == [True] * count + [False] * (len(lines) - count):
            return count * (not any(line.endswith(("!", ".")) for line in lines[:count]))
    above = len(block.above)
    return above if 0 < above <= 2 < len(lines) - above + 1 and all(named[:above]) else 0


def _mark_small_print(blocks: Sequence[_Block]) -> None:
    """After the last verse a credit takes the rest of the text with it, and a name is no verse."""
    capitals_tell, usual = _capitals_tell(blocks), next((len(b.lines) for b in blocks if b.lines), 0)
    for at in reversed(range(len(blocks))[-_MOST_ASIDES:]):
        block, last_verse = blocks[at], not any(each.lines for each in blocks[:at])
        above, credit = block.above, len(block.above)
        named = len(above) < min(usual, 3) and all(
            capitals_tell and _is_name(row.words) and not row.words.endswith("!") for row in above
        )
        prose = len(above) == 1 < usual and any(row.credit for each in blocks[at:] for row in each.rows)
        if not (block.label or last_verse) and (named or prose):
            unsung = block.rows
        elif len(above) >= max(usual, 2) or (above and block.label and credit < len(block.rows)):
            unsung = block.rows[credit:] + [
                row for row in above[-1:] if re.match(r"[-–—~]+ ?[A-Z]", row.words)
            ]
        else:
            unsung = [row for row in block.rows[credit:][-1:] if capitals_tell and _is_name(row.words)]
        for row in unsung:
            row.credit = True
        if block.lines:
            break


def _told(left_out: Sequence[str]) -> Iterator[str]:
    if left_out:
        quoted = ", ".join(f"“{line[:40]}{'…' * (len(line) > 40)}”" for line in left_out[:_QUOTED])
        more = f" and {len(left_out) - _QUOTED} more" * (len(left_out) > _QUOTED)
        yield f"Left out as a title or small print: {quoted}{more}."
