"""What the names of a file's parts say: which voices they are for, and which choir those make."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from chimp_studio.music import SATB, Choir
from chimp_studio.music.choir import VOICE_COUNTS

# From the highest down, each with the letter of its place in a choir and the words that name it.
_KINDS = {
    "descant": ("S", "descants?"),
    "soprano": ("S", r"s|sop\w*|trebles?|cantus|canto|dis[ck]ant\w*|superius"),
    "mezzo": ("A", "mezzos?|mez|mz"),
    "alto": ("A", "a|alto?s?|alti|altus|contralt[oi]s?"),
    "tenor": ("T", r"t|ten|t[eé]nor\w*"),
    "lead": ("T", "leads?"),
    "baritone": ("B", r"bar|bari|bar[iy]ton\w*"),
    "bass": ("B", "b|bass(es?|o|us|i)?|baß|bässe|bajos?|men"),
}
_NUMBERS = {"i": 1, "ii": 2, "iii": 3, "first": 1, "second": 2, "third": 3, "1": 1, "2": 2, "3": 3}
_FILLERS = re.compile(r"\b(and|und|et|y|voices?|part|choir|chorus)\b|(?<=\d)(st|nd|rd)\b")
_INSTRUMENTS = re.compile(
    r"piano|pno|klavier|org(an|el|ue)|key(board|s)|manual|pedal|accomp|continuo|harp|guit|gtr|lute|viol|cell|"
    r"string|flute|recorder|oboe|clarinet|bassoon|sax|horn|trumpet|trombone|tuba|brass|bell|synth|reduction|"
    r"(double|electric|acoustic|fretless|finger\w*) bass|contrabass|\b[rl]\.?h\b",
    re.IGNORECASE,
)
_TUNE = re.compile(r"\b(melod[yi]e?|tune|cantus firmus|c\.f\.)", re.IGNORECASE)


class VoiceLabel(NamedTuple):
    """One voice as a file names it. `number` is 0 where it has none."""

    kind: str
    number: int = 0

    @property
    def letter(self) -> str:
        return _KINDS[self.kind][0]

    @property
    def rank(self) -> tuple[int, int]:
        return list(_KINDS).index(self.kind), self.number


def labels_in(name: str) -> tuple[VoiceLabel, ...]:
    """The voices of a name such as "Soprano I/II" or "Tenor, Bass", but not of "Alto Saxophone"."""
    if re.fullmatch("S{0,2}A{0,2}T{0,2}B{0,2}", name := name.strip()[:100]):
        name = " ".join(name)
    name = re.sub(r"(mezzo|bass)[- ]?(?:sopran|baritone)\w*", r"\1", _TUNE.sub("", name).lower())
    words = re.findall(r"[^\W\d_]+|\d+", _FILLERS.sub(" ", name))
    # Numbers follow their voice, as in "Tenor 1", or else lead it, as in "1st and 2nd Tenors".
    leading = bool(words) and words[0] in _NUMBERS
    numbered: list[tuple[str, list[int]]] = []
    for word in reversed(words) if leading else words:
        if word in _NUMBERS and numbered:
            numbered[-1][1].append(_NUMBERS[word])
        elif kind := next((kind for kind, (_, names) in _KINDS.items() if re.fullmatch(names, word)), None):
            numbered.append((kind, []))
        else:
            return ()
    labels = (VoiceLabel(kind, number) for kind, numbers in numbered for number in numbers or [0])
    return tuple(sorted(labels, key=lambda label: label.rank))


def names_an_instrument(name: str) -> bool:
    return _INSTRUMENTS.search(name) is not None


def names_the_tune(name: str) -> bool:
    return _TUNE.search(name) is not None


def choir_of(labels: Iterable[VoiceLabel]) -> Choir | None:
    """The choir with one voice for each label, in the order of their ranks, if there is such a choir."""
    kinds = [label.kind for label in sorted(labels, key=lambda label: label.rank)]
    letters = [_KINDS[kind][0] for kind in kinds]
    if "mezzo" in kinds and letters.count("S") < 2 and "alto" in kinds:
        letters[kinds.index("mezzo")] = "S"
    # Two voices that are not neighbours, such as soprano and bass, are the outline of a fuller setting.
    if len(letters) not in VOICE_COUNTS or (
        len(letters) == 2 and "".join(letters) in ("ST", "SB", "AT", "AB")
    ):
        return None
    counts = Counter(letters)
    if max(counts.values()) <= 2:
        return Choir.parse("".join(letters))
    usual = {voice.title[0]: voice for voice in SATB}
    voices = []
    for at, letter in enumerate(letters):
        number = f" {letters[: at + 1].count(letter)}" * (counts[letter] > 1)
        voices.append((usual[letter].name + number, usual[letter].low, usual[letter].high))
    return Choir.of(voices)


def voice_for(label: VoiceLabel, choir: Choir) -> int | None:
    """The voice of any choir that a label means."""
    name = next(voice.name for voice in SATB if voice.title[0] == label.letter)
    for wanted in (label.kind, name):
        found = [at for at, voice in enumerate(choir) if voice.name.casefold().rstrip(" 123") == wanted]
        if found and label.number:
            return found[min(label.number, len(found)) - 1]
        if found:
            return found[-1 if label.kind in ("bass", "lead") else 0]
    return None
