from string import ascii_lowercase

import pytest

from chimp_studio.errors import InputError
from chimp_studio.text.model.library import open_library
from chimp_studio.text.wordplay.mnemonics import mnemonics
from chimp_studio.text.wordplay.twisters import twisters
from tests.text import proofreading
from tests.text.shelf import corpus_of, psalms, psalter


def initials(sentence):
    return "".join(word[0] for word in sentence.lower().split())


@pytest.mark.parametrize("model", ["studio", "comp", "chimp"])
@pytest.mark.parametrize("order", [0, 1, 2])
def test_a_hard_list_gets_an_answer_from_every_model(model, order):
    found = mnemonics(["Neolithic", "Xia", "Shang", "Zhou", "Qin"], psalms(model=model, order=order), 5)
    assert found.sentences and {*map(initials, found.sentences)} == {"nxszq"}
    assert len({*found.sentences}) == len(found.sentences) and "Xerxes" in found.notes[0]


@pytest.mark.parametrize("letters", ["mvemjsun", "lgrmmsatrrs" * 2])
def test_a_long_list_is_divided_into_short_clauses(letters):
    found = mnemonics([*letters], psalms(), 8).sentences
    assert len({*found}) == 8 and {*map(initials, found)} == {letters}
    assert all(3 <= len(clause.split()) <= 6 for clause in found[0].split(";"))


def test_no_copy_runs_from_one_clause_into_the_next():
    copied = proofreading.runs(psalter().read_text("utf-8"), 3)
    for sentence in mnemonics([*"ptlptlpt"], psalms(), 30, max_copy=2).sentences:
        assert not proofreading.runs(sentence, 3) & copied


def test_the_thesis_example_and_its_back_off(tmp_path):
    controls = corpus_of(tmp_path, "She offered no argument.\nHe offered nothing at all.\n", model="comp")
    assert mnemonics(["Stream", "Once", "Non", "Arahant"], controls, 1) == (["She offered no argument"], [])
    assert mnemonics(["A", "S"], controls, 1).notes == ["Order 2 has no solution, so these are of order 0."]


def test_the_extra_constraints_of_each_order():
    for sentence in mnemonics([*"tbas"], psalms(order=1, model="comp"), 10).sentences:
        assert min(map(len, sentence.split())) >= 4
    for sentence in mnemonics([*"iwpt"], psalms(order=2, model="comp"), 10).sentences:
        assert sentence.split()[-1] not in ("the", "thee", "them", "to", "thy")


def test_a_template_sets_each_part_of_speech():
    corpus = open_library(psalms()).corpus
    for sentence in mnemonics([*"gms"], psalms(), 5, template="adjective noun verb").sentences:
        for word, letter in zip(sentence.lower().split(), "ANV", strict=True):
            assert any(tag.startswith(letter) for tag in corpus.tag[corpus.tokens(word)])
    with pytest.raises(InputError, match="template has 1"):
        mnemonics([*"gms"], psalms(), 5, template="noun")


def test_every_letter_gives_a_twister_or_says_why_not():
    for letter in ascii_lowercase.replace("x", ""):
        assert initials(twisters(letter, 6, psalms(order=1), 1).sentences[0]) == letter * 6
    with pytest.raises(InputError, match="no word that begins with “x”"):
        twisters("X", 6, psalms(), 1)
