import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from chimp_studio.files import resource
from chimp_studio.text.language import catalogue, critic, critic_training
from chimp_studio.text.language.critic import JudgedLines

COUPLET = "The morning sun is on the sea,", "The birds begin to sing."


def test_a_couplet_is_read_as_one_sentence_whatever_is_read_beside_it(model):
    other = JudgedLines(("We walk alone", "Below the sky."))
    ((alone, *_),) = critic.read(model, [JudgedLines(COUPLET)])
    _, (among, *_) = critic.read(model, [other, JudgedLines(COUPLET)])
    encode = model.network.tokenizer.encode
    tree, start = model.network.start([encode('She said, "')])
    ((_, chances),) = tree.extend([(start, encode("The morning sun is on the sea, the birds begin to sing"))])
    assert alone[:2] == pytest.approx([chances.sum(), 12], abs=0.1) and among == pytest.approx(alone, abs=0.2)


def test_the_lines_on_both_sides_are_heard(model):
    passages = [
        JudgedLines(COUPLET),
        JudgedLines(COUPLET, before="We walk alone,"),
        JudgedLines(COUPLET, after="We sing."),
    ]
    plain, preceded, followed = critic.judge(model, passages)
    assert plain.sequel == preceded.sequel == 0 > followed.sequel
    assert plain.fit == followed.fit != preceded.fit


def test_the_weights_are_those_of_an_ordinary_logistic_regression(monkeypatch):
    rng, size = np.random.default_rng(0), critic.LIKELIHOODS + 20
    features = rng.normal(3, 2, (60, size))
    features = np.concatenate((features, 6 - features))  # so that the bias, whose priors differ, is 0
    grades = 2 * (features[:, 0] + features[:, -1] > 6)
    monkeypatch.setattr(critic_training, "_LIKELIHOOD_PRIOR", 0.5)
    monkeypatch.setattr(critic_training, "_STATE_PRIOR", 0.5 * size)
    weights = critic_training.fit(features, grades)
    scaled = (features - features.mean(axis=0)) / features.std(axis=0)
    expected = LogisticRegression(C=0.5, tol=1e-8).fit(scaled, grades).decision_function(scaled)
    assert features @ weights[:-1] + weights[-1] == pytest.approx(expected, abs=0.01)


def test_each_model_has_a_critic_and_each_labelled_couplet_two_lines():
    assert all(resource(critic.weights_file(each.name)).is_file() for each in catalogue.BY_MODEL.values())
    couplets = critic_training.labelled_couplets()
    assert {(couplet.grade, len(couplet.lines)) for couplet in couplets} == {(0, 2), (1, 2), (2, 2)}
