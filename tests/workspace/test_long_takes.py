"""A take of many stanzas shows the bars in sight first, and the rest follow."""

from random import Random

import pytest

from chimp_studio.compose.stanzas import stanzas, stanzas_from
from chimp_studio.document import bars
from chimp_studio.document.pins import pin_note
from chimp_studio.document.revising import with_controls
from chimp_studio.harmony.breaches import parallels
from chimp_studio.models.controls import Link
from chimp_studio.music import QUARTER, Key, Meter, Note, within
from chimp_studio.workspace import Workspace, composing, settings
from tests.pieces import chorale, is_full, pins

BAR = 4 * QUARTER


@pytest.fixture
def workspace():
    workspace = Workspace(chorale(64), inline=True)
    workspace.parts = stanzas(workspace.score, workspace.score.region())
    assert len(workspace.parts) >= 3
    workspace.in_sight = lambda: (workspace.parts[1].start, workspace.parts[1].start + BAR)
    workspace.answers = []
    workspace.answered.connect(lambda: workspace.answers.append(workspace.score))
    return workspace


def notes(score, part):
    return [[note[:3] for note in within(line, part.start, part.end)] for line in score.voices]


def rewritten(workspace, old, new):
    return [index for index, part in enumerate(workspace.parts) if notes(old, part) != notes(new, part)]


def after_first_answer(workspace, act):
    done = []
    workspace.answered.connect(lambda: done or (done.append(True), act()))


def test_the_stanza_in_sight_comes_first_and_then_stays(workspace):
    old = workspace.score
    composing.new_take(workspace)
    workspace.jobs.settle()
    scores = [old, *workspace.answers]
    order = [rewritten(workspace, *scores[at : at + 2]) for at in range(len(workspace.parts))]
    assert order == [[index] for index in (*range(1, len(workspace.parts)), 0)]
    assert is_full(workspace.score) and not list(parallels(workspace.score, 0, old.length))
    workspace.undo()
    assert workspace.score is old and not workspace.busy


def test_a_pin_is_answered_before_the_rest_and_is_kept(workspace):
    old, tick = workspace.score, workspace.parts[1].start + BAR
    after_first_answer(
        workspace, lambda: workspace.apply(pin_note(workspace.project, 0, Note(tick, QUARTER, 78)))
    )
    composing.new_take(workspace)
    workspace.jobs.settle()
    assert rewritten(workspace, old, workspace.answers[1]) == [1]
    assert rewritten(workspace, old, workspace.score) == list(range(len(workspace.parts)))
    assert pins(workspace.score) == {(0, tick, QUARTER, 78)}


def test_a_second_take_does_not_wait_for_the_first(workspace):
    after_first_answer(workspace, lambda: composing.new_take(workspace))
    composing.new_take(workspace)
    workspace.jobs.settle()
    assert len(workspace.answers) == 1 + len(workspace.parts)


def test_a_new_mode_reaches_every_bar_though_bars_are_inserted_meanwhile(workspace):
    after_first_answer(workspace, lambda: workspace.apply(bars.insert_bars(workspace.project, 0, 2)))
    settings.set_key(workspace, Key(-3, "minor"))
    workspace.jobs.settle()
    score = workspace.score
    assert is_full(score) and len(score.bars) == 66
    for part in stanzas(score, score.region()):
        classes = [pitch % 12 for line in notes(score, part) for _, _, pitch in line]
        assert classes.count(3) > 2 * classes.count(4)


def test_a_repeat_follows_the_stanza_that_was_seen_first(workspace):
    source, copy = workspace.parts[0].start, workspace.parts[1].start
    workspace.load(with_controls(workspace.project, links=(Link(source, copy, 2 * BAR, (0,)),)))
    workspace.answers.clear()
    composing.new_take(workspace)
    workspace.jobs.settle()
    first, last = workspace.answers[0], workspace.score

    def tune(score, start):
        line = within(score.voices[0], start, start + 2 * BAR)
        return [(n.start - start, n.pitch) for n in line if n.start >= start]

    assert tune(first, copy) == tune(last, copy) == tune(last, source)


def test_any_edits_among_the_stanzas_leave_a_full_score_with_its_pins():
    rng, workspace = Random(1), Workspace(chorale(48), inline=True)
    workspace.in_sight = lambda: (start := rng.randrange(workspace.score.length), start + 8 * BAR)
    expected, steps = [], list(range(12))

    def tick():
        return rng.randrange(workspace.score.length // QUARTER - 8) * QUARTER

    def edit():
        if steps:
            steps.pop()
            rng.choice(actions)()
            expected[:] = [pins(workspace.score)]

    actions = [
        lambda: workspace.apply(pin_note(workspace.project, 0, Note(tick(), QUARTER, 72))),
        lambda: workspace.apply(bars.insert_bars(workspace.project, rng.randrange(30))),
        lambda: workspace.apply(bars.delete_bars(workspace.project, rng.randrange(30), 1)),
        lambda: composing.new_take(workspace),
        lambda: composing.new_take(workspace, workspace.score.region(at := tick(), at + 2 * BAR)),
        lambda: settings.set_meter(workspace, Meter(rng.choice((3, 4)), 4)),
        workspace.undo,
        workspace.redo,
    ]
    workspace.answered.connect(lambda: workspace.busy and edit())
    while steps:
        composing.new_take(workspace)
        edit()
        workspace.jobs.settle()
        assert not workspace.busy and is_full(workspace.score) and [pins(workspace.score)] == expected


def test_a_stanza_begins_at_the_phrase_in_sight_and_none_is_a_stub():
    score = chorale(64).score
    for tick in range(0, score.length, BAR):
        parts = stanzas_from(score, score.region(), tick)
        assert [0, *(part.end for part in parts)] == [*(part.start for part in parts), score.length]
        assert all(len(score.phrases_within(part.start, part.end)) >= 4 for part in parts)
        seen = score.phrases_within(tick, score.length)[:4]
        assert any(part.start <= tick and seen[-1].end <= part.end for part in parts)
