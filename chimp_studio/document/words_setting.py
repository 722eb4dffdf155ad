"""Setting typed words: under the present tune, or in the frame of a new piece that is made to fit them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise, repeat

import numpy as np

from chimp_studio.compose import plan
from chimp_studio.document.project import Project
from chimp_studio.document.revising import with_score
from chimp_studio.document.words import MOST_VERSES, TuneShape, WordsResult, with_verse
from chimp_studio.errors import InputError
from chimp_studio.models.controls import Controls
from chimp_studio.music import Score
from chimp_studio.text.pasted import PastedVerses, read_pasted
from chimp_studio.text.singing.alignment import align
from chimp_studio.text.singing.lineation import tune_of
from chimp_studio.text.singing.scansion import ScannedWord, mean_stress_weights, scan, scan_stanza
from chimp_studio.text.singing.underlay import Verse, VerseFrame, frame, text_of
from chimp_studio.text.stanzas import Request
from chimp_studio.text.verse import LONGEST_LINE, MOST_LINES, STRONG, Line, Word


def lay_words(project: Project, text: str, first: int = 0, tick: int = 0) -> WordsResult:
    """Lay each stanza of a text under the tune, from the line at `tick`, as the verses from `first` on."""
    pasted = _read(text)
    for number, stanza in enumerate(pasted.stanzas, first):
        lines, laid = _laid(project.score, stanza, number, tick)
        end = max(laid[-1].tick, lines.ticks[lines.find(laid[-1].tick)[0]][-1])
        kept = (syllable for syllable in lines.verse() if not laid[0].tick <= syllable.tick <= end)
        project = with_verse(project, number, tuple(sorted((*kept, *laid))))
    return WordsResult(project.score.verses, project.words, tuple(pasted.notes))


def replace_words(project: Project, text: str) -> WordsResult:
    """Make a text the piece's whole words; an empty one leaves it with none."""
    found, _, notes = read_pasted(text)
    for number, stanza in enumerate(found):
        score = project.score
        if number >= len(score.verses) or "\n".join(stanza) != text_of(score.verses[number], score):
            project = with_verse(project, number, _with_old_lines(*_laid(score, stanza, number, 0)))
    hints = tuple(hint for hint in project.words.hints if hint.verse < len(found))
    return WordsResult(project.score.verses[: len(found)], replace(project.words, hints=hints), tuple(notes))


def frame_for_words(like: Project, text: str, shape: TuneShape) -> Project:
    """A piece without notes, whose lines and strong beats suit a text. Each stanza is a verse."""
    found, title, _ = _read(text)
    if len(found) > MOST_VERSES or max(map(len, found)) > MOST_LINES:
        raise InputError(
            f"A hymn has at most {MOST_VERSES} verses of {MOST_LINES} lines, with blank lines between verses."
        )
    verses = [scan_stanza(stanza) for stanza in found]
    stresses = []
    for number in range(max(map(len, found))):
        having = [verse for verse, stanza in enumerate(found) if number < len(stanza)]
        usual = Counter(_count(verses[verse][number]) for verse in having).most_common(1)[0][0]
        for verse in having:
            verses[verse][number] = scan(found[verse][number], usual)
        # The tune needs a note for every syllable of the fullest verse.
        most = max(_count(verses[verse][number]) for verse in having)
        if most > LONGEST_LINE:
            raise InputError(
                f"Line {number + 1} has {most} syllables; break it into lines of at most {LONGEST_LINE}."
            )
        fullest = [verses[verse][number] for verse in having if _count(verses[verse][number]) == most]
        stresses.append([(1 + lean) / 2 for lean in mean_stress_weights(fullest)])
    project, ticks = _blank(like, stresses, shape)
    laid = (
        sum(
            (align(project.score, [line], [places], ()) for line, places in zip(verse, ticks, strict=False)),
            (),
        )
        for verse in verses
    )
    project = with_score(project, verses=tuple(laid), title=title)
    return project if title else _titled(project)


def frame_for_hymn(
    like: Project,
    lines: Sequence[Line],
    count: int,
    shape: TuneShape,
    progress: Callable[..., object] = lambda *_: None,
) -> tuple[Project, tuple[str, ...]]:
    """A piece without notes, with `count` new verses in the metre of `lines`; and what had to give in them.

    The first verse keeps the lines' pins. `progress` hears a verse's number and its lines so far.
    """
    from chimp_studio.text.writing import write

    project, ticks = _blank(like, [[beat == STRONG for beat in line.beats] for line in lines], shape)
    rng, sung, notes = np.random.default_rng(shape.seed), list[list[tuple[Word, ...]]](), list[str]()
    for number in range(count):
        request = Request(lines, project.words, project.controls.max_copy.words, before=sung)
        stanza = write(request, rng, partial(progress, number))
        project = with_verse(project, number, VerseFrame(list(stanza.lines), ticks).verse())
        sung.append([line.words for line in stanza.lines])
        notes += stanza.notes
        lines = [Line(line.beats) for line in lines]
    return _titled(project), tuple(dict.fromkeys(notes))


def _read(text: str) -> PastedVerses:
    if (pasted := read_pasted(text)).stanzas:
        return pasted
    raise InputError("There are no words in that text.")


def _count(line: Sequence[ScannedWord]) -> int:
    return sum(len(word.parts) for word in line)


def _laid(score: Score, stanza: Sequence[str], number: int, tick: int) -> tuple[VerseFrame, Verse]:
    """A verse's present frame, and a stanza aligned in it from the line at `tick`."""
    lines = frame(score, number)
    places = lines.ticks[lines.find(tick)[0] :] if lines.ticks else []
    counts = chain(map(len, places), repeat(None))
    scanned = [scan(line, count) for line, count in zip(stanza, counts, strict=False)]
    return lines, align(score, scanned, places, [note.start for note in tune_of(score)])


def _with_old_lines(old: VerseFrame, laid: Verse) -> Verse:
    """A line that was not retyped keeps its pins as they were, so the model's lines stay free."""
    rows = [VerseFrame([line], [ticks]).verse() for line, ticks in zip(*old, strict=True)]
    same = {tuple(syllable[:3] for syllable in row): row for row in rows}
    ends = [at + 1 for at, syllable in enumerate(laid) if syllable.ends_line]
    new = (laid[start:end] for start, end in pairwise([0, *ends]))
    return tuple(syllable for row in new for syllable in same.get(tuple(part[:3] for part in row), row))


def _blank(
    like: Project, stresses: Sequence[Sequence[float]], shape: TuneShape
) -> tuple[Project, list[list[int]]]:
    """The choir, the style and the books are the musician's own, so they outlast a piece."""
    choir = shape.choir or like.score.choir
    same = choir == like.score.choir
    score, links, ticks = plan.for_stanza(
        stresses,
        shape.key,
        shape.meter,
        shape.form,
        choir,
        like.score.tune if same else 0,
        like.controls.style,
        shape.seed,
    )
    kept = {name: getattr(like.controls, name) for name in ("style", "style_weight", "max_copy")}
    controls = Controls(seed=shape.seed, links=links, repeats=not shape.form, **kept)
    return Project(score, controls, replace(like.words, hints=(), seed=shape.seed), like.mixer), ticks


def _titled(project: Project) -> Project:
    """A hymn is known by its first line."""
    first = text_of(project.score.verses[0], project.score).partition("\n")[0]
    return with_score(project, title=first.rstrip(",;:.—– "))
