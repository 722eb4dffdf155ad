import pickle
from random import Random

from chimp_studio.document import bars, notes
from chimp_studio.document.changes import Mirror, difference, patched
from chimp_studio.document.pins import pin_note
from chimp_studio.document.revising import with_lines
from chimp_studio.music import QUARTER, Note, Region
from tests.pieces import ALL, chorale


def test_patching_undoes_differencing():
    rng = Random(1)
    for _ in range(2000):
        items = [(number,) for number in range(4)]
        old, new = (tuple(rng.choices(items, k=rng.randrange(14))) for _ in range(2))
        assert patched(old, difference(old, new)) == new


def test_two_mirrors_stay_in_step_through_any_edits():
    rng, project, here, there = Random(2), chorale(), Mirror(), Mirror()
    for _ in range(100):
        tick = rng.randrange(project.score.length - QUARTER)
        project = rng.choice(
            [
                pin_note(project, rng.randrange(4), Note(tick, QUARTER, 60)),
                notes.erase(project, Region(tick, tick + QUARTER, ALL)),
                bars.insert_bars(project, 1),
            ]
        ).project
        assert there.unpack(pickle.loads(pickle.dumps(here.pack(project)))) == project


def test_a_pin_is_as_small_in_a_long_piece_as_in_a_short_one():
    sizes = []
    for count in (8, 400):
        project = bars.insert_bars(chorale(), 8, count).project
        project = with_lines(
            project, {0: tuple(Note(t, QUARTER, 72) for t in range(0, project.score.length, QUARTER))}
        )
        sizes.append(
            len(pickle.dumps(difference(project, pin_note(project, 0, Note(96, QUARTER, 70)).project)))
        )
    assert sizes[0] == sizes[1] < 300


def test_a_bar_that_moves_the_rest_of_a_long_piece_is_a_small_change():
    project = bars.insert_bars(chorale(), 8, 400).project
    project = with_lines(
        project, {0: tuple(Note(t, QUARTER, 60 + t % 13) for t in range(0, project.score.length, QUARTER))}
    )
    for edit in (bars.insert_bars(project, 20), bars.delete_bars(project, 20, 1)):
        change = difference(project, edit.project)
        assert len(pickle.dumps(change)) < 600 and patched(project, change) == edit.project


def test_patching_undoes_differencing_of_notes_that_have_moved():
    rng = Random(3)
    for _ in range(500):
        old = tuple(Note(10 * index, 10, rng.randrange(60, 62)) for index in range(rng.randrange(30)))
        at, by = rng.randrange(30), rng.randrange(-2, 3)
        new = old[:at] + tuple(n._replace(start=n.start + 10 * by) for n in old[at + max(0, -by) :])
        new = new[: rng.choice((None, None, -1))] + (Note(900, 5, 70),) * rng.randrange(2)
        assert patched(old, difference(old, new)) == new
