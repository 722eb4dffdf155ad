"""The project file keeps everything, and says what is wrong with one that has been tampered with."""

import json
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import pytest

from chimp_studio import formats
from chimp_studio.document.mixer import ChannelStrip, Mixer
from chimp_studio.document.project import Project, Take
from chimp_studio.errors import InputError
from chimp_studio.models.controls import ORDERS, Ban, Controls, CopyLimits, Link, Manner, Passage
from chimp_studio.music import (
    FOREVER,
    REST,
    Bar,
    Choir,
    ChordPin,
    Key,
    KeyChange,
    Meter,
    Note,
    PhraseEnd,
    Region,
    Score,
    Syllable,
    Tempo,
)
from chimp_studio.text.controls import Hint, WordControls
from tests.formats.pieces import hymn, random_score


@pytest.fixture
def path(tmp_path):
    formats.write(hymn(2), tmp_path / "a.chimp")
    return tmp_path / "a.chimp"


def edit(path, place, value):
    document = holder = json.loads(path.read_text(encoding="utf-8-sig"))
    *steps, last = (int(step) if step.isdigit() else step for step in place.split("."))
    for step in steps:
        holder = holder[step]
    holder[last] = value
    path.write_text(json.dumps(document, indent=2).replace("\n", "\r\n"), encoding="utf-8-sig")


def test_projects_come_back_whole(path):
    for seed in range(20):
        project = Project(random_score(seed, any_tick=True))
        formats.write(project, path)
        assert formats.read(path) == formats.Opened(project, imported=False)


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [
        ("version", 99, "newer CHiMP Studio"),
        ("version", None, "no version number"),
        ("format", "other", "not a CHiMP Studio project"),
        ("project.score.bars", [], "0 bars"),
        ("project.score.bars.1.0", 47, "bar 2 does not start"),
        ("project.score.bars.0.2", [4, 0], "time signature 4/0"),
        ("project.score.voices.0.0.1", 49, "soprano note 2 overlaps"),
        ("project.score.voices.0.7.1", 4800, "soprano note 8 has no length or lies outside"),
        ("project.score.voices.3.0.2", 128, "bass note 1 has the pitch 128"),
        ("project.score.voices.0.0.2", "C4", r"expected int.* at score.voices\[0\]\[0\]\[2\]"),
        ("project.score.voices.0.0.4", -9, "spelling of soprano note 1"),
        ("project.score.voices", [[], []], "2 voices"),
        ("project.score.keys.0.1.1", "blues", "blues"),
        ("project.score.tempos.0.1", 0, "a tempo is not between"),
        ("project.score.tempos.0.1", "nan", "a tempo is not between"),
        ("project.score.verses.0.0.0", 999, "syllables of verse 1 are not in order"),
        ("project.controls.model", "other", "no model called"),
        ("project.score.choir.voices.0.1", 99, "ranges"),
        ("project.controls.links", [[0, 48, 48, [9]]], "repeat link"),
        ("project.mixer.strips.0.0", 16, "mixer"),
    ],
)
def test_a_flaw_is_named(path, place, value, cause):
    edit(path, place, value)
    with pytest.raises(InputError, match=cause):
        formats.read(path)


def test_the_layout_can_grow(path):
    edit(path, "project.score.voices.0.0", [0, 48, 71])
    edit(path, "project.controls", {"seed": 5, "reverb": 1})
    opened = formats.read(path)
    assert (opened.project.controls.seed, opened.project.score.voices[0][0]) == (5, Note(0, 48, 71))
    assert opened.report == ("Left out settings that this release does not know: controls.reverb.",)


def test_what_could_not_be_opened_is_never_saved(path):
    score, before = hymn(2).score, path.read_bytes()
    with pytest.raises(InputError, match="cannot be saved"):
        formats.write(Project(replace(score, voices=(score.voices[0][::-1], (), (), ()))), path)
    assert path.read_bytes() == before


def test_numpy_numbers_are_saved_as_plain_ones(path):
    formats.write(
        Project(replace(hymn(2).score, voices=((Note(np.int64(0), 48, np.int8(60)),), (), (), ()))), path
    )
    assert formats.read(path).project.score.voices[0] == (Note(0, 48, 60),)


def full_project():
    """Every field of version 1, each away from its default."""
    bars = (Bar(0, 48, Meter(3, 4), 96), Bar(48, 144, Meter(3, 4)), Bar(192, 144, Meter(6, 8)))
    voices = (
        (Note(0, 48, 62, True), Note(48, 144, 67), Note(192, 144, 66, True, 6)),
        (Note(0, 48, REST, True), Note(48, 288, 62)),
        (Note(48, 16, 58), Note(64, 32, 57), Note(96, 240, 57)),
        (Note(48, 144, 43), Note(192, 144, 50)),
    )
    score = Score(
        bars,
        voices,
        (KeyChange(0, Key(-2, "minor")), KeyChange(192, Key(0, "dorian"))),
        (Tempo(0, 72.0), Tempo(192, 60.5)),
        (PhraseEnd(192, 144, False, "half", (192, 144, 0)),),
        (ChordPin(48, 144, "i"), ChordPin(192, 144, "D/F#")),
        ((Syllable(0, "Bless", True), Syllable(48, "èd"), Syllable(192, "o’er", False, True, False)), ()),
        "Evening",
        "A. Composer",
        Choir.of([("soprano", 60, 79), ("alto", 55, 72), ("tenor", 48, 67), ("bass", 40, 60)]),
    )
    controls = Controls(
        model="chimp",
        order=2,
        seed=7,
        max_copy=CopyLimits(10, 5, 4),
        bans=(Ban(0, 48, 1, 61),),
        links=(Link(48, 192, 144, (1,), -2),),
        manner=Manner(0.25, -0.5),
        passages=(Passage(48, 192, Manner(1.0, 0.0)),),
        style="hymnal.style",
        style_weight=0.5,
        pulse=72,
        repeats=False,
        closeness=0.5,
    )
    words = WordControls(
        rhyme="AABB",
        model="comp",
        order=1,
        seed=3,
        hints=(Hint(0, 192, "rhyme", "shore"),),
        themes=("light",),
        banned=("dark",),
        scripture=False,
        books=("psalter.txt",),
    )
    mixer = Mixer(
        tuple(ChannelStrip(4 + voice, 52, 90, 30 * voice, voice == 1, voice == 2) for voice in range(4))
    )
    return Project(
        score,
        controls,
        words,
        mixer,
        (Take("Take 1", Region(48, 192, (3,)), ((), (), (), (Note(48, 144, 55),))),),
    )


def test_version_1_opens_in_every_release():
    """The sample is never written again: a change that fails here needs a new version and a migration."""
    opened = formats.read(Path(__file__).with_name("version_1.chimp"))
    assert (opened.project, opened.report) == (full_project(), ())


def test_version_1_bans_throughout_outlast_the_last_bar_and_a_high_order_is_lowered(path):
    path.write_bytes(Path(__file__).with_name("version_1.chimp").read_bytes())
    edit(path, "project.controls.bans", [[0, 336, 1, 61], [0, 335, 1, 63], [48, 336, 2, 61]])
    edit(path, "project.controls.order", ORDERS[-1] + 1)
    controls = formats.read(path).project.controls
    assert ([ban.end for ban in controls.bans], controls.order) == ([FOREVER, 335, 336], ORDERS[-1])
    formats.write(formats.read(path).project, path)
    assert formats.read(path).project.controls == controls


def five_voices():
    """The full project for the musician's own choir, with the tune inside and what version 2 added."""
    old = full_project()
    choir = Choir.of([("Descant", 62, 81), *(voice[:3] for voice in old.score.choir)])
    score = replace(old.score, voices=((Note(48, 288, 74, True),), *old.score.voices), choir=choir, tune=1)
    controls = replace(
        old.controls,
        model="studio",
        bans=(Ban(0, FOREVER, 4, 41),),
        links=(Link(48, 192, 144, (2, 4), -2),),
        style="gospel",
    )
    # A book that was not found keeps its reference.
    words = replace(old.words, books=("*5c01d9e2a7b4/../*3f/psalter.txt",), about="an evening by the sea")
    mixer = Mixer((ChannelStrip(9, 53, 80, 64), *old.mixer.strips))
    return Project(
        score, controls, words, mixer, (Take("Take 1", Region(48, 192, (4,)), ((), *old.takes[0].voices)),)
    )


def test_version_2_opens_in_every_release():
    """As with version 1, the sample is never written again."""
    opened = formats.read(Path(__file__).with_name("version_2.chimp"))
    assert (opened.project, opened.report) == (five_voices(), ())


def holds(now, saved):
    """Whether all that was saved is there, beside whatever fields later releases have added."""
    if isinstance(saved, dict):
        return all(holds(now[name], value) for name, value in saved.items())
    if isinstance(saved, list):
        return len(now) >= len(saved) and all(map(holds, now, saved))
    return now == saved


def test_the_marks_of_version_2_open_whole():
    sample = Path(__file__).with_name("version_2_marked.chimp")
    opened = formats.read(sample)
    assert opened.project.score.signs and not opened.report
    assert holds(msgspec.to_builtins(opened.project), json.loads(sample.read_bytes())["project"])


def test_an_arrangement_of_version_2_opens_whole():
    sample = Path(__file__).with_name("version_2_arranged.chimp")
    opened = formats.read(sample)
    assert len(opened.project.arrangement.sections) > 2 and not opened.report
    assert holds(msgspec.to_builtins(opened.project), json.loads(sample.read_bytes())["project"])
