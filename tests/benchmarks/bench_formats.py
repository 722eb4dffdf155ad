"""Opening, saving, exporting and engraving: through the library, the command line and the window.

Most imports are made late because each worker imports this module too.
"""

from functools import partial

from chimp_studio import formats
from tests.benchmarks.bench_window import pause, private_home, studio
from tests.benchmarks.measuring import command, library, peak_memory, row, spread, timed

SIZES = 16, 160  # bars, each with three verses
READ = ".chimp", ".musicxml", ".mxl", ".mid", ".abc", ".krn"
WRITTEN = ".chimp", ".musicxml", ".mid", ".pdf", ".svg", ".png", ".wav"


def write_samples(folder, bars):
    from tests.formats.pieces import hymn

    project = hymn(bars, verses=3)
    for extension in READ[:4]:
        formats.write(project, folder / f"{bars}{extension}")
    lines = ("G2 AB|cB A/B/c|", "D2 FG|GG FE|", "B,2 DD|ED DC|", "G,2 D,G,|C,G, D,A,,|")
    voices = "".join(f"V:{number}\n" + f"{line}\n" * (bars // 2) for number, line in enumerate(lines, 1))
    (folder / f"{bars}.abc").write_text(f"X:1\nM:4/4\nL:1/4\nK:G\n{voices}")
    bar = "4G\t4B\t4d\t4g\n4D\t4A\t4f#\t4a\n" * 2 + "=\t=\t=\t=\n"
    (folder / f"{bars}.krn").write_text(
        "**kern\t**kern\t**kern\t**kern\n*M4/4\t*\t*\t*\n" + bar * bars + "*-\t*-\t*-\t*-\n"
    )


def through_the_library(folder, bars):
    for extension in READ:
        times = library(formats.read, [folder / f"{bars}{extension}"] * 3)
        row(f"`formats.read` {extension}, {bars} bars", times, "1 s" * (bars == 16))
    write = partial(formats.write, formats.read(folder / f"{bars}.chimp").project)
    for extension in WRITTEN:
        times = library(write, [folder / f"out{extension}"] * (3 if bars == 16 else 1))
        row(f"`formats.write` {extension}, {bars} bars", times)


def through_the_command_line(folder, bars):
    for source, out in zip(READ, (".pdf", ".mid", ".png", ".mxl", ".chimp", ".wav"), strict=True):
        took = command("convert", folder / f"{bars}{source}", "-o", folder / f"out{out}", statuses=[0])
        row(f"`convert` {source} to {out}, {bars} bars", took, "1 s" * (bars == 16))


def refusals(folder):
    from tests.formats.pieces import musicxml, notes, played, save_midi

    wide = musicxml({"": [notes("C4 " * 170)] * 1990})
    texts = {
        "60 MB of MusicXML": ("a.xml", wide.ljust(60_000_000)),
        f"{len(wide) // 10**6} MB of MusicXML, cut short": ("b.xml", wide[:-100]),
        "20,000 bars of MusicXML": ("c.xml", musicxml({"": [notes("C4 D4 E4 F4")] * 20_000})),
        "20,000 bars of ABC": ("d.abc", "X:1\nK:C\n" + "CDEFGABc|\n" * 20_000),
    }
    for name, text in texts.values():
        (folder / name).write_text(text)
    save_midi(folder / "e.mid", played((beat, 1, 60) for beat in range(100_000)))
    for what, (name, _) in (texts | {"25,000 bars of MIDI": ("e.mid", "")}).items():
        took = command("convert", folder / name, "-o", folder / "out.mid", statuses=[2])
        row(f"`convert` refuses {what}", took, "2 s")


def through_the_window(musician, folder, bars):
    from chimp_studio.ui.files.export_job import export
    from chimp_studio.ui.files.importing import import_file

    window = musician.window

    def open_file(path):
        opened = []
        import_file(window, path, lambda project: opened.append(musician.workspace.load(project)))
        musician.until(lambda: opened)

    def write_file(path):
        export(window, path, formats.Printing())
        musician.until(lambda: not musician.workspace.jobs.pending() and path.exists())

    jobs = [("open", open_file, f"{bars}{kind}") for kind in (".abc", ".krn", ".mid", ".musicxml")]
    jobs += [("export", write_file, f"window-{bars}{kind}") for kind in (".musicxml", ".mid", ".pdf", ".wav")]
    with peak_memory() as peak:
        for verb, job, name in jobs:
            took = f"{1000 * timed(partial(job, folder / name)):.0f} ms"
            row(f"Window: {verb} {(folder / name).suffix}, {bars} bars", took, "1 s" * (bars == 16))
            musician.rest()
    row(f"Peak memory of all processes in those, {bars} bars", f"{peak.megabytes:.0f} MB")


def engraving(musician, bars):
    from chimp_studio.document.pins import pin_note
    from chimp_studio.music import QUARTER, Note
    from tests.formats.pieces import hymn

    workspace, window = musician.workspace, musician.window

    def engraved():
        view = window.score_view
        musician.until(lambda: not workspace.busy and view.score is workspace.score and view.up_to_date)

    def pin(number):
        note = Note((1 + number % 12) * QUARTER, QUARTER, 67 + number % 5 * 2)
        workspace.apply(pin_note(workspace.project, 0, note))

    def scroll():
        bar = window.score_view.verticalScrollBar()
        bar.setValue((bar.value() + 40) % (bar.maximum() + 1))
        musician.until(lambda: True)

    pins, frames = [], []
    with peak_memory() as peak:
        took = timed(lambda: workspace.load(hymn(bars, verses=3)), lambda: window.set_view("both"), engraved)
        for number in range(40):
            musician.rest()
            pins.append(timed(partial(pin, number), engraved))
        for _ in range(120):
            pause(0.016)
            frames.append(timed(scroll))
    row(f"First sight of the engraved score, {bars} bars", f"{1000 * took:.0f} ms")
    row(f"Pin to engraved notes, {bars} bars", f"{spread(pins)}, {peak.megabytes:.0f} MB", "200 ms")
    row(f"Scrolling the engraved score, a frame, {bars} bars", spread(frames), "16 ms")


def main():
    with private_home() as folder:
        for bars in SIZES:
            write_samples(folder, bars)
            through_the_command_line(folder, bars)
        with studio() as musician:
            for bars in SIZES:
                through_the_window(musician, folder, bars)
            for bars in (16, 400):
                engraving(musician, bars)
            # After the window, whose memory it would add to, but with its application for the printing.
            for bars in SIZES:
                through_the_library(folder, bars)
        refusals(folder)


if __name__ == "__main__":
    main()
