"""The tiny model has no sense, so whatever a stanza keeps is kept by the constraints."""

import numpy as np
import pytest

from chimp_studio.cli import main
from chimp_studio.errors import InputError
from chimp_studio.text import writing
from chimp_studio.text.controls import WordControls
from chimp_studio.text.language import critic, prompts
from chimp_studio.text.language.themes import place_themes
from chimp_studio.text.pinning import typed_lines, with_pins
from chimp_studio.text.stanzas import Request
from chimp_studio.text.verse import metre_lines
from chimp_studio.text.wordplay.mnemonics import mnemonics
from chimp_studio.text.wordplay.twisters import twisters
from tests.language.checking import faults, with_demands
from tests.text import proofreading
from tests.text.shelf import corpus_of

CM = metre_lines("CM")
VERSE = [
    "The morning sun is on the hill,",
    "The birds begin to sing,",
    "I walk beside the quiet stream",
    "And greet the early spring.",
]
pytestmark = pytest.mark.usefixtures("model")


def write(request, seed=0, **options):
    return writing.write(request, np.random.default_rng(seed), **options)


def texts(lines):
    return [line.text for line in lines]


@pytest.mark.parametrize("seed", range(6))
def test_every_demand_is_kept(seed):
    plain = Request(metre_lines(("CM", "LM", "7.7.7.7 D")[seed % 3]), WordControls(about="the sea"))
    request = with_demands(plain, np.random.default_rng(seed), "bsmg")
    stanza = write(request, seed)
    unrhymed = [fault for fault in faults(request, stanza.lines) if fault.startswith("rhyme")]
    assert faults(request, stanza.lines) == unrhymed and bool(unrhymed) == bool(stanza.notes)


def test_a_couplet_that_the_critic_dislikes_is_tried_again_and_the_better_kept(monkeypatch):
    rounds = []

    def judge(model, passages):
        rounds.extend([passages] if passages else [])
        return [critic.Verdict(-9.0 if len(rounds) == 1 else 0.0, 0.0, True)] * len(passages)

    monkeypatch.setattr(critic, "judge", judge)
    first, second = texts(write(Request(metre_lines("4.4"), WordControls(rhyme="AA"))).lines)
    assert len(rounds) == 2 and first[-1] in ",;" and second[-1] in ".!?"
    assert second in {passage.lines[1] for passage in rounds[1]}


def test_a_theme_that_came_early_is_not_forced_in_again():
    request = Request(CM, WordControls(themes=("green river",)))
    themed, _ = place_themes(request, range(4), np.random.default_rng(0))
    assert [n for n, line in themed.items() if line.themes] == [2]
    assert all(way.text == "green river" for way in themed[2].ways(typed_lines(VERSE[:2])))
    assert themed[2].ways(typed_lines(["The green river runs"])) == [CM[2]]


def test_four_lines_share_one_rhyme_with_four_words():
    request = Request(CM, WordControls(rhyme="AAAA"))
    lines = write(request).lines
    assert not faults(request, lines) and len({line.words[-1].plain for line in lines}) == 4


def test_lines_are_reported_as_they_are_written_and_a_seed_repeats():
    heard, request = [], Request(CM, WordControls())
    stanza = write(request, progress=heard.append)
    assert [sum(line.complete for line in lines) for lines in heard] == [1, 2, 3, 4]
    assert heard[-1] == stanza.lines == write(request).lines != write(request, 1).lines


def test_what_it_would_write_is_avoided_once_it_is_in_a_book(tmp_path):
    free = " ".join(texts(write(Request(CM, WordControls())).lines))
    request = Request(CM, corpus_of(tmp_path, free), max_copy=2)
    assert not faults(request, write(request).lines, proofreading.runs(free, 3))


def test_no_copy_runs_on_into_the_next_lines_pins(tmp_path):
    lines = with_pins(CM, ["2:1=green apple"])
    last = write(Request(lines, WordControls(about="x"))).lines[0].words[-1].plain
    request = Request(lines, corpus_of(tmp_path, f"{last} green apple.", about="x"), max_copy=2)
    assert write(request).lines[0].words[-1].plain != last


@pytest.mark.parametrize(
    ("line", "rhymes"),
    [("The gentle wind", {"sinned", "thinned"}), ("We have to wind", {"kind", "find", "mind"})],
)
def test_a_word_with_two_sounds_rhymes_as_its_line_says_it(line, rhymes):
    lines = typed_lines([line], metre_lines("4.4"))
    assert write(Request(lines, WordControls(rhyme="AA"))).lines[1].words[-1].plain in rhymes


def test_a_word_whose_sound_depends_on_its_tense_is_no_rhyme():
    lines = typed_lines(["I lay in bed", "I love to sing"], metre_lines("4.4"))
    found = {parts for parts, _ in writing.suggest(Request(lines, WordControls(rhyme="AA")), 1, 3)}
    assert ("red",) in found and ("read",) not in found


def test_a_small_word_rhymes_as_it_is_sung_and_not_as_it_is_mumbled():
    def last_words(text):
        lines = typed_lines([text, "I love to sing"], metre_lines("4.4"))
        return {parts for parts, _ in writing.suggest(Request(lines, WordControls(rhyme="AA")), 1, 3)}

    assert last_words("I sing of her") == {("stir",)} and last_words("I walk the shore") == {("for",)}
    assert last_words("What is it for") == {("shore",)}


def test_a_rhyme_that_cannot_be_had_is_named():
    stanza = write(Request(with_pins(CM, ["2:5=silver"]), WordControls()))
    assert len(stanza.notes) == 1 and stanza.notes[0].endswith("rhyme for lines 2 and 4.")


def test_an_impossible_request_names_its_cause():
    with pytest.raises(InputError, match="knows no word that begins with “x”"):
        write(Request(with_pins(CM, [], [("letter", "1:2=x")]), WordControls()))


def test_the_model_reads_the_subject_the_last_verse_and_the_musicians_lines():
    before = [[line.words for line in typed_lines(["An older verse"])]]
    request = Request(typed_lines(VERSE[:2], CM), WordControls(diction="children"), before=before)
    rows = "".join(prompts.before_line(request, "my cat", 2, ["fur", "verse", "paws", "milk"])).splitlines()
    assert rows == ["Subject: my cat", "An older verse", "", "Next verse (fur, paws)", *VERSE[:2]]


def test_alternatives_for_a_last_word_keep_its_syllables_and_its_rhyme():
    found = writing.suggest(Request(typed_lines(VERSE, CM), WordControls(banned=("king",))), 3, 5)
    assert {parts for parts, _ in found} == {("ring",), ("bring",), ("wing",)}
    assert sum(share for _, share in found) == pytest.approx(1)


def test_a_line_is_finished_in_several_ways_and_no_other_changes():
    request = Request(typed_lines(VERSE, CM), WordControls())
    found = writing.other_lines(request, 3, np.random.default_rng(0), "And hear")
    assert len({stanza.lines[3].text for stanza in found}) == len(found) > 1
    for lines, _ in found:
        assert texts(lines)[:3] == VERSE[:3] and lines[3].text.startswith("And hear") and lines[3].complete
        assert proofreading.rhyme(lines[3].words[-1].plain, "sing")


def test_wordplay_has_the_right_initials():
    controls, items = WordControls(model="language"), list("abdefglmrsxw")
    for sentence in mnemonics(items, controls, 3).sentences:
        assert [word[0] for word in proofreading.words_in(sentence)] == items
    found = twisters("sh", 4, controls, 3).sentences
    assert [[word[:2] for word in proofreading.words_in(each)] for each in found] == [["sh"] * 4] * 3


def test_the_command_line_writes_and_suggests(capsys, tmp_path):
    assert main(["words", "lyrics", "--about", "the sea", "--pin", "1:2=zebra", "--seed", "1"]) == 0
    rows = capsys.readouterr().out.splitlines()
    assert len(rows) == 4 and "zebra" in rows[0]
    (tmp_path / "verse.txt").write_text("\n".join([*VERSE[:3], "And hear"]))
    assert main(["words", "suggest", str(tmp_path / "verse.txt"), "--line", "4", "--meter", "CM"]) == 0
    rows = capsys.readouterr().out.splitlines()
    assert rows and all(row.startswith("And hear") for row in rows)


def test_a_subject_without_the_model_says_how_to_get_it(capsys, tmp_path, monkeypatch):
    monkeypatch.setenv("CHIMP_STUDIO_HOME", str(tmp_path))
    assert main(["words", "lyrics", "--about", "the sea"]) == 2
    assert "download language-model" in capsys.readouterr().err
