import json
import random
from dataclasses import replace

import pytest

from chimp_studio import formats
from chimp_studio.cli import main
from chimp_studio.corpus.bach import bach
from chimp_studio.corpus.catalogue import present
from chimp_studio.document.project import Project
from chimp_studio.formats import tune_books
from chimp_studio.models.collection import corpus_of
from chimp_studio.models.controls import Controls, CopyLimits
from tests.arranging.hymns import arranged
from tests.corpus.disguises import DISGUISES
from tests.corpus.hymn_server import HYMN, archive, only_a_few_folk_tunes, serving_hymns


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CHIMP_STUDIO_HOME", str(tmp_path / "home"))
    (tmp_path / "mine.abc").write_text(HYMN.replace("Made Up", "Mine"))
    lax = Controls(max_copy=CopyLimits(1000, 1000, 1000))
    formats.write(Project(bach()["bwv304"], lax), tmp_path / "lax.chimp")

    def run(*words):
        return main([str(word) for word in words]), *capsys.readouterr()

    return run


def test_a_piece_does_not_set_its_own_limits_but_the_command_may(run):
    status, out, _ = run("check", "lax.chimp")
    assert status == 1 and "melody notes as in BWV 304" in out and "Too much to be chance." in out
    assert "against Bach’s chorales (" in out and "12 melody notes and 6 chords" in out
    status, out, _ = run("check", "lax.chimp", "--max-copy", 1000)
    assert status == 0 and "1000 melody notes" in out


def test_music_is_still_compared_where_the_corpus_has_only_texts(run, tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "poem.txt").write_text("A line of verse\n")
    status, out, _ = run("check", "lax.chimp", "--corpus", "texts")
    assert status == 1 and "against Bach’s chorales" in out


def test_a_corpus_of_only_the_piece_itself_is_refused(run, tmp_path):
    (tmp_path / "one").mkdir()
    (tmp_path / "one" / "mine.abc").write_text(HYMN)
    status, _, err = run("check", "one/mine.abc", "--corpus", "one")
    assert status == 2 and "no other piece" in err


def test_the_voices_of_a_copy_are_named(run, tmp_path):
    score = DISGUISES["the lower three under a new soprano"](bach()["bwv304"], random.Random(0))
    formats.write(Project(score), tmp_path / "new.chimp")
    _, out, err = run("check", "new.chimp", "--json")
    (span,) = json.loads(out)["spans"]
    assert (span["kind"], span["voices"], span["source"]) == ("voices", ["alto", "tenor", "bass"], "bwv304")
    assert "chords in the alto, tenor and bass" in span["sentence"] and "Bach’s chorales" in err


def test_downloaded_hymns_are_checked_and_bound_the_hymn_styles(run, monkeypatch):
    assert run("check", "mine.abc")[0] == 0
    assert "download tunes" in run("check", "mine.abc", "--against", "hymns")[2]
    with serving_hymns(monkeypatch):
        assert run("download", "tunes")[0] == 0
    status, out, _ = run("check", "mine.abc")
    assert status == 1 and "Open Hymnal, hymn, Made Up" in out and "the hymn collections (2)" in out
    assert run("check", "mine.abc", "--against", "bach")[0] == 0
    bounds = {style: [each.name for each in corpus_of(Controls(style=style))] for style in (None, "gospel")}
    assert bounds == {None: ["bach"], "gospel": ["bach", "hymns"]}


@pytest.mark.parametrize(
    ("trouble", "sentence"),
    [("cut", "was lost"), ("damaged", "not kept"), ("another commit", "not kept"), ("missing", "error 404")],
)
def test_a_download_that_goes_wrong_keeps_nothing_and_can_be_tried_again(run, monkeypatch, trouble, sentence):
    with serving_hymns(monkeypatch) as server:
        whole, (name, data) = dict(server.files), next(iter(server.files.items()))
        server.cut = 200 if trouble == "cut" else None
        wrong = {"damaged": data.replace(b"Made", b"Maid"), "another commit": archive("hymns-0", HYMN)}
        server.files[name] = None if trouble == "missing" else wrong.get(trouble, data)
        status, _, err = run("download", "tunes")
        assert status == 2 and sentence in err and not present()
        server.files, server.cut = whole, None
        assert run("download", "tunes")[0] == 0 and present() == ("hymns",)


def test_with_no_network_the_archives_can_come_from_a_folder(run, monkeypatch, tmp_path):
    with serving_hymns(monkeypatch) as server:
        for file, data in zip(tune_books.HYMN_BOOKS.files, server.files.values(), strict=True):
            (tmp_path / file.name).write_bytes(data)
    status, _, err = run("download", "tunes")
    assert status == 2 and "cannot be reached" in err
    assert run("download", "tunes", "--from", tmp_path)[0] == 0 and present() == ("hymns",)


def test_the_folk_tunes_are_indexed_once_when_asked_for(run, monkeypatch, tmp_path):
    only_a_few_folk_tunes(monkeypatch)
    assert "Indexing" in run("check", "mine.abc", "--against", "folk")[2]
    folk = corpus_of(Controls(), ["folk"])[1]
    reel = folk.piece(folk.names[0])
    formats.write(Project(replace(reel, title="Mine")), tmp_path / "reel.chimp")
    status, out, err = run("check", "reel.chimp")
    assert status == 1 and "Nottingham" in out and "(14 from a folk tune)" in out and not err


def test_an_unknown_collection_is_refused(run):
    status, _, err = run("check", "mine.abc", "--against", "bach,pop")
    assert status == 2 and "bach, hymns and folk" in err


def test_every_section_of_an_arrangement_is_checked(run, tmp_path):
    formats.write(arranged("unison,harmony"), tmp_path / "hymn.chimp")
    spans = json.loads(run("check", "hymn.chimp", "--shortest", 6, "--json")[1])["spans"]
    assert len({span["section"] for span in spans}) == 2
    assert all(span["sentence"].startswith(span["section"]) for span in spans)
