import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from chimp_studio.document.project import Project
from chimp_studio.errors import InputError
from chimp_studio.models.controls import Controls, Manner
from chimp_studio.models.studio.examples import why_unfit
from chimp_studio.models.studio.style_file import built_in, encode, read_style
from chimp_studio.models.studio.training import train
from chimp_studio.music import Syllable
from chimp_studio.worker import tasks
from chimp_studio.workspace.composing import take_task
from tests.compose.pieces import copies_in, frame, piece
from tests.pieces import is_full


@pytest.fixture(scope="module")
def plain_hymns():
    secrets = {"title": "Secret", "composer": "Secret", "verses": ((Syllable(0, "Secret"),),)}
    hymns = (piece(4, seed=seed, manner=Manner(ornament=-1)) for seed in range(3))
    return {f"Secret/{number}.chimp": replace(hymn, **secrets) for number, hymn in enumerate(hymns)}


@pytest.fixture(scope="module")
def style_file(plain_hymns, tmp_path_factory):
    path = tmp_path_factory.mktemp("style") / "plain.style"
    path.write_bytes(encode(train(plain_hymns)))
    return path


def test_a_style_pulls_the_music_its_way_by_its_weight(style_file):
    def off_beat(weight):
        scores = [piece(8, seed=seed, style=str(style_file), style_weight=weight) for seed in range(6)]
        return sum(note.start % 48 > 0 for score in scores for voice in score.voices for note in voice)

    assert off_beat(0) > off_beat(0.5) > off_beat(1)


def test_copies_of_the_styles_pieces_are_found(style_file, plain_hymns):
    assert "piece 2" in {
        copy.source for copy in copies_in(plain_hymns["Secret/1.chimp"], Controls(style=str(style_file)))
    }


def test_without_its_style_file_a_project_writes_as_bach(tmp_path):
    assert piece(style=str(tmp_path / "gone.style")) == piece()


@pytest.mark.parametrize("keep", [0, 10, 5000, -30])
def test_a_damaged_style_is_refused(style_file, tmp_path, keep):
    (tmp_path / "cut.style").write_bytes(style_file.read_bytes()[:keep])
    with pytest.raises(InputError, match="damaged"):
        read_style(tmp_path / "cut.style")


@pytest.mark.parametrize(
    "spoiled",
    [
        {"version": np.array("one")},
        {"prior.kind": np.array(1e30)},
        {"pieces": np.frombuffer(b'{"hymn": {"bars": []}}', np.uint8)},
    ],
)
def test_a_style_with_impossible_contents_is_refused(style_file, tmp_path, spoiled):
    with np.load(style_file) as arrays:
        np.savez(tmp_path / "odd.npz", **{**arrays, **spoiled})
    with pytest.raises(InputError, match="damaged"):
        read_style(tmp_path / "odd.npz")


@pytest.mark.parametrize(("mark", "offset"), [(b"PK\x01\x02", 6), (b"PK\x01\x02", 10), (b"PK\x05\x06", 19)])
def test_a_style_with_a_damaged_table_of_contents_is_refused(style_file, tmp_path, mark, offset):
    data = bytearray(style_file.read_bytes())
    data[data.rindex(mark) + offset] = 0xF3
    (tmp_path / "odd.style").write_bytes(data)
    with pytest.raises(InputError, match="damaged"):
        read_style(tmp_path / "odd.style")


def test_a_style_of_format_version_1_opens():
    style = read_style(Path(__file__).parent / "version_1.style")
    assert list(style.pieces) == ["hymn"]
    assert is_full(piece(style=str(Path(__file__).parent / "version_1.style")))


def test_a_style_of_format_version_2_opens():
    path = Path(__file__).parent / "version_2.style"
    assert list(read_style(path).pieces) == ["piece 1"]
    assert is_full(piece(style=str(path)))


def test_a_style_holds_no_name_title_or_word_of_its_pieces(style_file):
    with np.load(style_file) as arrays:
        assert not any(b"Secret" in arrays[name].tobytes() for name in arrays)


def test_training_needs_four_parts():
    assert why_unfit(frame()) == "it has no soprano or alto or tenor or bass"
    with pytest.raises(InputError, match="no four-part piece"):
        train({"empty": frame()})


def test_a_take_written_in_advance_is_not_used_once_its_style_is_trained_again(style_file, tmp_path):
    path = tmp_path / "mine.style"
    path.write_bytes(style_file.read_bytes())
    project = Project(frame(4), Controls(style=str(path), style_weight=1))
    task = take_task(project)
    old = tasks.perform(project, (task,))
    tasks.precompute(project, task)
    path.write_bytes(encode(built_in("bach")))
    os.utime(path, (0, 0))
    assert tasks.perform(project, (task,)) == tasks.perform(project, (task,)) != old
