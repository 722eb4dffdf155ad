"""Where systems and pages break, and what each layout shows."""

import random
from dataclasses import replace
from itertools import combinations, pairwise
from xml.etree.ElementTree import fromstring

import pytest

from chimp_studio import formats
from chimp_studio.document.project import Project
from chimp_studio.errors import InputError
from chimp_studio.formats.engraving.breaking import break_pages
from chimp_studio.music import QUARTER, ChordPin, Syllable
from tests.formats.marked import BAR, anthem, plain
from tests.formats.pieces import hymn


def printed(project, **options):
    return [fromstring(page) for page in formats.preview(project, formats.Printing(**options)).pages]


def systems(page):
    """The ticks of the top voice's notes in each."""
    return [
        [
            int(g.get("id")[3:])
            for g in system.iterfind(".//{*}g[@class='note']")
            if g.get("id").startswith("n0-")
        ]
        for system in page.iterfind(".//{*}g[@class='system']")
    ]


def texts(pages):
    return [text.text for page in pages for text in page.iterfind(".//{*}text")]


@pytest.mark.parametrize("bars", [9, 13, 25, 41])
def test_no_stub_ends_the_piece_and_no_system_is_alone_on_the_last_page(bars):
    pages = [systems(page) for page in printed(hymn(bars, verses=4))]
    assert all(ticks[-1] - ticks[0] > BAR for page in pages for ticks in page)
    assert len(pages[-1]) > 1


def test_systems_begin_with_the_lines_of_the_verse_even_within_a_bar():
    score = hymn(16).score
    beats = range(0, score.length - QUARTER, QUARTER)
    verse = tuple(
        Syllable(tick, "Strength" if at % 8 == 0 else "through", ends_line=at % 8 == 7)
        for at, tick in enumerate(beats)
    )
    project = Project(replace(score, verses=(verse,)))
    starts = [[ticks[0] for ticks in systems(printed(project, lines=lines)[0])] for lines in (True, False)]
    assert len(starts[0]) > 2 and all(tick % (8 * QUARTER) == 0 for tick in starts[0])
    assert set(starts[1]) <= {bar.start for bar in score.bars}


def test_the_music_shrinks_to_the_pages_asked_for_or_says_that_it_cannot():
    project = hymn(48, verses=2)
    free, fitted = (formats.preview(project, formats.Printing("open", pages=pages)) for pages in (None, 2))
    assert len(free.pages) > len(fitted.pages) == 2 and fitted.staff_mm < free.staff_mm
    assert formats.preview(hymn(4), formats.Printing(staff_mm=9)).staff_mm == pytest.approx(9)
    with pytest.raises(InputError, match="does not fit on 1 page"):
        formats.preview(hymn(32, verses=2), formats.Printing("open", pages=1, margin_mm=50))
    with pytest.raises(InputError, match="margin in millimetres must be from 5 to 50"):
        formats.preview(project, formats.Printing(margin_mm=float("nan")))


def test_pages_are_as_few_as_any_breaks_allow():
    for seed in range(100):
        rng = random.Random(seed)
        heights = [rng.uniform(1, 6) for _ in range(rng.randint(1, 8))]

        def fits(starts, heights=heights):
            return all(sum(heights[a:b]) <= (10 if a else 8) for a, b in pairwise([*starts, len(heights)]))

        ways = ((0, *cuts) for n in range(len(heights)) for cuts in combinations(range(1, len(heights)), n))
        found = break_pages(heights, 8, 10)
        assert fits(found) and len(found) == len(next(filter(fits, ways)))


def test_credits_and_marks_are_on_the_page():
    wanted = {
        "A. Poet",
        "STEPS\u20028.8.8.8",
        "© 2027 <Us>",
        "Andante",
        "Refrain",
        "D.S. al Coda",
        "rit.",
        "ver",
    }
    assert wanted <= set(texts(printed(anthem())))


def test_a_mark_for_the_lower_voice_of_a_staff_moves_none_of_its_notes():
    (page,) = printed(anthem())
    heads = {
        g.get("id"): g.find(".//{*}use").get("transform") for g in page.iterfind(".//{*}g[@class='note']")
    }
    for tick in range(4 * BAR, 5 * BAR, QUARTER):
        assert len({heads[f"n{voice}-{tick}"].partition(",")[0] for voice in range(4)}) == 1


def test_a_melody_sheet_has_one_staff_and_chords_for_the_capo():
    project = Project(replace(plain().score, chords=(ChordPin(0, BAR, "C"), ChordPin(BAR, BAR, "Dm/F"))))
    (page,) = printed(project, layout="melody", capo=5)
    assert len(page.findall(".//{*}g[@class='note']")) == 32
    assert {"Capo 5", "G", "Am/C"} <= set(texts([page]))


def test_a_part_has_its_own_words():
    shown = set(texts(printed(anthem(), layout="part", part="bass")))
    assert {"Bass", "all", "la15", "Refrain"} <= shown and "la16" not in shown


def test_further_verses_stand_below_and_a_words_sheet_has_no_staff():
    score = plain().score
    second = tuple(each._replace(text=each.text.replace("a", "o")) for each in score.verses[0])
    project, line = (
        Project(replace(score, verses=(*score.verses, second))),
        " ".join(f"lo{at}" for at in range(8)),
    )
    below, sheet = printed(project, underlaid=1), printed(project, layout="words")
    assert {line, "2.", "la1"} <= set(texts(below)) and "lo1" not in texts(below)
    assert {line, line.replace("o", "a")} <= set(texts(sheet)) and not systems(sheet[0])
