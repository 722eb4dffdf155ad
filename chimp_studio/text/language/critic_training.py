"""Learns the critic's weights for a language model from model-labelled couplets.

`python -m chimp_studio.text.language.critic_training [language|language-large]` does so in a few minutes,
and says how well it judges subjects that it has not seen. It must be run whenever the conversion changes.
"""

import io
import sys
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from chimp_studio.engine.arrays import Array
from chimp_studio.files import resource, write_atomically
from chimp_studio.text.language import catalogue, critic
from chimp_studio.text.language.loading import LanguageModel, load

_TARGETS = np.array([0, 0.6, 1])  # how fit to sing a couplet of each grade is
# The variance of the log odds that is expected from each likelihood, and from the whole of the model's state:
_LIKELIHOOD_PRIOR, _STATE_PRIOR = 0.3, 5.0
_NEWTON_STEPS = 8
_AT_ONCE = 16  # couplets
_FOLDS = 8


class LabelledCouplet(NamedTuple):
    """Grade 0 is ungrammatical, senseless or forced; 1 will pass; 2 is good."""

    grade: int
    subject: str
    lines: tuple[str, ...]


def labelled_couplets() -> list[LabelledCouplet]:
    """The file has a line of comment, and then a couplet to a row."""
    rows = (row.split("\t") for row in resource("words/couplets.tsv").read_text("utf-8").splitlines()[1:])
    return [LabelledCouplet(int(grade), subject, tuple(lines)) for grade, subject, *lines in rows]


def features_of(model: LanguageModel, couplets: Sequence[LabelledCouplet]) -> Array:
    rows = []
    for _, alike in groupby(couplets, attrgetter("subject")):
        passages = [critic.JudgedLines(couplet.lines) for couplet in alike]
        for at in range(0, len(passages), _AT_ONCE):
            rows += [reading.features for reading in critic.read(model, passages[at : at + _AT_ONCE])]
    return np.array(rows)


def fit(features: Array, grades: Array) -> Array:
    """Logistic regression with a Gaussian prior, in its dual form since the features outnumber the rows."""
    priors = np.full(features.shape[1], _STATE_PRIOR / features.shape[1])
    priors[: critic.LIKELIHOODS] = _LIKELIHOOD_PRIOR
    centre, scales = features.mean(axis=0), np.sqrt(priors) / (features.std(axis=0) + 1e-6)
    scaled = ((features - centre) * scales).astype(np.float32)
    kernel, odds = scaled @ scaled.T + 1.0, np.zeros(len(grades))
    for _ in range(_NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-odds))
        slopes = chances * (1 - chances)
        duals = np.linalg.solve(kernel + np.diag(1 / slopes), odds + (_TARGETS[grades] - chances) / slopes)
        odds = kernel @ duals
    weights = duals @ scaled * scales
    return np.append(weights, duals.sum() - weights @ centre).astype(np.float32)


def held_out_odds(features: Array, couplets: Sequence[LabelledCouplet]) -> Array:
    """Each couplet's log odds, by weights that were learned without its subject."""
    grades, odds = np.array([couplet.grade for couplet in couplets]), np.zeros(len(couplets))
    folds = np.unique([couplet.subject for couplet in couplets], return_inverse=True)[1] % _FOLDS
    for held in (folds == fold for fold in range(_FOLDS)):
        weights = fit(features[~held], grades[~held])
        odds[held] = features[held] @ weights[:-1] + weights[-1]
    return odds


def main(name: str = "language") -> None:
    model, couplets = load(catalogue.BY_MODEL[name]), labelled_couplets()
    features, grades = features_of(model, couplets), np.array([couplet.grade for couplet in couplets])
    np.save(saved := io.BytesIO(), fit(features, grades))
    write_atomically(resource(critic.weights_file(model.name)), saved.getvalue())
    odds = held_out_odds(features, couplets)
    ordered = np.mean(odds[grades > 0, None] > odds[grades == 0])
    print(f"Of pairs of a bad couplet and a better one, on unseen subjects, it orders {ordered:.0%} rightly.")


if __name__ == "__main__":
    main(*sys.argv[1:])
