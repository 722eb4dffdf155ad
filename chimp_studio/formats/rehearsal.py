"""Writes a folder of rehearsal tracks, with a page that holds them all."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

from chimp_studio.document.arrangement_following import performed
from chimp_studio.document.markings import set_tempo
from chimp_studio.document.project import Project
from chimp_studio.errors import InputError
from chimp_studio.files import write_atomically
from chimp_studio.formats import rehearsal_page, sound
from chimp_studio.formats.rehearsal_files import RehearsalChoices, paths
from chimp_studio.music import Score
from chimp_studio.playback import rehearsal, rendering

LONGEST_MINUTES = 20  # the page of a longer piece would be too large for a phone

_Encoders = Sequence[sound.Mp3Encoder | sound.WavEncoder]  # one for each track, or none


def prepared(project: Project, title: str, sound_name: str) -> Project:
    """All of an arrangement, and all the verses. `title` serves if the piece has none."""
    project = performed(project)
    mixer = project.mixer.with_sound_for(project.score.choir, sound_name).with_singing(verse=None)
    return replace(project, score=replace(project.score, title=project.score.title or title), mixer=mixer)


def export(
    project: Project,
    folder: Path,
    choices: RehearsalChoices,
    progress: Callable[[float], object] = lambda share: None,
) -> list[str]:
    project = set_tempo(prepared(project, choices.title, choices.sound), choices.tempo).project
    return write(project, folder, choices.kind, progress)


def write(
    project: Project,
    folder: Path,
    kind: str = "mp3",
    progress: Callable[[float], object] = lambda share: None,
) -> list[str]:
    """Returns what the musician should know. No file is touched until every track has been made."""
    project = performed(project)
    score, minutes = project.score, rendering.minutes(project, rehearsal.verses(project))
    if not any(map(score.sounding, score.choir.indices)):
        raise InputError("The piece has no notes to rehearse.")
    if minutes > LONGEST_MINUTES:
        raise InputError(
            f"With its verses the piece lasts {minutes:.0f} minutes, and a rehearsal track may last "
            f"{LONGEST_MINUTES}; choose one verse or a quicker tempo."
        )
    folder.mkdir(parents=True, exist_ok=True)
    pictures = rehearsal_page.engrave(score)
    with TemporaryDirectory() as drafts, ExitStack() as stack:
        settings = [_channels_and_tags(score, number) for number in range(len(rehearsal.tracks(score)))]
        mp3s = [sound.Mp3Encoder(*each) for each in settings]  # the page needs them in any case
        wavs = [
            stack.enter_context(closing(sound.WavEncoder(*each, Path(drafts, f"{number}.wav"))))
            for number, each in enumerate(settings if kind == "wav" else ())
        ]
        _record(project, [mp3s, wavs], lambda seconds: progress(min(1.0, seconds / 60 / minutes)))
        recordings = [each.finish() for each in mp3s]
        *files, page = paths(score, folder, kind)
        for path, data in zip(files, map(sound.WavEncoder.finish, wavs) if wavs else recordings, strict=True):
            write_atomically(path, data)
        write_atomically(page, rehearsal_page.page(score, pictures, recordings))
    return sound.remarks(project)


def _channels_and_tags(score: Score, number: int) -> tuple[int, dict[str, str]]:
    track = rehearsal.tracks(score)[number]
    title = f"{score.title or 'Untitled'} - {track.name}"
    tags = {"title": title, "album": score.title, "artist": score.composer, "tracknumber": str(number + 1)}
    return 1 if track.balance == rehearsal.ALONE else 2, tags


def _record(project: Project, kinds: list[_Encoders], reached: Callable[[int], object]) -> None:
    """Other threads encode each second while the next is being sung."""
    with ThreadPoolExecutor() as pool:
        jobs: list[Future[None]] = []
        for second, blocks in enumerate(zip_longest(*rehearsal.record(project))):
            for job in jobs:
                job.result()
            jobs = [
                pool.submit(encoder.write, block)
                for encoders in kinds
                for block, encoder in zip(blocks, encoders, strict=False)
                if block is not None
            ]
            reached(second)
        for job in jobs:
            job.result()
