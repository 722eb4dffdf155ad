"""Retakes the manual's pictures, from the pieces in docs/examples: `python -m tests.ui.pictures`."""

import io
from pathlib import Path

from tests.benchmarks.bench_window import private_home, studio

DOCS = Path(__file__).parents[2] / "docs"
EXAMPLES = DOCS / "examples"
BAR = 192
COLOURS = 128
HYMN_WIDTH, HYMN_MARGIN = 900, 40  # pixels


def save(picture, name, colours=COLOURS):
    from PIL import Image

    picture = picture.convert("RGB").quantize(
        colours, Image.Quantize.MAXCOVERAGE, 2, dither=Image.Dither.NONE
    )
    picture.save(DOCS / "pictures" / f"{name}.png", optimize=True)


def snap(musician, name):
    from PIL import Image
    from PySide6.QtCore import QBuffer

    window, data = musician.window, QBuffer()
    musician.rest()
    window.banner.hide()
    window.hint.hide()
    window.status.clear()
    musician.rest()
    window.grab().save(data, "PNG")
    save(Image.open(io.BytesIO(data.data().data())), name)


def load(musician, project, page, view):
    musician.workspace.load(project)
    musician.window.set_view(view)
    return musician.open_panel(page)


def engrave_hymn(folder):
    from PIL import Image, ImageOps

    from chimp_studio import formats

    formats.write(formats.read(EXAMPLES / "hymn.chimp").project, folder / "hymn.png")
    picture = Image.open(folder / "hymn.png").convert("L")
    picture = ImageOps.expand(picture.crop(ImageOps.invert(picture).getbbox()), HYMN_MARGIN, "white")
    picture.thumbnail((HYMN_WIDTH, picture.height), Image.Resampling.LANCZOS)
    save(picture, "hymn", colours=16)


def retake(musician, folder):
    from PySide6.QtCore import QPoint

    from chimp_studio import cli, formats
    from chimp_studio.files import resource

    def made(command, *options):
        path = folder / f"{command}.chimp"
        cli.main([command, str(EXAMPLES / "my-tune.abc"), "-o", str(path), "--seed", "1", *options])
        return formats.read(path).project

    window, workspace = musician.window, musician.workspace
    window.resize(1280, 660)
    musician.open_panel("compose")
    musician.select_beats(2 * BAR, 4 * BAR)
    musician.press("Ctrl+Shift+R")
    musician.click(musician.open_panel("takes").thumbnails[2])
    musician.press("Space")
    snap(musician, "compose")

    load(musician, made("harmonize", "--style", "hymnal"), "harmonise", "score")
    snap(musician, "harmonise")

    load(musician, made("arrange"), "arrange", "score")
    for _ in range(2):
        musician.press("Alt+PgDown")
        musician.rest()
    snap(musician, "arrange")

    load(musician, formats.read(EXAMPLES / "hymn.chimp").project, "words", "both")
    window.commands["zoom_in"].trigger()
    snap(musician, "words")

    page = load(musician, formats.read(EXAMPLES / "answers" / "ann.abc").project, "marks", "score")
    if not page.drawn.isChecked():
        page.drawn.click()
    musician.rest()
    musician.click(page.marks.viewport(), page.marks.visualItemRect(page.marks.item(0)).center())
    snap(musician, "mark")

    window.set_theme("dark")
    load(musician, formats.read(resource("examples/a-borrowed-tune.chimp")).project, "copies", "roll")
    musician.click(window.copies, QPoint(window.copies.axis.x(workspace.analysis.copies[0].start) + 8, 10))
    musician.press("Esc")
    snap(musician, "copies")


if __name__ == "__main__":
    with private_home() as home, studio() as at_the_window:
        engrave_hymn(home)
        retake(at_the_window, home)
