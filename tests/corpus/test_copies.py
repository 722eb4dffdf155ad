import random
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from chimp_studio.corpus.bach import bach, tune_families
from chimp_studio.corpus.catalogue import BACH, index_path
from chimp_studio.corpus.copies import Collections, excesses, find_copies, source_passage
from chimp_studio.corpus.index import Collection, index, packed
from chimp_studio.corpus.limits import CopyLimits
from chimp_studio.corpus.views import TRIOS, TUNE
from chimp_studio.errors import InputError
from chimp_studio.models.collection import corpus_of
from chimp_studio.models.controls import Controls
from chimp_studio.music import QUARTER, REST, Meter, Note, Score, lay_bars, within
from tests.corpus.disguises import DISGUISES, among_others, moved


def copies_in(score, **more):
    return find_copies(score, corpus_of(Controls()), CopyLimits(), **more)


def tune(*pitches):
    line = tuple(Note(at * QUARTER, QUARTER, pitch) for at, pitch in enumerate(pitches))
    return Score(lay_bars(Meter(), max(1, len(line)) * QUARTER), (line, (), (), ()))


def test_the_shipped_index_is_that_of_the_shipped_chorales():
    with np.load(index_path(BACH)) as shipped:
        made = index(bach())
        assert set(shipped) == set(made)
        assert all(np.array_equal(shipped[name], array) for name, array in made.items())


@pytest.mark.parametrize("disguise", DISGUISES)
def test_a_disguised_chorale_is_traced_to_its_source(disguise):
    families = tune_families(bach())
    for name in ("bwv304", "bwv269", "bwv386"):
        found = copies_in(DISGUISES[disguise](bach()[name], random.Random(0)))
        assert families[name] in {families[copy.source] for copy in found if copy.over_limit}


def test_a_copy_names_its_voices_and_those_of_its_source():
    source = bach()["bwv304"]
    (copy,) = copies_in(among_others(source, {1: moved(source.voices[3], 17)}, random.Random(0), "SAB"))
    assert (copy.kind, copy.voices, copy.source_voices) == ("line", (1,), (3,))
    assert (copy.start, copy.end) == (copy.source_start, copy.source_end) == (0, source.length)
    assert copy.chance < 1e-6 and not copy.pinned
    assert source_passage(copy, corpus_of(Controls())).voices == source.voices


def test_invented_music_copies_nothing():
    assert copies_in(among_others(bach()["bwv304"], {}, random.Random(0))) == []


@pytest.mark.parametrize("pitches", [(), (60,), (REST, REST), (60, REST, 62)])
def test_next_to_no_music_is_no_trouble(pitches):
    score = tune(*pitches)
    corpus = Collections([*corpus_of(Controls()), Collection.of("folder", {"little": score})])
    assert find_copies(score, corpus, CopyLimits()) == excesses(score, corpus, CopyLimits(), 0, QUARTER) == []


def test_three_voices_make_the_same_move_in_any_order_octave_and_key_and_no_other():
    rng = np.random.default_rng(0)
    before, after = rng.integers(40, 44, (2, 3000, 3))

    def essence(before, after):
        pairs = np.array([before, after]).T
        return min(tuple(sorted(map(tuple, ((pairs - shift) % 12).tolist()))) for shift in before)

    moving = (before != after).any(axis=1)
    codes = TRIOS.move(before, after)
    assert (codes > 0).tolist() == moving.tolist()
    moving &= np.ptp(after - before, axis=1) > 0  # a chord that only slides is not told from its mirror image
    pairs = {*zip(codes[moving].tolist(), map(essence, before[moving], after[moving]), strict=True)}
    assert len(pairs) == len({code for code, _ in pairs}) == len({move for _, move in pairs})
    octaves = 12 * rng.integers(-1, 2, (2, 3000, 3)) + 5
    assert (TRIOS.move(before[:, [1, 0, 2]] + octaves[0], after[:, [1, 0, 2]] + octaves[1]) == codes).all()


@pytest.mark.parametrize("seed", range(10))
def test_excesses_are_the_unpinned_runs_of_one_note_too_many_that_touch_the_span(seed):
    rng = random.Random(seed)
    source, mine = (tune(*rng.choices((60, 62), k=count)) for count in (14, 40))
    line = tuple(note._replace(pinned=rng.random() < 0.8) for note in mine.voices[0])
    start, end = sorted(rng.sample(range(0, mine.length + 1, QUARTER), 2))

    def steps(notes):
        return "".join(chr(100 + b.pitch - a.pitch) for a, b in pairwise(notes))

    runs = [line[at : at + 5] for at in range(len(line) - 4)]
    expected = [
        [note.start for note in run]
        for run in runs
        if steps(run) in steps(source.voices[0])
        and within(run, start, end)
        and not all(n.pinned for n in run)
    ]
    corpus = Collections([Collection.of("folder", {"source": source})])
    found = excesses(replace(mine, voices=(line, (), (), ())), corpus, CopyLimits(4), start, end)
    assert [excess.ticks for excess in found] == expected


def test_a_stock_phrase_is_no_copy_of_a_folk_tune_but_a_rare_one_is():
    rng = random.Random(0)
    scale, rare = [60, 62, 64, 65, 67, 65, 64, 62] * 2 + [60], [rng.randint(55, 75) for _ in range(17)]
    tunes = {str(n): tune(rng.randint(50, 70), *scale) for n in range(100)} | {"rare": tune(*rare)}
    corpus = Collections([Collection.of("folk", tunes)])
    assert [copy.source for copy in find_copies(tune(*scale, *rare), corpus, CopyLimits())] == ["rare"]
    stock, odd = find_copies(tune(*scale, 90, *rare), corpus, CopyLimits(), shortest=10)
    assert not stock.over_limit and stock.chance > 0.5 and odd.chance < 1e-3


def test_a_collection_reads_back_and_a_damaged_one_says_so(tmp_path):
    scores, path = dict(list(bach().items())[:3]), tmp_path / "index.npz"
    path.write_bytes(data := packed(scores))
    kept = Collection.read("hymns", path)
    assert {name: kept.piece(name) for name in kept.names} == scores
    assert len(kept.suffixes(TUNE)) == sum(len(score.voices[0]) for score in scores.values())
    for damaged in (b"", data[:5000], data[:500] + b"?" * 100 + data[600:]):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match="is damaged"):
            Collection.read("hymns", path)
