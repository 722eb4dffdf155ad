import codecs
from dataclasses import replace

import numpy as np
import pytest

from chimp_studio.errors import InputError
from chimp_studio.text.lyrics.stanza import write_stanza
from chimp_studio.text.lyrics.suggestions import suggest
from chimp_studio.text.lyrics.weights import closest_token
from chimp_studio.text.model import grammar
from chimp_studio.text.model.grammar import LineKind
from chimp_studio.text.model.library import open_library
from chimp_studio.text.pinning import with_pins
from chimp_studio.text.verse import metre_lines, rhyme_groups
from tests.text import proofreading
from tests.text.shelf import GRACE, corpus_of, psalms, psalter


def write(controls=None, metre="CM", pins=(), hints=(), seed=1, max_copy=5):
    controls = controls or psalms()
    lines = with_pins(metre_lines(metre), pins, hints)
    return write_stanza(open_library(controls), lines, controls, max_copy, np.random.default_rng(seed))


def words(stanza):
    return [word.plain for line in stanza.lines for word in line.words]


def at(stanza, line, syllable):
    return next(word for word in stanza.lines[line - 1].words if word.start < syllable <= word.end)


@pytest.mark.parametrize(
    ("metre", "scheme", "model", "max_copy"),
    [
        ("CM", "ABCB", "studio", 5),
        ("LM", "AABB", "studio", 3),
        ("SM", "ABAB", "studio", 2),
        ("CMD", "ABCB", "studio", 5),
        ("LM", "AAAA", "studio", 5),
        ("CM", "ABCB", "comp", 5),
        ("CM", "ABAB", "chimp", 4),
    ],
)
def test_stanzas_pass_an_independent_reading(metre, scheme, model, max_copy):
    copied = proofreading.runs(psalter().read_text("utf-8"), max_copy + 1)
    for seed in range(2):
        stanza = write(psalms(rhyme=scheme, model=model), metre, seed=seed, max_copy=max_copy)
        texts = [line.text for line in stanza.lines]
        for line in stanza.lines:
            on, total = proofreading.stress_tally(line.text, len(line.beats))
            assert on == total and line.complete and line.text[0].isupper()
        for first, *others in rhyme_groups(scheme, len(texts)):
            ends = [stanza.lines[number].words[-1].plain for number in (first, *others)]
            assert all(proofreading.rhyme(ends[0], end) for end in ends[1:]) and len({*ends}) == len(ends)
        assert not proofreading.runs(" ".join(texts), max_copy + 1) & copied


def test_a_seed_repeats_its_stanza_and_another_does_not():
    assert write(seed=4) == write(seed=4) != write(seed=5)


@pytest.mark.parametrize("word", ["mercy", "robot", "the", "o'er", "hallelujah", "incomprehensibility", "42"])
def test_any_word_can_be_pinned_with_or_against_its_stress(word):
    for syllable in (1, 2) if len(word) < 12 else (1,):
        stanza = write(pins=[f"1:{syllable}={word}"])
        pinned = [(each.start + 1, each.plain) for line in stanza.lines for each in line.pins]
        assert pinned == [(syllable, word)] and all(line.complete for line in stanza.lines)


def test_hints_themes_and_bans():
    controls = psalms(themes=("river", "morning star"), banned=("Lord", "thee", "God"))
    hints = [("part", "1:8=noun"), ("letter", "3:2=w"), ("rhyme", "2:6=night")]
    for seed in range(4):
        stanza = write(controls, hints=hints, seed=seed)
        corpus = open_library(controls).corpus
        assert "river" in words(stanza) and "morning star" in " ".join(words(stanza))
        assert not {"lord", "lord's", "thee", "god"} & {*words(stanza)}
        assert any(tag.startswith("N") for tag in corpus.tag[corpus.tokens(at(stanza, 1, 8).plain)])
        assert at(stanza, 3, 2).plain.startswith("w") and proofreading.rhyme(at(stanza, 2, 6).plain, "night")
        assert not any(line.pins for line in stanza.lines)


def test_a_pin_changes_its_own_line_and_its_partner_only_for_the_rhyme():
    controls, before = psalms(), write().lines

    def changed(number, parts, start):
        lines = [line.pinning([parts], start) if n == number else line for n, line in enumerate(before)]
        after = write_stanza(
            open_library(controls), lines, controls, 5, np.random.default_rng(1), {number}, True
        )
        assert proofreading.rhyme(after.lines[1].words[-1].plain, after.lines[3].words[-1].plain)
        return {n for n in range(4) if after.lines[n] != before[n]}

    assert changed(0, ("bright",), 3) == {0}
    assert changed(1, ("now",), 1) == {1}
    assert changed(1, ("gold",), 5) == {1, 3}


def test_a_pinned_copy_is_left_alone_and_not_made_longer():
    stanza = write(metre="10.10", pins=["1:1=The Lord is my shepherd; I shall"])
    assert words(stanza)[:7] == proofreading.words_in("The Lord is my shepherd; I shall")
    assert words(stanza)[7] != "not"


def test_a_rhyme_that_the_corpus_lacks_comes_from_common_english():
    stanza = write(psalms(rhyme="ABAB"), "8.7.8.7", ["1:7=glory"])
    assert stanza.lines[2].words[-1].plain == "story" and not stanza.notes and not stanza.lines[2].pins


def test_a_rhyme_that_has_to_give_is_named():
    assert write(pins=["2:5=orange"]).notes == ("The books have no perfect rhyme for lines 2 and 4.",)
    assert "do not rhyme" in write(pins=["2:6=day", "4:6=night"]).notes[0]


def test_slurs_are_never_written_even_by_a_corpus_that_is_full_of_them(tmp_path):
    slur = codecs.decode("tlcfl", "rot13")
    controls = corpus_of(tmp_path, GRACE + f"The {slur} came to see the light\nI saw the {slur} go\n" * 30)
    for model in ("studio", "chimp"):
        assert slur not in words(write(replace(controls, model=model, order=1)))


def test_a_tiny_corpus_still_writes_and_an_impossible_wish_is_named(tmp_path):
    controls = corpus_of(tmp_path, GRACE)
    assert all(line.complete for line in write(controls, pins=["1:2=hallelujah"]).lines)
    with pytest.raises(InputError, match="no word that begins with “z”"):
        write(controls, hints=[("letter", "1:1=z")])
    with pytest.raises(InputError, match="both a theme and banned"):
        write(replace(controls, themes=("Grace",), banned=("grace",)))


@pytest.mark.parametrize(
    ("pins", "message"),
    [
        (["1:8=glory"], "room for 1"),
        (["5:1=a"], "has 4 lines"),
        (["2:7=a"], "has 6 syllables"),
        (["1:1=glory", "1:2=be"], "overlaps"),
        (["grace"], "not a pin"),
        (["1:1=!"], "no word"),
    ],
)
def test_bad_pins_are_named(pins, message):
    with pytest.raises(InputError, match=message):
        with_pins(metre_lines("CM"), pins)


def test_the_words_that_fit_are_ranked_and_keep_the_rhyme():
    controls, stanza = psalms(), write(pins=["2:6=light"])
    last = stanza.lines[3].words[-1]
    found = suggest(open_library(controls), stanza.lines, 3, last.start, controls, 5)
    chances = [each.probability for each in found]
    assert chances == sorted(chances, reverse=True) and sum(chances) == pytest.approx(1)
    assert all(proofreading.rhyme("".join(each.parts).lower(), "light") for each in found)


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("the glory of the heavens is great", LineKind.STATEMENT),
        ("the glory of the heavens are great", LineKind.BROKEN),
        ("thou hast heard my voice", LineKind.STATEMENT),
        ("thou hath heard my voice", LineKind.BROKEN),
        ("and i will sing", LineKind.SEQUEL),
        ("in the house of god", LineKind.ADJUNCT),
        ("in the house of", LineKind.BROKEN),
    ],
)
def test_the_grammar_sees_a_whole_clause(line, kind):
    library = open_library(psalms())
    assert (
        grammar.classify(
            "".join(library.letters[closest_token(library.corpus, word)] for word in line.split())
        )
        == kind
    )
