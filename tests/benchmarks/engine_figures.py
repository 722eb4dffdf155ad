"""Redraws the thesis's figures for docs/engine.md: python -m tests.benchmarks.engine_figures"""

import random
from pathlib import Path
from string import ascii_lowercase

import numpy as np
from matplotlib.figure import Figure

from chimp_studio.engine.alphabet import Selection
from chimp_studio.engine.constraints import At
from chimp_studio.engine.hidden import HiddenMarkovModel
from chimp_studio.engine.markov import MarkovModel
from chimp_studio.text.model import scripture
from tests.benchmarks.bench_engine import RNG, best

DOCS = Path(__file__).parents[2] / "docs"
MODELS = {"CHiMP": HiddenMarkovModel, "CoMP": MarkovModel}


def tagged_lines(count):
    corpus = scripture.corpus()
    pairs = list(zip(corpus.tag.tolist(), corpus.words[corpus.word].tolist(), strict=True))
    lines = {tuple(pairs[token] for token in line) for line in np.split(corpus.text, corpus.starts[1:-1])}
    return random.Random(1).sample(sorted(lines), count)


def twisters(model, length):
    """The mean, over the 26 letters, of how many sequences of (tag, word) have every word begin with it."""
    total = 0
    for letter in ascii_lowercase:
        begins = Selection.of(np.array([word[0] == letter for _, word in model.symbols]))
        total += model.constrain(length, [At(t, begins) for t in range(length)], check=False).count()
    return total / len(ascii_lowercase)


def draw_solutions(by_size, by_length):
    lines, sizes, lengths = tagged_lines(10_000), (25, 50, 100, 300, 1000, 3000, 10_000), range(1, 9)
    for name, kind in MODELS.items():
        by_size.loglog(sizes, [twisters(kind(lines[:size]), 3) or np.nan for size in sizes], "o-", label=name)
        model = kind(lines[:300])
        by_length.semilogy(
            lengths, [twisters(model, length) or np.nan for length in lengths], "o-", label=name
        )
    by_size.set(title="Tongue twisters of 3 words", xlabel="Lines in the corpus", ylabel="Solutions")
    by_length.set(title="Tongue twisters from 300 lines", xlabel="Words", ylabel="Solutions")


def times(size, length):
    """Nearly all pairs of `size` hidden and observed symbols occur, and each position allows half."""
    pairs = RNG.integers(size, size=(4 * size * size, 2)).tolist()
    model = HiddenMarkovModel([map(tuple, pairs)], anywhere=True)
    constraints = [At(t, model.select(set(RNG.permutation(size)[::2].tolist()))) for t in range(length)]
    process = model.constrain(length, constraints)
    jobs = lambda: model.constrain(length, constraints), lambda: process.sample(RNG)
    return [best(job, 9) for job in jobs]


def draw_times(by_alphabet, by_length):
    sizes, lengths = range(25, 301, 25), range(100, 1001, 100)
    names = "Compile", "Draw one sequence"
    by_alphabet.plot(sizes, [times(size, 100) for size in sizes], "o-", label=names)
    by_length.plot(lengths, [times(100, length) for length in lengths], "o-", label=names)
    by_alphabet.set(title="CHiMP, 100 positions", xlabel="Alphabet size", ylabel="Time (ms)")
    by_length.set(title="CHiMP, 100 symbols", xlabel="Length", ylabel="Time (ms)")


if __name__ == "__main__":
    for name, draw in (("solutions", draw_solutions), ("times", draw_times)):
        figure = Figure(figsize=(9, 3.4), layout="constrained")
        draw(*figure.subplots(1, 2))
        for axes in figure.axes:
            axes.legend()
            axes.grid(alpha=0.3)
        figure.savefig(DOCS / f"engine-{name}.png", dpi=90)
        print(f"Wrote docs/engine-{name}.png")
