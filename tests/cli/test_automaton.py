import re
from decimal import Decimal

import pytest

from chimp_studio.cli import main
from chimp_studio.engine import text_automaton

KALIKIMAKA = ["automaton", "KALIKIMAKA", "--unit", "letters"]
CANNER = ["automaton", " can you can a can\tas a canner  can can a can\n", "--unit", "words"]


@pytest.mark.parametrize(
    ("words", "printed"),
    [
        ([*KALIKIMAKA, "--count-length", "8"], "216"),
        ([*KALIKIMAKA, "--count-length", "8", "--max-copy", "3"], "56"),
        ([*CANNER, "--count-length", "8", "--max-copy", "3"], "637"),
        (["automaton", "e\u0301\u00e9", "--unit", "letters", "--count-length", "1"], "1"),
        ([*KALIKIMAKA, "--max-copy", "3", "--accepts", "AK"], "Accepted."),
        (
            [*KALIKIMAKA, "--max-copy", "3", "--accepts", "MALIK"],
            "Rejected: “ALIK” copies 4 letters in a row.",
        ),
        ([*CANNER, "--accepts", "a can a a"], "Rejected: “a a” is not in the text."),
    ],
)
def test_a_question_gets_one_line(words, printed, capsys):
    assert main(words) == 0
    assert capsys.readouterr() == (printed + "\n", "")


def test_a_count_is_exact_however_large(capsys):
    assert main(["automaton", "abc", "--unit", "letters", "--order", "0", "--count-length", "10000"]) == 0
    assert Decimal(capsys.readouterr().out) == 3**10_000


def test_a_count_that_would_take_long_is_refused_with_the_longest_that_would_not(capsys, monkeypatch):
    monkeypatch.setattr(text_automaton, "_MOST_WORK", 1e6)
    asked = [*KALIKIMAKA, "--max-copy", "3", "--count-length"]
    assert main([*asked, "10000"]) == 2
    most = int(re.search(r"length of ([\d,]+);", capsys.readouterr().err)[1].replace(",", ""))
    assert [main([*asked, str(length)]) for length in (most, most + 1)] == [0, 2]


def test_each_step_is_written_as_a_file(tmp_path, capsys):
    assert main([*KALIKIMAKA, "--max-copy", "3", "--dot", str(tmp_path / "new")]) == 0
    assert capsys.readouterr().out.splitlines()[4] == "4\t24\t17"
    names = sorted(path.name for path in (tmp_path / "new").iterdir())
    assert names == ["1-markov.dot", "2-trie.dot", "3-cross-prefix.dot", "4-max-order.dot"]


@pytest.mark.parametrize(
    "words",
    [
        ["automaton", " ", "--unit", "words"],
        [*KALIKIMAKA, "--max-copy", "0"],
        [*KALIKIMAKA, "--count-length", "-1"],
        [*KALIKIMAKA, "--dot", __file__],
        ["automaton", "ab" * 5000, "--unit", "letters", "--max-copy", "201"],
    ],
)
def test_bad_input_gets_one_sentence(words, capsys):
    assert main(words) == 2
    printed = capsys.readouterr()
    assert not printed.out and len(printed.err.splitlines()) == 1
