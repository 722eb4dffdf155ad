from dataclasses import replace
from functools import cache

import pytest

from chimp_studio import formats
from chimp_studio.compose.takes import compose
from chimp_studio.document import words, words_setting, words_writing
from chimp_studio.document.project import Project
from chimp_studio.document.revising import with_controls, with_score
from chimp_studio.document.words import TuneShape
from chimp_studio.errors import InputError
from chimp_studio.music import QUARTER, Key, Meter, Note, PhraseEnd, Score, lay_bars
from chimp_studio.text.controls import Hint, WordControls
from chimp_studio.text.quotes import find_quotes
from chimp_studio.text.singing.underlay import frame, text_of
from chimp_studio.text.verse import metre_lines
from tests.pieces import chorale
from tests.text import proofreading
from tests.text.shelf import GRACE, psalms

FOUR = Meter()


def composed(project):
    return replace(project, score=compose(project.score, project.controls))


@cache
def hymn():
    like, shape = Project(Score(()), words=psalms()), TuneShape(Key(), FOUR, "ABAC")
    return composed(words_setting.frame_for_hymn(like, metre_lines("CM"), 2, shape)[0])


def rows(project, verse=0):
    return text_of(project.score.verses[verse], project.score).splitlines()


def is_struck(score):
    return {syllable.tick for verse in score.verses for syllable in verse} <= {
        n.start for n in score.voices[0]
    }


def tune(*durations):
    """A rising scale in eighths, as one phrase."""
    starts = [sum(durations[:at]) * QUARTER // 2 for at in range(len(durations) + 1)]
    notes = tuple(Note(starts[at], starts[at + 1] - starts[at], 60 + at) for at in range(len(durations)))
    phrases = (PhraseEnd(notes[-1].start, notes[-1].duration),)
    return Project(Score(lay_bars(FOUR, starts[-1]), (notes, (), (), ()), phrases=phrases))


def test_a_whole_hymn_has_different_verses_on_one_tune():
    project = hymn()
    assert [len(ticks) for ticks in frame(project.score, 1).ticks] == [8, 6, 8, 6] and is_struck(
        project.score
    )
    assert not {*rows(project, 0)} & {*rows(project, 1)} and rows(project)[0].startswith(project.score.title)
    assert project.controls.links


@pytest.mark.parametrize("meter", [FOUR, Meter(3, 4), Meter(6, 8)])
def test_words_first_puts_every_stress_on_a_strong_beat(meter):
    second = "Through many dangers, toils and snares,\nI have already come;"
    project = composed(words_setting.frame_for_words(hymn(), f"{GRACE}\n{second}", TuneShape(Key(), meter)))
    assert rows(project) == GRACE.splitlines() and rows(project, 1) == second.splitlines()
    assert [line.beats for line in frame(project.score, 0).lines] == ["01010101", "010101"] * 2
    assert is_struck(project.score) and all(syllable.pinned for syllable in project.score.verses[0])


def test_a_verse_with_a_syllable_more_gets_a_note_for_it():
    text = "The day is past and gone\n\nThe day is past and it's gone"
    score = composed(words_setting.frame_for_words(hymn(), text, TuneShape(Key(), FOUR))).score
    assert [*map(len, score.verses)] == [6, 7] and is_struck(score)


def test_passing_notes_become_melismas_unless_they_are_needed():
    project = tune(2, 1, 1, 2, 2, 8)

    def laid(text):
        return [(s.tick // 24, s.text) for s in words_setting.lay_words(project, text).verses[0]]

    assert laid("Holy is the Lord") == [(0, "Ho"), (2, "ly"), (4, "is"), (6, "the"), (8, "Lord")]
    assert [tick for tick, _ in laid("Glory to God on high")] == [0, 2, 3, 4, 6, 8]
    assert laid("Praise the Lord")[::2] == [(0, "Praise"), (8, "Lord")]
    with pytest.raises(InputError, match="8 syllables, and the tune has only 6 notes"):
        laid(GRACE.splitlines()[0])


def test_retyping_one_line_pins_only_that_line():
    typed = "\n".join([GRACE.splitlines()[0], *rows(hymn())[1:], "", *rows(hymn(), 1)])
    project = words_setting.replace_words(hymn(), typed).into(hymn())
    assert [syllable.pinned for syllable in project.score.verses[0]] == [True] * 8 + [False] * 20
    assert project.score.verses[1] == hymn().score.verses[1]
    assert words_setting.replace_words(hymn(), " ").verses == ()


def test_the_first_pin_brings_a_verse_and_the_next_changes_a_line():
    project = replace(chorale(), words=psalms())
    ticks = frame(project.score, 0).ticks
    first = words_writing.pin_words(project, 0, ticks[0][2], "river").into(project)
    second = words_writing.pin_words(first, 0, ticks[2][-1], "shining star").into(first)
    assert all(line.complete for line in frame(first.score, 0).lines) and is_struck(second.score)
    assert [a == b for a, b in zip(rows(first), rows(second), strict=True)] == [True, True, False, True]
    assert "shining star" in rows(second)[2] and second.score.voices is project.score.voices
    again = words_writing.write_verse(second, 0).into(second)
    assert rows(again) != rows(second) and "river" in rows(again)[0] and "shining star" in rows(again)[2]


def test_a_hint_lasts_until_it_is_released_and_is_saved(tmp_path):
    tick = frame(hymn().score, 1).ticks[0][3]
    project = words_writing.add_hint(hymn(), Hint(1, tick, "letter", "b")).into(hymn())
    project = words_writing.write_verse(project, 1).into(project)
    assert next(w for w in frame(project.score, 1).lines[0].words if w.start <= 3 < w.end).plain[0] == "b"
    formats.write(project, tmp_path / "hymn.chimp")
    assert formats.read(tmp_path / "hymn.chimp").project == project
    assert words.remove_verse(project, 0).project.words.hints == (Hint(0, tick, "letter", "b"),)
    assert words.set_pinned(project, 1, tick, tick + 1, False).project.words.hints == ()


def test_steering_rewrites_only_the_lines_that_break_the_new_rule():
    before = rows(hymn())
    rhymes = {proofreading.words_in(row)[-1] for row in before}  # to ban one might change its partner too
    word = max((word for word in proofreading.words_in(before[0]) if word not in rhymes), key=len)
    after = rows(words_writing.steer(hymn(), {"banned": (word,)}).into(hymn()))
    assert [old != new for old, new in zip(before, after, strict=True)] == [
        word in proofreading.words_in(old) for old in before
    ]
    rhymed = words_writing.steer(hymn(), {"rhyme": "ABAB", "themes": ("snow",)}).into(hymn())
    for verse in (0, 1):
        ends = [proofreading.words_in(row)[-1] for row in rows(rhymed, verse)]
        assert proofreading.rhyme(*ends[::2]) and "snow" in " ".join(rows(rhymed, verse)).lower()
    strict = with_controls(hymn(), max_copy=hymn().controls.max_copy._replace(words=3))
    assert find_quotes(strict.score.verses, strict.words, 3)
    assert not find_quotes(words_writing.steer(strict, {}).verses, strict.words, 3)


def test_a_copy_is_found_across_lines_with_its_source():
    project = words_setting.lay_words(
        hymn(), "Oh yes, the Lord is my shepherd;\nI shall not want a cat"
    ).into(hymn())
    (quote,) = find_quotes(project.score.verses, project.words)
    assert quote.text == "the Lord is my shepherd; I shall not want" and quote.length == 9
    assert quote.source.startswith("psalter, line ") and quote.over_limit and quote.pinned
    assert quote.start == project.score.verses[0][2].tick


def test_lines_are_found_in_words_that_do_not_mark_them():
    score = words_setting.frame_for_words(hymn(), GRACE, TuneShape(Key(), FOUR)).score
    verse = tuple(syllable._replace(ends_line=False) for syllable in score.verses[0])
    assert text_of(verse, replace(score, phrases=())) == GRACE.strip()


def test_a_piece_without_a_tune_takes_no_words():
    with pytest.raises(InputError, match="no tune"):
        words_writing.write_verse(with_score(chorale(), voices=((),) * 4))


def test_a_stock_phrase_is_no_copy_and_the_unlikeliest_run_comes_first():
    text = "Holy, holy, holy! Lord God Almighty!\n\nMaketh me to lie down in green pastures"
    verses = words_setting.lay_words(chorale(), text).verses
    assert [(quote.verse, quote.over_limit) for quote in find_quotes(verses, WordControls())] == [(1, True)]
    listed = find_quotes(verses, WordControls(), shortest=6)
    assert [(quote.verse, quote.over_limit, quote.verdict) for quote in listed] == [
        (1, True, "far too unusual to be chance"),
        (0, False, "a stock phrase, and no copy"),
    ]
