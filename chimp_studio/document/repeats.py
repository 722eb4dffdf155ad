"""Edits to repeat signs, endings, jumps and double bars, and writing them out."""

from dataclasses import replace
from operator import attrgetter

from chimp_studio.document.limits import lasting_bans
from chimp_studio.document.pins import Edit
from chimp_studio.document.project import Project, Take
from chimp_studio.errors import InputError
from chimp_studio.models.controls import Link
from chimp_studio.music import FOREVER, MAX_BARS, Region, Score, bar_index
from chimp_studio.music.meter import split_bars
from chimp_studio.music.performance import unfolded_line, unfolding_of, written_out
from chimp_studio.music.repeats import (
    AL_CODA,
    AL_FINE,
    CODA,
    DAL_SEGNO,
    DOUBLE_BAR,
    FINE,
    JUMPS,
    MOST_PASSES,
    SEGNO,
    TARGETS,
    TO_CODA,
    WITH_REPEATS,
    Measure,
    measures_of,
    signs_of,
)
from chimp_studio.music.unfolding import PerformedSpan

_OF_A_JUMP = JUMPS | {AL_FINE, AL_CODA, WITH_REPEATS}
# What each sign needs somewhere else in the piece.
_NEEDS = {
    DAL_SEGNO: ((SEGNO, "a segno"),),
    AL_FINE: ((FINE, "a Fine"),),
    AL_CODA: ((TO_CODA, "a To Coda"), (CODA, "a coda sign")),
}


def repeat_bars(project: Project, region: Region, times: int = 2) -> Edit:
    """Put repeat signs round a region, or take away the same ones."""
    if not 2 <= times <= MOST_PASSES:
        raise InputError(f"Bars can be sung from 2 to {MOST_PASSES} times.")
    score, measures, bars = _opened_at(project.score, region)
    first, last = measures[bars[0]], measures[bars[-1]]
    present = last.plays == times and (first.opens_repeat or not first.start)
    for index in bars:
        measures[index].opens_repeat, measures[index].plays = False, 1
    if not present:
        first.opens_repeat, last.plays = first.start > 0, times
    return _signed("Remove repeat" if present else "Add repeat", project, score, measures)


def set_ending(project: Project, region: Region, passes: frozenset[int]) -> Edit:
    """An ending that is taken the first time closes with a repeat sign. The same ending again removes it."""
    if not passes or not passes <= set(range(1, MOST_PASSES + 1)):
        raise InputError(f"An ending is for passes from 1 to {MOST_PASSES}, such as “1” or “1-3”.")
    score, measures, bars = _opened_at(project.score, region)
    present = all(measures[index].endings == passes for index in bars)
    for index in bars:
        measures[index].endings = frozenset() if present else passes
    if 1 in passes and not present:
        measures[bars[-1]].plays = max(passes) + (max(passes) < MOST_PASSES)
    return _signed("Remove ending" if present else "Add ending", project, score, measures)


def toggle_signs(project: Project, region: Region, signs: frozenset[str]) -> Edit:
    """A segno or coda goes at the region's start, and any other sign at its end."""
    opening = bool(signs & TARGETS)
    edge = region._replace(end=region.start + 1) if opening else region._replace(start=region.end - 1)
    score, measures, bars = _opened_at(project.score, edge)
    measure = measures[bars[0 if opening else -1]]
    others = measure.signs - _OF_A_JUMP if signs & JUMPS else measure.signs - signs
    present = measure.signs == others | signs
    measure.signs = others if present else others | signs
    edit = _signed("Remove sign" if present else "Add sign", project, score, measures)
    return edit._replace(notice=lacking(edit.project.score) * bool(signs & JUMPS))


def lacking(score: Score) -> str:
    """A sentence, if a jump has nowhere to go."""
    known = {sign.kind for sign in score.signs}
    names = [name for sign in sorted(known) for kind, name in _NEEDS.get(sign, ()) if kind not in known]
    return f"The jump still needs {' and '.join(names)}." * bool(names)


def without_signs(score: Score, region: Region) -> Score:
    measures = measures_of(score.bars, score.signs)
    for index in range(bar_index(score.bars, region.start), bar_index(score.bars, region.end - 1) + 1):
        measures[index] = Measure(*score.bars[index][:3])
    return replace(score, signs=signs_of(measures))


def _opened_at(score: Score, region: Region) -> tuple[Score, list[Measure], range]:
    """A region's bars. It takes whole ones, but one is divided where the region meets a phrase's upbeat."""
    upbeat = score.bars[0].skipped
    ends = {phrase.end for phrase in score.phrases}
    cuts = [
        tick for tick in region[:2] if upbeat and (tick in ends or score.bar_at(tick).offset(tick) == upbeat)
    ]
    if len(bars := split_bars(score.bars, cuts)) > len(score.bars):
        score = replace(score, bars=bars)
    indices = range(bar_index(score.bars, region.start), bar_index(score.bars, region.end - 1) + 1)
    return score, measures_of(score.bars, score.signs), indices


def _signed(name: str, project: Project, score: Score, measures: list[Measure]) -> Edit:
    score = replace(score, signs=signs_of(measures))
    unfolding = unfolding_of(score)
    if max(len(score.bars), len(unfolding.order) if unfolding else 0) > MAX_BARS:
        raise InputError(f"A piece can have at most {MAX_BARS:,} bars, with its repeats.")
    return Edit(name, replace(project, score=score))


def write_out(project: Project) -> Edit:
    """Every pass gets bars of its own. Bans, sliders and takes go to each; a link stays with the first."""
    name, unfolding = "Write out repeats", unfolding_of(project.score)
    if not unfolding:
        return Edit(name, project)
    if len(unfolding.order) > MAX_BARS:
        raise InputError(f"A piece can have at most {MAX_BARS:,} bars.")
    passages, controls = tuple(unfolding.passages), project.controls
    links = [moved for link in controls.links if (moved := _link(link, passages))]
    controls = replace(
        controls,
        bans=_spans(lasting_bans(project), passages),
        passages=_spans(controls.passages, passages),
        links=tuple(links),
    )
    takes = (
        Take(take.name, region, tuple(unfolded_line(line, passages) for line in take.voices))
        for take in project.takes
        for region in _spans((take.region,), passages)[:1]
    )
    hints = (
        h._replace(tick=at)
        for at, h, turn in unfolding.spread(project.words.hints, attrgetter("tick"))
        if not turn
    )
    lost = len(links) < len(project.controls.links)
    project = replace(
        project, controls=controls, takes=tuple(takes), words=replace(project.words, hints=tuple(hints))
    )
    notice = "A link that ran across a repeat sign was removed." * lost
    return Edit(name, replace(project, score=written_out(project.score)), notice=notice)


def has_repeats(score: Score) -> bool:
    return any(sign.kind != DOUBLE_BAR for sign in score.signs)


def _spans(spans: tuple, passages: tuple[PerformedSpan, ...]) -> tuple:
    found = []
    for span in spans:
        parts: list = [span] if span[:2] == (0, FOREVER) else []
        for start, end, shift in () if parts else passages:
            first, last = max(span.start, start) + shift, min(span.end, end) + shift
            if first < last:
                first = parts.pop().start if parts and parts[-1].end == first else first
                parts.append(span._replace(start=first, end=last))
        found += parts
    return tuple(found)


def _link(link: Link, passages: tuple[PerformedSpan, ...]) -> Link | None:
    source, copy = (
        next((tick + shift for start, end, shift in passages if start <= tick <= end - link.duration), None)
        for tick in (link.source, link.copy)
    )
    return None if source is None or copy is None else link._replace(source=source, copy=copy)
