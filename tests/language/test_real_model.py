"""With SmolLM2 itself, from the folder that CHIMP_STUDIO_LANGUAGE_MODEL names."""

import os
from pathlib import Path

import numpy as np
import psutil
import pytest

from chimp_studio.cli import main
from chimp_studio.downloads import fetch
from chimp_studio.text import writing
from chimp_studio.text.controls import WordControls
from chimp_studio.text.language import catalogue, critic, loading
from chimp_studio.text.pinning import typed_lines
from chimp_studio.text.singing.underlay import text_of
from chimp_studio.text.stanzas import Request
from chimp_studio.text.verse import metre_lines
from chimp_studio.text.wordplay.mnemonics import mnemonics
from chimp_studio.ui.studio import StudioWindow
from chimp_studio.worker import jobs
from chimp_studio.workspace import Workspace
from tests.language.checking import faults, scripture_runs, with_demands
from tests.language.encoder import guess_subjects
from tests.pieces import chorale
from tests.playback.rig import Rig
from tests.text import proofreading
from tests.ui.musician import Musician

FOLDER = os.environ.get("CHIMP_STUDIO_LANGUAGE_MODEL")
pytestmark = pytest.mark.skipif(
    not FOLDER, reason="CHIMP_STUDIO_LANGUAGE_MODEL is not set; .ci/language-model sets it"
)
CM = metre_lines("CM")
SUBJECTS = ["the harvest", "a storm at sea", "a steam train", "a lullaby", "forgiveness"]


@pytest.fixture(scope="module", autouse=True)
def real(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CHIMP_STUDIO_HOME", str(tmp_path_factory.mktemp("real")))
        fetch(catalogue.STANDARD, Path(FOLDER))
        yield loading.load(catalogue.STANDARD)


def test_the_rounded_model_still_knows_things(real):
    tokenizer = real.network.tokenizer
    context = real.network.start([tokenizer.encode("The capital of France is")])[1]
    assert tokenizer.decode(int(context.following.argmax())) == " Paris"


@pytest.mark.parametrize(("seed", "metre"), [(0, "CM"), (1, "LM"), (2, "8.7.8.7 D")])
def test_a_stanza_keeps_its_demands(seed, metre):
    rng = np.random.default_rng(seed)
    request = with_demands(Request(metre_lines(metre), WordControls(about=SUBJECTS[seed])), rng)
    assert not faults(request, writing.write(request, rng).lines, scripture_runs(request.max_copy + 1))


def test_a_stanzas_subject_shows_without_its_own_words():
    """Each processor rounds in its own way, and so writes other stanzas. One may stray, but hardly two."""
    written = []
    for number, subject in enumerate(SUBJECTS):
        request = Request(CM, WordControls(about=subject))
        verses = (writing.write(request, np.random.default_rng([number, seed])).lines for seed in range(2))
        written.append((subject, " ".join(line.text for lines in verses for line in lines)))
    assert guess_subjects(SUBJECTS, written) == SUBJECTS, written


def test_the_critic_tells_a_natural_couplet_from_a_forced_or_broken_one(real):
    endings = ["Before she went to bed.", "Before she went to red.", "And cup of tea instead her."]
    passages = [critic.JudgedLines(("My sister washed her muddy boots", ending)) for ending in endings]
    good, *bad = (np.exp(verdict.fit) for verdict in critic.judge(real, passages))
    assert good > 0.5 > max(bad)


def test_alternatives_suit_the_words_that_follow():
    def best(text):
        found = writing.suggest(Request(typed_lines([text], CM), WordControls(about="a farm")), 0, 1)
        return {"".join(parts) for parts, _ in found[:4]}

    assert "sun" in best("The thing is shining in the sky") and "sun" not in best(
        "The things are grazing in the field"
    )


def test_a_mnemonic_has_its_initials():
    (sentence,) = mnemonics(list("FCGDAEB"), WordControls(model="language"), 1).sentences
    assert [word[0] for word in proofreading.words_in(sentence)] == list("fcgdaeb")


def test_the_command_line_writes_about_a_name_that_the_model_lacks(capsys):
    assert main(["words", "lyrics", "--about", "my cat Matilda", "--diction", "children", "--seed", "1"]) == 0
    assert {"cat", "matilda"} & set(proofreading.words_in(capsys.readouterr().out))


def test_a_worker_writes_and_is_stopped_and_gives_its_memory_back(qtbot, monkeypatch):
    monkeypatch.delitem(jobs._NICENESS, "words")  # or it would wait for the checks that run beside this one
    window = StudioWindow(Workspace(chorale()), Rig().launch)
    window.guard = None
    poet, controller = Musician(window), window.words.controller
    try:
        poet.press("Ctrl+Shift+W")
        poet.until(lambda: controller.preview, 120)
        window.commands["stop_words"].trigger()
        assert not poet.score.verses
        poet.press("Ctrl+Shift+W")
        poet.until(lambda: poet.score.verses, 120)
        poet.rest()
        assert len(text_of(poet.score.verses[0], poet.score).splitlines()) == 4
        worker = psutil.Process(poet.workspace.jobs.workers["words"].pid)
        controller.unload()
        poet.until(lambda: not worker.is_running())
    finally:
        window.close()
