"""What an import tells the musician: what was changed or left out, and where in the file."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from chimp_studio.formats.safe_text import legal, tidy

_QUALIFIER = re.compile(r"( (?:that|with|of|at|beyond|for) )")  # ends the noun that takes the plural
_PLACES_LISTED = 4
_LONGEST_QUOTE = 30
_UNHEARD_ROUNDING = 0.1  # ticks


class Report:
    """A place is "bar 3" or "line 7". A reader keeps `place` at what it is reading, as the default."""

    def __init__(self) -> None:
        self.place = ""
        self.left_out: Counter[str] = Counter()
        self._remarks: dict[str, None] = {}
        self._places: dict[str, dict[str, None]] = defaultdict(dict)

    def remark(self, sentence: str, place: str = "") -> None:
        """A whole sentence, said once however often it is true, with its places at the end."""
        self._remarks[sentence] = None
        self._places[sentence][place] = None

    def leave_out(self, noun: str, count: int = 1, place: str | None = None) -> None:
        """`noun` is in the singular."""
        if count:
            self.left_out[noun] += count
            self._places[noun][self.place if place is None else place] = None

    def ticks(self, exact: float) -> int:
        whole = round(exact)
        if abs(exact - whole) > _UNHEARD_ROUNDING:
            self.remark(
                "Rhythms finer than a 64th, and tuplets other than triplets, were rounded.", self.place
            )
        return whole

    def sentences(self) -> Iterator[str]:
        for sentence in self._remarks:
            yield legal(f"{sentence[:-1]}{self._where(sentence)}.")
        for noun, count in self.left_out.items():
            head, *rest = _QUALIFIER.split(noun, maxsplit=1)
            yield legal(f"Left out {count:,} {head}{'s' * (count > 1)}{''.join(rest)}{self._where(noun)}.")

    def _where(self, subject: str) -> str:
        places = [place.split(" ", 1) for place in self._places[subject] if " " in place]
        if not places:
            return ""
        numbers = sorted((number[:12] for _, number in places), key=lambda number: (len(number), number))
        if len(numbers) > _PLACES_LISTED:
            numbers[_PLACES_LISTED - 1 :] = [f"{len(numbers) - _PLACES_LISTED + 1:,} others"]
        listed = f"s {', '.join(numbers[:-1])} and" if len(numbers) > 1 else ""
        return f", in {places[0][0]}{listed} {numbers[-1]}"


def quoted(text: str) -> str:
    """The beginning of something in the file."""
    text = tidy(text[: 10 * _LONGEST_QUOTE])
    return f"“{text[:_LONGEST_QUOTE]}{'…' * (len(text) > _LONGEST_QUOTE)}”"
