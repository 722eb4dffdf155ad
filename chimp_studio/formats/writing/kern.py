"""A score as Humdrum's **kern, with a **text spine for each verse and an **fb spine for any figures."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from math import gcd
from typing import NamedTuple

from chimp_studio.formats.bass_figures import to_kern
from chimp_studio.formats.safe_text import tidy
from chimp_studio.formats.writing.rhythm import Written, write_bar
from chimp_studio.music import QUARTER, Key, Score, Syllable, position
from chimp_studio.music.performance import written_out
from chimp_studio.music.pitch import spelling_name

_KERN = "**kern"
_CLEFS = {"treble": "*clefG2", "tenor": "*clefGv2", "bass": "*clefF4"}
_SIGNS = str.maketrans("♯♭", "#-")
# A word may not look like a bar line, a comment, an instruction or no token at all.
_ENTITIES = str.maketrans({sign: f"&#{ord(sign)};" for sign in "&=!*."})


class _Column(NamedTuple):
    kind: str
    tokens: dict[int, str]
    heading: tuple[str, str] = ("*", "*")


def encode(score: Score) -> bytes:
    """Repeats are written out."""
    score = written_out(score)
    spines = list(_spines(score))
    rows = [
        f"!!!{code}: {tidy(text)}" for code, text in (("COM", score.composer), ("OTL", score.title)) if text
    ]
    rows += map("\t".join, zip(*((spine.kind, *spine.heading) for spine in spines), strict=True))
    settings, bars = _settings(score), {bar.start: position(score.bars, bar.start)[0] for bar in score.bars}
    onsets = sorted({tick for spine in spines if spine.kind == _KERN for tick in spine.tokens})
    between = sorted({tick for spine in spines for tick in spine.tokens} - set(onsets), reverse=True)
    for onset, after in pairwise([*onsets, score.length]):
        if onset and onset in bars:
            rows.append("\t".join([f"={bars[onset]}"] * len(spines)))
        while settings and settings[-1][0] <= onset:
            setting = settings.pop()[1]
            rows.append("\t".join(setting if spine.kind == _KERN else "*" for spine in spines))
        # Rows on which no note begins divide the time evenly.
        step = after - onset
        while between and between[-1] < after:
            step = gcd(step, between.pop() - onset)
        rows += (
            "\t".join(spine.tokens.get(tick, ".") for spine in spines) for tick in range(onset, after, step)
        )
    rows += ("\t".join([last] * len(spines)) for last in ("==", "*-"))
    return "\n".join([*rows, ""]).encode()


def _spines(score: Score) -> Iterator[_Column]:
    """From the lowest voice up. A voice with no notes is left out."""
    for voice in reversed([at for at in score.choir.indices if score.voices[at]] or [score.tune]):
        verses = score.verses if voice == score.tune else ()
        tokens = {
            each.start: _token(score, each)
            for bar in score.bars
            for each in write_bar(
                score.voices[voice], bar, score.syllable_ticks(bar.start, bar.end) * bool(verses)
            )
        }
        yield _Column(
            _KERN, tokens, (f'*I"{tidy(score.choir[voice].title)}', _CLEFS[score.choir[voice].clef])
        )
        if score.figures and voice == len(score.choir) - 1:
            yield _Column("**fb", {tick: to_kern(text) for tick, text in score.figures})
        yield from (_Column("**text", dict(_words(verse))) for verse in verses)


def _words(verse: tuple[Syllable, ...]) -> Iterator[tuple[int, str]]:
    for before, syllable in pairwise((Syllable(0, ""), *verse)):
        if text := tidy(syllable.text):
            text = text[0].translate(_ENTITIES) + text[1:].replace("&", "&#38;")
            yield syllable.tick, "-" * before.joined + text + "-" * syllable.joined


def _settings(score: Score) -> list[tuple[int, str]]:
    """The last first."""
    settings = [(tick, token) for tick, key in score.keys for token in _key(key)]
    meters = pairwise((None, *score.bars))
    settings += [
        (bar.start, f"*M{bar.meter}") for last, bar in meters if bar and (not last or last.meter != bar.meter)
    ]
    settings += [(tick, f"*MM{pace:g}") for tick, pace in score.tempos]
    return sorted(settings, key=lambda setting: setting[0])[::-1]


def _key(key: Key) -> tuple[str, str]:
    altered = range(6, 6 + key.fifths) if key.fifths > 0 else range(-2, key.fifths - 2, -1)
    tonic = spelling_name(key.tonic_spelling).translate(_SIGNS)
    mode = "" if key.mode in ("major", "minor") else key.mode[:3]
    signature = "".join(map(spelling_name, altered)).lower().translate(_SIGNS)
    return f"*k[{signature}]", f"*{tonic.lower() if key.minor else tonic}:{mode}"


def _token(score: Score, each: Written) -> str:
    # The lengths of a value with no dot, one and two are 1, 3/2 and 7/4 of it.
    share = Fraction(4 * QUARTER, each.duration) * (2 - Fraction(1, 2**each.dots))
    length = {Fraction(1, 2): "0"}.get(share, str(share).replace("/", "%")) + "." * each.dots
    if not each.note:
        return f"{length}r"
    note, spelled = each.note, score.spell(each.note)
    letters = spelled.letter.lower() * (spelled.octave - 3) or spelled.letter * (4 - spelled.octave)
    tied_in, tied_on = note.start < each.start, each.end < note.end
    held = any(p.fermata and p.end <= each.end for p in score.phrases_within(each.end - 1, each.end))
    text = length + letters + "#" * spelled.alter + "-" * -spelled.alter + ";" * held
    return "[" * (tied_on and not tied_in) + text + ("_" if tied_on else "]") * tied_in
