"""The engine beside hmmlearn and a plain product automaton, as ratios within one run."""

import time
import timeit
from collections import Counter, defaultdict
from contextlib import suppress
from functools import partial
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from chimp_studio.corpus.bach import bach
from chimp_studio.engine.constraints import At, MaxCopy, Relation
from chimp_studio.engine.markov import MarkovModel
from chimp_studio.errors import InputError
from chimp_studio.models.thesis import example as thesis_example
from chimp_studio.models.thesis.models import SLICE, encode, slice_model
from tests.benchmarks.bench_window import private_home, studio
from tests.benchmarks.measuring import command, library, peak_memory, resident, row, spread, timed

RNG = np.random.default_rng(1)


def best(job, repeats):
    """The least time on the processor, in milliseconds."""
    return 1000 * min(timeit.repeat(job, timer=time.process_time, repeat=repeats, number=1))


def versus(ours, theirs, name):
    return f"{ours:.2f} ms; {name} {theirs:.3g} ms; {theirs / ours:.1f} times as fast"


def hmmlearn_backward(order, pinned):
    """hmmlearn's scaled pass, its quicker one, over the runs of `order` soprano tokens, inputs ready."""
    from hmmlearn import _hmmc  # here, or every worker of the window would import it

    lines = [encode(s, 0, s.length // SLICE)[:, 0].tolist() for s in bach().values() if s.key.minor]
    states, arcs = {}, Counter()
    for line in lines:
        path = [
            states.setdefault(tuple(line[t : t + order]), len(states)) for t in range(len(line) - order + 1)
        ]
        arcs.update(pairwise(path))
    matrix = np.zeros((len(states), len(states)))
    matrix[tuple(np.array(list(arcs)).T)] = list(arcs.values())
    matrix /= np.maximum(matrix.sum(axis=1, keepdims=True), 1)
    start, frames = np.full(len(states), 1 / len(states)), np.ones((80, len(states)))
    for t, symbol in pinned.items():
        frames[t] = [state[-1] == symbol[0] for state in states]
    return best(lambda: _hmmc.backward_scaling(start, matrix, frames, np.ones(80)), 5), len(states)


def chorale_task(order, ratio):
    chimp = slice_model("chimp", order, True)
    symbols = chimp.symbols(encode(bach()[thesis_example.SOURCE], 0, 80))
    ends = [*range(thesis_example.OPENING // SLICE), *range(thesis_example.CLOSE // SLICE, 80)]

    def compile_task():
        constraints = [At(t, chimp.labelled[t % 4 + 1]) for t in range(80)]
        for t in ends:
            constraints += At(t, {symbols[t][0]}, hidden=True), At(t, {symbols[t][1]})
        return chimp.model.constrain(80, constraints)

    compiling = best(compile_task, 200)
    theirs, states = hmmlearn_backward(order, {t: symbols[t] for t in ends})
    what = f"thesis task, 80 positions, CHiMP order {order}"
    row(f"Compile the {what} ({states:,} states)", versus(compiling, theirs, "hmmlearn"), f"{ratio} times")
    if order != 3:
        return
    process = compile_task()
    take, pin = process.sample(RNG), None

    def move(place, pitch):
        nonlocal take, pin
        moved = At(4 * place, {pitch}, hidden=True)
        process.replace(pin, moved)
        take, pin = process.redraw(take, 4 * place - 4, 4 * place + 8, RNG), moved

    moves = zip(RNG.integers(4, 14, 300).tolist(), RNG.choice([72, 74, 75], 300).tolist(), strict=True)
    moving = np.median([best(partial(move, *each), 1) for each in moves])
    row(
        "Move a pin, and redraw its beat and one on each side",
        versus(moving, compiling, "compiling"),
        "4 times",
    )
    process = compile_task()
    row(f"1,000 samples of the {what}", f"{best(lambda: process.samples(1000, RNG), 30):.1f} ms", "8 ms")


def plain_product(lines, max_copy):
    """An Aho-Corasick trie of no-goods, with every Markov arc of every state written out."""
    follows = defaultdict(Counter)
    children, depths, labels = [{}], [0], [None]
    for line in lines:
        follows[None].update(line)
        for before, after in pairwise(line):
            follows[before][after] += 1
    no_goods = {tuple(line[t : t + max_copy + 1]) for line in lines for t in range(len(line) - max_copy)}
    for run in [*((symbol,) for symbol in follows[None]), *no_goods]:
        node = 0
        for symbol in run[:max_copy]:
            if symbol not in children[node]:
                children[node][symbol] = len(children)
                children.append({})
                depths.append(depths[node] + 1)
                labels.append(symbol)
            node = children[node][symbol]
        if len(run) > max_copy:
            children[node][run[-1]] = -1
    shares = {label: {s: n / counts.total() for s, n in counts.items()} for label, counts in follows.items()}
    moves, queue = {0: children[0]}, [(child, 0) for child in children[0].values()]
    for node, link in queue:
        moves[node] = {s: children[node].get(s) or moves[link][s] for s in shares.get(labels[node], ())}
        queue += [(child, moves[link][s]) for s, child in children[node].items() if child > 0]
    bounds, targets, weights = [0], [], []
    for node in range(len(children)):
        targets += moves[node].values()
        weights += map(shares.get(labels[node], {}).get, moves[node])
        bounds.append(len(targets))
    targets = np.array(targets, np.int32)
    arrays = np.array(weights) * (targets > 0), targets.clip(0), np.array(bounds, np.int32)
    return csr_array(arrays, shape=(len(children),) * 2)


def plain_backward(matrix, length):
    messages, log_total = [np.ones(matrix.shape[0])], 0.0
    for _ in range(length):
        message = matrix @ messages[-1]
        total = message.sum()
        messages.append(message / total)
        log_total += np.log(total)
    return log_total + np.log(messages[-1][0])


def max_order_model(lines, max_copy):
    model = MarkovModel(lines, anywhere=True)
    model.constrain(2, [MaxCopy(max_copy)])  # builds the automaton, which the model keeps
    return model


def max_order():
    lines = [[note.pitch for note in score.sounding(0)] for score in bach().values()]
    model, matrix = max_order_model(lines, 8), plain_product(lines, 8)
    assert np.isclose(model.constrain(64, [MaxCopy(8)]).log_mass(), plain_backward(matrix, 64))
    what = f"max-order 8 over {sum(map(len, lines)):,} soprano notes"
    ours, theirs = best(lambda: max_order_model(lines, 8), 7), best(lambda: plain_product(lines, 8), 3)
    row(f"Build {what}", versus(ours, theirs, "plain product"), "2 times")
    ours, theirs = (
        best(lambda: model.constrain(64, [MaxCopy(8)]), 15),
        best(lambda: plain_backward(matrix, 64), 15),
    )
    row(f"Compile {what}, for 64 notes", versus(ours, theirs, "plain product"), "2 times")


def growth():
    """Random walks by small steps, which repeat themselves less than real tunes do."""
    for size in (10_000, 100_000, 1_000_000):
        lines = (RNG.choice(7, (size // 50, 50), p=[0.05, 0.1, 0.3, 0.1, 0.3, 0.1, 0.05]) - 3).cumsum(
            axis=1
        ) % 30
        lines = lines.tolist()
        row(
            f"Build max-order 8 over {size:,} symbols",
            library(partial(max_order_model, lines), [8]),
            "linear",
        )
        compiling = library(partial(max_order_model(lines, 8).constrain, 16), [[MaxCopy(8)]] * 2)
        row("Compile that for 16 symbols", compiling, "linear")


def refusal():
    """A rhyme between the ends of a line, over a vocabulary whose words are used as Zipf's law says."""
    model = MarkovModel(RNG.zipf(1.2, (40_000, 8)) % 8000, anywhere=True)

    def refuse(length):
        with suppress(InputError):
            model.constrain(length, [Relation(0, -1)])
            raise AssertionError("it was not refused")

    row("Refuse a product of over 20 million arcs", library(refuse, [8, 80]), "1 s")


def product(folder):
    from chimp_studio.compose.takes import compose
    from chimp_studio.engine.construction import construct
    from chimp_studio.models.controls import Controls
    from chimp_studio.music import QUARTER, Meter, Score, lay_bars

    for name in ("chimp", "comp"):
        controls = Controls(model=name)
        compose(Score(lay_bars(Meter(), 4 * QUARTER)), controls)  # trains it
        for bars in (16, 160):
            score = Score(lay_bars(Meter(), bars * 4 * QUARTER))
            writing = library(partial(compose, score), [Controls(model=name, seed=seed) for seed in (1, 2)])
            row(f"Write {bars} bars with `{name}`, order 3", writing)
            asked = "--model", name, "--bars", bars, "--seed", 1, "-o", folder / "piece.mid"
            row(f"`compose --model {name} --bars {bars}`", command("compose", *asked))
        score = compose(score, controls)
        redrawing = library(partial(compose, score, controls), [score.region(40 * QUARTER, 43 * QUARTER)] * 5)
        row(f"Redraw 3 beats of 160 bars with `{name}`", redrawing)
    for text in ("KALIKIMAKA", letters(100)):
        row(f"Construction steps of {len(text)} letters", library(partial(construct, text), [3] * 5))
        asked = "automaton", text, "--unit", "letters", "--max-copy", 3
        row(f"`automaton --count-length 8` on {len(text)} letters", command(*asked, "--count-length", 8))
        row(f"`automaton --dot` on {len(text)} letters", command(*asked, "--dot", folder / text[:4]))
    asked = "automaton", letters(1000), "--unit", "letters", "--count-length"
    for words, status in (((10_000,), 0), ((5000, "--max-copy", 3), 0), ((10_000, "--max-copy", 3), 2)):
        what = f"`automaton --count-length {' '.join(map(str, words))}` on 1,000 letters"
        row(what + " is refused" * bool(status), command(*asked, *words, statuses=(status,)))


def letters(count):
    return "".join(RNG.choice(list("AEIKLMNOST"), count))


def panel(musician):
    page = musician.open_panel("automaton")
    page.step.show_value(3)
    for length in (8, 80):
        with peak_memory() as peak:
            times = [timed(partial(page.text.setText, letters(length)), musician.rest) for _ in range(10)]
        measured = f"{spread(times)}, {max(peak.megabytes, resident()):.0f} MB in all"
        row(f"Automaton panel, from {length} new letters to the drawing", measured)


if __name__ == "__main__":
    with private_home() as home:
        with studio() as at_the_window:  # first, while this process is small
            panel(at_the_window)
        chorale_task(3, 5)
        chorale_task(6, 100)
        max_order()
        growth()
        refusal()
        product(home)
