"""Marks faults of voice leading: in the musician's notes, and where a rule gave way to a pin."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from chimp_studio.harmony import rules
from chimp_studio.harmony.analysis.closes import cadence_of, closing_chords, phrase_ends
from chimp_studio.harmony.analysis.harmonies import Harmony, harmonies, harmonies_between, harmony_at
from chimp_studio.harmony.breaches import Breach, parallels
from chimp_studio.harmony.chords import sounding_at
from chimp_studio.harmony.figured import unmet_figures
from chimp_studio.harmony.findings import Fault
from chimp_studio.harmony.marking import heard_breaches
from chimp_studio.harmony.marks import DEFAULT_RULES, MARK_KINDS, RuleChoice, parse_rules
from chimp_studio.harmony.slices import excerpt
from chimp_studio.music import Score, Spelled, within
from chimp_studio.music.choir import DESCANT, KEYBOARD

STRETCH = 8  # bars that are marked together, and kept until one of them or of their neighbours changes
# Rules that are marked as one kind with another.
_KINDS = {
    rules.diminished_fifth: "leap",
    rules.bass_seventh: "leap",
    rules.chromatic_clash: "false-relation",
    rules.leapt_discord: "clash",
}
_SIZES = ("octave", "second", "third", "fourth", "fifth", "sixth", "seventh")
_OF_LAYOUT = ("crossing", "spacing", "overlap", "doubling")
_OF_ONE_NOTE = ("leap", "augmented", "crossing", "spacing", "clash")


def find_faults(
    score: Score,
    rule_set: str = DEFAULT_RULES,
    found: Sequence[Harmony] | None = None,
    stretch: int = STRETCH,
) -> list[Fault]:
    """In order of time. The model's own notes follow its style, so of them only parallels are marked."""
    choice, found = parse_rules(rule_set), harmonies(score) if found is None else found
    firsts = range(0, len(score.bars), stretch)
    return [
        fault for first in firsts for fault in faults_in_bars(score, found, choice, first, first + stretch)
    ]


def faults_in_bars(
    score: Score, found: Sequence[Harmony], choice: RuleChoice, first: int, after: int
) -> list[Fault]:
    part, bars = excerpt(score, first - 1, after + 1), score.bars[first:after]
    chords = harmonies_between(found, part.bars[0].start, part.length)
    return _marked(part, chords, range(bars[0].start, bars[-1].end), choice, part.length == score.length)


@lru_cache(maxsize=512)
def _marked(
    score: Score, found: tuple[Harmony, ...], inside: range, choice: RuleChoice, ends: bool
) -> list[Fault]:
    pinned = any(note.pinned for line in score.voices for note in line)
    suspect = pinned or any(parallels(score, inside.start, inside.stop))
    broken = heard_breaches(score, found) if suspect else ()
    faults = [
        _described(score, found, breach)
        for breach in broken
        if not (breach.licensed and choice.licences)
        and not _by_design(score, breach)
        and (breach.rule is rules.parallels or _is_pinned(score, breach))
    ]
    faults += (*_weak_cadences(score, found, choice, ends), *unmet_figures(score), *out_of_range(score))
    # An augmented fourth is one fault, although two rules forbid it.
    distinct = {}
    for fault in reversed(faults):
        if fault.tick in inside and fault.kind in choice.kinds:
            mark = MARK_KINDS[fault.kind]
            distinct[fault.tick, mark.rule, fault.voices] = fault._replace(
                rule=mark.rule, severity=mark.severity
            )
    return [distinct[place] for place in sorted(distinct)]


def _by_design(score: Score, breach: Breach) -> bool:
    """A descant ranges above and below the tune, and a keyboard's two hands may lie far apart."""
    roles = [voice.role for voice in score.choir]
    if breach.rule.name in _OF_LAYOUT and any(roles[voice] == DESCANT for voice in breach.voices):
        return True
    left_hand = roles.index(KEYBOARD) + 2 if KEYBOARD in roles else None
    return breach.rule is rules.spacing and breach.voices[-1] == left_hand


def _is_pinned(score: Score, breach: Breach) -> bool:
    """A lone pinned tune is no cause of what the other voices do, nor are its own tendencies a fault."""
    start = breach.tick if breach.since is None else breach.tick - 1
    pins = [
        note.pinned for voice in breach.voices for note in within(score.voices[voice], start, breach.tick + 1)
    ]
    if _KINDS.get(breach.rule, breach.rule.name) in _OF_ONE_NOTE and breach.rule is not rules.leapt_discord:
        return any(pins)
    notes = sounding_at(score, breach.tick)
    return all(pins) and (len(notes) > 1 or breach.rule in rules.LEAPS) and all(note.pinned for note in notes)


def _described(score: Score, found: Sequence[Harmony], breach: Breach) -> Fault:
    rule, tick, voices, since, _ = breach
    ticks = (tick,) if since is None else (since, tick)
    places = [(voice, at) for voice in voices for at in ticks]
    if rule is rules.false_relation:
        places = list(zip(voices, ticks, strict=True))
    sung = [score.spell(note) for voice, at in places for note in within(score.voices[voice], at, at + 1)]
    gap = sung[len(ticks) - 1].pitch - sung[-1].pitch
    sentence = rule.sentence.format(
        *(score.choir[voice].name for voice in voices),
        interval="fifths" if gap % 12 else "octaves" if gap or rule is rules.contrary else "unisons",
        leap=_interval(sung[0], sung[-1]),
        chords="–".join(each.label.numeral() for at in ticks if (each := harmony_at(found, at))),
    )
    kind = _KINDS.get(rule, rule.name)
    return Fault(rule.name, tick, tuple(sorted(voices)), sentence, kind=kind, notes=tuple(places))


def _interval(first: Spelled, second: Spelled) -> str:
    """Such as "an augmented second"."""
    low, high = sorted((first, second))
    fifths = high.spelling - low.spelling
    quality = "an augmented " if fifths > 5 else "a diminished " if fifths < -5 else "a "
    return "more than an octave" if high.pitch - low.pitch > 12 else quality + _SIZES[fifths * 4 % 7]


def out_of_range(score: Score) -> Iterator[Fault]:
    for index, voice in enumerate(score.choir):
        for note in score.sounding(index):
            if not voice.low <= note.pitch <= voice.high:
                side = "below" if note.pitch < voice.low else "above"
                sentence = f"{score.spell(note)} is {side} the {voice.name}’s range."
                yield Fault(
                    "range", note.start, (index,), sentence, kind="range", notes=((index, note.start),)
                )


def _weak_cadences(score: Score, found: Sequence[Harmony], choice: RuleChoice, ends: bool) -> Iterator[Fault]:
    """`ends` says that the whole piece ends where this part of it does."""
    phrases = phrase_ends(score, found) if ends else score.phrases
    final = phrases[-1] if ends and phrases else None
    for phrase in phrases:
        (before, last), notes = closing_chords(found, phrase), sounding_at(score, phrase.tick)
        asked = phrase.cadence or score.chord_pin_at(phrase.tick)
        if (
            not (before and last)
            or asked
            or len(notes) < len(score.choir)
            or not all(note.pinned for note in notes)
        ):
            continue
        name, label = cadence_of(score, found, phrase).partition(" ")[0], last.label
        if label.inversion == 2 or (
            label.quality not in ("", "m") and (phrase is final or not choice.licences)
        ):
            sentence = "The phrase ends on a discord."
        elif label.inversion and (phrase is final or not choice.licences):
            sentence = "The phrase ends on an inverted chord, which is too weak for a cadence."
        elif not name and (phrase is final or not choice.licences):
            sentence = f"{before.label.in_key(label.key).numeral(label)}–{label.numeral()} is no cadence."
        elif (
            phrase is final
            and label.degree
            and not choice.licences
            and score.key_at(phrase.tick).mode != "phrygian"
        ):
            sentence = "The piece should end on its tonic, with a perfect or plagal cadence."
        else:
            continue
        voices = score.choir.indices
        yield Fault(
            "",
            phrase.tick,
            voices,
            sentence,
            kind="weak-cadence",
            notes=tuple((v, phrase.tick) for v in voices),
        )
