"""Divides a long take into stanzas, which are written one at a time."""

from itertools import pairwise

from chimp_studio.music import Region, Score

_STANZA = 8  # phrases planned together
_LONGEST = 192  # beats written together


def stanzas(score: Score, region: Region) -> list[Region]:
    ends = [
        phrase.end for phrase in score.phrases_within(region.start, region.end) if phrase.end < region.end
    ]
    cuts = [region.start]
    # The last stanza takes up a few odd phrases.
    for cut in (*ends[_STANZA - 1 : len(ends) - 3 : _STANZA], region.end):
        while cut - cuts[-1] > (most := _LONGEST * score.bar_at(cuts[-1]).meter.beat_ticks):
            cuts.append(max(score.bar_at(cuts[-1] + most // 2).start, cuts[-1] + 1))
        cuts.append(cut)
    return [Region(start, end, region.voices) for start, end in pairwise(cuts)]


def stanzas_from(score: Score, region: Region, tick: int) -> list[Region]:
    """The same, with one that begins at the phrase of `tick`, unless that would leave a stub."""
    ends = [phrase.end for phrase in score.phrases_within(region.start, region.end)]
    cuts = [end for end in ends[_STANZA // 2 - 1 : -(_STANZA // 2)] if end <= tick]
    if not cuts:
        return stanzas(score, region)
    return stanzas(score, region._replace(end=cuts[-1])) + stanzas(score, region._replace(start=cuts[-1]))
