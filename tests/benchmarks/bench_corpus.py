"""A folder of the musician's own pieces: learning a style from it, and checking a piece against it."""

from tests.benchmarks.bench_window import private_home, studio
from tests.benchmarks.measuring import command, library, peak_memory, row, timed


def fill(folder, count):
    from chimp_studio import formats
    from chimp_studio.corpus.bach import bach
    from chimp_studio.document.project import Project

    folder.mkdir()
    for title, score in list(bach().items())[:count]:
        formats.write(Project(score), folder / f"{title}.musicxml")


def through_the_window(musician, folder, what):
    def measure(job, *steps):
        with peak_memory() as peak:
            seconds = timed(*steps)
        row(f"Window: {job} {what}", f"{seconds:.2f} s, {peak.megabytes:.0f} MB")

    panel, jobs = musician.open_panel("copies"), musician.workspace.jobs
    musician.will_answer(folder)
    measure("check against", lambda: musician.click(panel.against), musician.rest)
    assert musician.workspace.analysis.corpus_folder
    musician.come_back()
    musician.click(panel.against)

    musician.window.commands["train"].trigger()
    dialog = musician.dialog()
    dialog.folder.setText(str(folder))
    musician.will_answer(folder.with_suffix(".style"))
    measure(
        "train on", lambda: musician.click(dialog.go), lambda: musician.until(lambda: not jobs.pending(), 600)
    )
    assert dialog.bar.value() == 100
    dialog.close()
    musician.come_back()


def without_the_window(folder, what):
    from chimp_studio.corpus.bach import bach
    from chimp_studio.corpus.copies import Collections, find_copies
    from chimp_studio.corpus.index import Collection
    from chimp_studio.corpus.limits import CopyLimits
    from chimp_studio.formats.folder import read_folder
    from chimp_studio.formats.styles import train_style

    piece, style = min(folder.iterdir()), folder.with_suffix(".style")
    row(f"Command line: check against {what}", command("check", piece, "--corpus", folder))
    row(
        f"Command line: train on {what}",
        command("train", folder, "-o", style, statuses=(0,)),
        "8 s" * (folder.name == "30"),
    )
    checked = library(
        lambda score: find_copies(
            score, Collections([Collection.of("folder", read_folder(folder)[0])]), CopyLimits()
        ),
        [bach()[piece.stem]],
    )
    row(f"Library: check against {what}", checked)
    with peak_memory() as peak:
        seconds = timed(lambda: train_style(folder, style))
    row(f"Library: train on {what}", f"{seconds:.2f} s, {peak.megabytes:.0f} MB with this benchmark’s own")


def main():
    with private_home() as home:
        folders = {f"{count} MusicXML files": home / str(count) for count in (3, 30, 300)}
        for folder in folders.values():
            fill(folder, int(folder.name))
        with studio() as musician:
            for what, folder in folders.items():
                through_the_window(musician, folder, what)
        for what, folder in folders.items():
            folder.with_suffix(".style").unlink()
            without_the_window(folder, what)


if __name__ == "__main__":
    main()
