"""Writes a verse around its pins: which lines must change, in what order, and with which themes."""

from collections.abc import Collection, Sequence
from functools import partial

import numpy as np

from chimp_studio.errors import InputError
from chimp_studio.text.controls import WordControls
from chimp_studio.text.lyrics.search import Search
from chimp_studio.text.lyrics.spare_rhymes import with_spare_rhyme
from chimp_studio.text.lyrics.themes import place_themes
from chimp_studio.text.lyrics.topic_bias import TopicBias
from chimp_studio.text.lyrics.writer import Writer, writer_for
from chimp_studio.text.model.library import Library
from chimp_studio.text.spelling import plain
from chimp_studio.text.stanzas import Stanza, no_room, plan_rewriting, with_pins_of
from chimp_studio.text.verse import Line, Word, scheme_letters

_LEAST_BLOCK = 4  # lines that are written together


def write_stanza(
    library: Library,
    lines: Sequence[Line],
    controls: WordControls,
    max_copy: int,
    rng: np.random.Generator,
    rewrite: Collection[int] | None = None,
    close: bool = False,
    elsewhere: Sequence[str] = (),
) -> Stanza:
    """Write all that is unpinned in the lines numbered `rewrite`, or in all of them.

    Another line changes only if it must, to rhyme with one of those. With `close`, words stay where they can.
    `elsewhere` is the plain words of other verses, whose subject is kept and whose wording is not.
    """
    writer = writer_for(library, controls, max_copy)
    free, groups, notes = plan_rewriting(lines, controls, rewrite, partial(_can_rhyme, writer, close))
    written, unplaced = place_themes(writer, lines, free, controls, rng)
    if unplaced and rewrite is None:
        raise InputError(no_room(unplaced[0]))
    notes += map(no_room, unplaced)
    for group in groups if writer.studio else ():
        for number in (n for n in group if n in free and not written[n].ends_pinned):
            given = [written[n].words[-1] for n in group if n not in free or written[n].ends_pinned]
            if given and not writer.can_end(written[number], writer.answers(given, 0)):
                written[number] = with_spare_rhyme(
                    written[number], given, {*map(plain, controls.banned)}, rng
                )
    turn = max(1, len(scheme_letters(controls.rhyme)))
    size = turn * -(-_LEAST_BLOCK // turn)
    for start in sorted({n - n % size for n in free}):
        block = range(start, min(start + size, len(lines)))
        settled = [
            [word.plain for word in (line.pins if n in free else line.words)]
            for n, line in enumerate(written)
        ]
        dropped = (word.plain for n in block if n in free and not close for word in written[n].words)
        used = [
            *dropped,
            *elsewhere,
            *(word for n, words in enumerate(settled) if n not in block for word in words),
        ]
        bias = TopicBias(library, [word for n in block for word in settled[n]], used, rng)
        search = Search(writer, written, block, free, close, bias, rng)
        written[block.start : block.stop] = search.run([group for group in groups if group[0] in block])
        notes += search.notes
        free -= set(block)
    return Stanza(tuple(map(with_pins_of, written, lines)), tuple(notes))


def _can_rhyme(writer: Writer, close: bool, line: Line, words: list[Word]) -> bool:
    process = next(writer.processes(line, close), None)
    return not process or bool(process.last_words @ writer.answers(words, 0))
