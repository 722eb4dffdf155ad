"""Each feature of the words through the library, the command line and the window, at two sizes.

`--full` checks more stanzas, and adds the real books in `../shared`. The workers import this module too,
so whatever they do not need is imported late.
"""

import itertools
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from random import Random

import numpy as np
import psutil

from chimp_studio.document import words_setting, words_writing
from chimp_studio.document.words import TuneShape, with_words
from chimp_studio.music import Key, Meter
from chimp_studio.text.controls import WordControls
from chimp_studio.text.lyrics.stanza import write_stanza
from chimp_studio.text.model import scripture
from chimp_studio.text.model.library import open_library
from chimp_studio.text.pinning import with_pins
from chimp_studio.text.quotes import find_quotes
from chimp_studio.text.singing.underlay import stops, text_of
from chimp_studio.text.verse import metre_lines, rhyme_groups
from chimp_studio.text.wordplay.mnemonics import mnemonics
from chimp_studio.text.wordplay.twisters import twisters
from tests.benchmarks.bench_window import private_home, studio
from tests.benchmarks.measuring import command, library, peak_memory, resident, row, spread, timed

TEXTS = Path(__file__).parents[3] / "shared" / "data" / "texts"
PINS = ["light", "grace", "river", "morning", "mercy", "snow", "alone", "today", "robot", "rejoice", "stone"]
ITEMS = PINS * 3
FULL = "--full" in sys.argv
SHAPE = TuneShape(Key(), Meter())
RANDOM = Random(1)
NUMBERS = itertools.count()


def book_file(folder, size):
    """A new file, and so one that is not in the cache, of the first `size` words of the built-in books."""
    corpus = scripture.corpus()
    words = corpus.shown[corpus.word[corpus.text[:size]]]
    lines = [" ".join(line) + "." for line in np.split(words, corpus.starts[corpus.starts < size][1:])]
    path = folder / f"book-{next(NUMBERS)}.txt"
    path.write_text("\n\n".join(lines), "utf-8")
    return str(path)


def only(path):
    return WordControls(scripture=False, books=(str(path),))


def sung_piece(bars, controls):
    from tests.pieces import chorale

    project = replace(chorale(bars), words=controls)
    return words_writing.write_verse(project).into(project)


def typed(project, verses):
    lines = text_of(project.score.verses[0], project.score).splitlines()
    return "\n\n".join(["\n".join(lines[:4])] * verses)


def places(project, count):
    """Anywhere at all, as a musician might: against the stress, or on the rhyme."""
    return RANDOM.choices([stop.tick for stop in stops(project.score, 0)], k=count)


def bench_pins(name, project, target=""):
    pins = library(
        lambda tick: words_writing.pin_words(project, 0, tick, RANDOM.choice(PINS)), places(project, 40)
    )
    row(f"Library: a pinned word, {name}", pins, target)
    fitting = library(partial(words_writing.suggest, project, 0), places(project, 20))
    row(f"Library: the words that fit a place, {name}", fitting)


def bench_verses(name, project):
    text = text_of(project.score.verses[0], project.score)
    for what, job in {
        "a new verse": lambda seed: words_writing.write_verse(with_words(project, seed=seed)),
        "laying a typed verse": lambda _: words_setting.lay_words(project, text),
        "finding copied words": lambda _: find_quotes(project.score.verses, project.words),
    }.items():
        row(f"Library: {what}, {name}", library(job, range(2)))


def bench_library(pieces, size):
    words_writing.warm(pieces[1])
    usual, lines, items = pieces[1], metre_lines("CM"), ITEMS[: 3 * size]
    bench_pins(f"{16 * size} bars", pieces[size], "p95 100 ms")
    bench_verses(f"{16 * size} bars", pieces[size])
    for what, job in {
        f"the frame of a tune for {4 * size} lines": lambda _: words_setting.frame_for_words(
            usual, typed(usual, size), SHAPE
        ),
        f"the words of a hymn of {4 * size} lines": lambda seed: words_setting.frame_for_hymn(
            usual, lines, size, SHAPE._replace(seed=seed)
        ),
        f"mnemonics for {len(items)} words": lambda seed: mnemonics(items, WordControls(seed=seed), 12),
        f"twisters of {len(items)} words, counted": lambda seed: twisters(
            "sbp"[seed], len(items), WordControls(order=1), 12
        ),
    }.items():
        row(f"Library: {what}", library(job, range(3)))


def bench_commands(pieces, size, folder):
    from chimp_studio import formats

    piece, text, out = folder / "piece.chimp", folder / "verses.txt", ("-o", folder / "out.mid")
    formats.write(pieces[size], piece)
    text.write_text(typed(pieces[1], size), "utf-8")
    book = book_file(folder, 20_000 * size)
    for what, arguments in {
        f"lyrics of {4 * size} lines": ("lyrics", "--count", size),
        f"a stanza from a new book of {20_000 * size:,} words": ("lyrics", "--corpus", book),
        "the same from the cache": ("lyrics", "--corpus", book),
        f"a hymn of {4 * size} lines": ("hymn", "--verses", size, *out),
        f"a tune for {4 * size} lines": ("tune", text, *out),
        f"a verse under {16 * size} bars": ("under", piece, *out),
        f"a mnemonic for {3 * size} words": ("mnemonic", *ITEMS[: 3 * size]),
        f"a twister of {3 * size} words": ("twister", "s", "--length", 3 * size),
    }.items():
        row(f"Command line: {what}", command("words", *arguments, "--seed", 1, statuses=(0,)))


def words_worker(musician):
    return psutil.Process(musician.workspace.jobs.workers["words"].pid)


def bench_typing(musician, count):
    from chimp_studio.ui.words.controller import Place

    lane, times = musician.window.words, []
    for tick in places(musician.workspace.project, count):
        lane.edit_at(Place(0, tick))
        musician.type(RANDOM.choice(PINS))
        musician.rest()
        answered = partial(musician.until, lambda: not lane.controller.typed)
        times.append(timed(partial(musician.press, "Return"), answered, lane.repaint))
        musician.workspace.undo()
    return spread(times)


def bench_window(musician, pieces, size, folder):
    from chimp_studio.ui.dialogs.base import Dialog

    def measure(what, *steps):
        with peak_memory() as peak:
            seconds = timed(*steps, musician.rest)
        dialogs = [each for each in musician.window.findChildren(Dialog) if each.isVisible()]
        assert not dialogs, dialogs[0].problem.text()
        row(f"Window: {what}", f"{1000 * seconds:.0f} ms, {max(peak.megabytes, resident()):.0f} MB in all")

    def ask(name, fill):
        musician.window.commands[name].trigger()
        dialog = musician.dialog()
        fill(dialog)
        musician.window.may_discard = lambda: True
        return dialog.go.click

    controller, text = musician.window.words.controller, typed(pieces[1], size)
    musician.workspace.load(pieces[size], None)
    musician.come_back()
    musician.rest()
    measure(f"a new verse, {16 * size} bars", controller.add_verse)
    row(f"Window: from Enter to the painted word, {16 * size} bars", bench_typing(musician, 25), "p95 100 ms")
    row("Window: the words process, after those pins", f"{resident(words_worker(musician)):.0f} MB")
    measure(
        f"laying {4 * size} typed lines", ask("type_words", lambda dialog: dialog.text.setPlainText(text))
    )
    measure(
        f"a tune for {4 * size} lines", ask("start_from_words", lambda dialog: dialog.text.setPlainText(text))
    )
    measure(f"a hymn of {4 * size} lines", ask("write_hymn", lambda dialog: dialog.verses.setValue(size)))
    panel = musician.window.show_panel("wordplay")
    panel.items.setText(" ".join(ITEMS[: 3 * size]))
    panel.length.setValue(3 * size)
    measure(f"mnemonics for {3 * size} words", panel.mnemonics)
    measure(f"twisters of {3 * size} words", panel.twisters)
    book = book_file(folder, 20_000 * size)
    measure(f"adding a book of {20_000 * size:,} words", partial(controller.add_books, [book]))
    row("Window: the words process, after that book", f"{resident(words_worker(musician)):.0f} MB")


def random_pin(lines, rng):
    """A word from PINS wherever its stress falls on the beat."""
    from tests.text import proofreading

    word, number = rng.choice(PINS), rng.integers(len(lines))
    pattern = proofreading.stresses(proofreading.sounds(word)[0])
    starts = [at for at in range(len(lines[number].beats) - len(pattern)) if (at + pattern.find("1")) % 2]
    return word, number, rng.choice(starts)


def check_stanzas(name, controls, source):
    """Stanzas with a pin, proofread against CMUdict and the books' own text."""
    from tests.text import proofreading

    books, rng, copied = open_library(controls), np.random.default_rng(1), proofreading.runs(source, 6)
    count, right, unread, tallies, times, seen, made = 200 if FULL else 36, 0, 0, [], [], set(), []
    for turn in range(count):
        lines, scheme = metre_lines(("CM", "LM", "SM")[turn % 3]), ("ABCB", "ABAB")[turn % 2]
        word, number, at = random_pin(lines, rng)
        asked = with_pins(lines, [f"{number + 1}:{at + 1}={word}"]), replace(controls, rhyme=scheme)
        times.append(timed(lambda asked=asked: made.append(write_stanza(books, *asked, 5, rng))))
        stanza = made.pop()
        texts = [line.text for line in stanza.lines]
        seen |= {tuple(proofreading.words_in(text)) for text in texts}
        # Where CMUdict cannot say a word, the line's own syllables are all there is to count.
        readable = [
            (text, len(line.beats))
            for text, line in zip(texts, lines, strict=True)
            if proofreading.readings(text)
        ]
        unread += len(texts) - len(readable)
        found = [proofreading.stress_tally(*line) for line in readable]
        tallies += filter(None, found)
        ends = [proofreading.words_in(text)[-1] for text in texts]
        checks = {
            "syllables": all(found) and all(line.complete for line in stanza.lines),
            "rhyme": all(proofreading.rhyme(ends[a], ends[b]) for a, b in rhyme_groups(scheme, 4)),
            "pin": any(each.start == at and each.plain == word for each in stanza.lines[number].words),
            "copy": not proofreading.runs(" ".join(texts), 6) & copied,
        }
        right += all(checks.values())
        if not all(checks.values()):
            print(
                [check for check, passed in checks.items() if not passed], " / ".join(texts), file=sys.stderr
            )
    on, total = np.sum(tallies, axis=0)
    row(
        f"{name}: CM, LM and SM stanzas with right syllables, rhymes and pins, and no copy over 5 words",
        f"{right} of {count}",
        "all",
    )
    row(
        f"{name}: stresses of longer words on the beat, by CMUdict (less {unread} lines that it cannot say)",
        f"{on / total:.1%} of {total}",
        "95%",
    )
    row(f"{name}: distinct lines in those stanzas", f"{len(seen) / (4 * count):.0%}")
    row(f"{name}: a new stanza with a pin", spread(times), "300 ms")


def bench_real_books(name, path):
    row(f"Command line: a stanza from {name}, read anew", command("words", "lyrics", "--corpus", path))
    row("Command line: the same from the cache", command("words", "lyrics", "--corpus", path))
    project = sung_piece(16, only(path))
    words_writing.warm(project)
    bench_pins(name, project)


def main():
    with private_home() as folder:
        row("Command line: a new user's first stanza", command("words", "lyrics", "--seed", 1))
        with ProcessPoolExecutor(1, get_context("spawn")) as apart:  # this process is to be the window's
            pieces = dict(zip((1, 10), apart.map(sung_piece, (16, 160), [WordControls()] * 2), strict=True))
        with studio() as musician:
            for size in pieces:
                bench_window(musician, pieces, size, folder)
        for size in pieces:
            bench_library(pieces, size)
            bench_commands(pieces, size, folder)
        source = " | ".join(line for book in scripture.books() for _, line in book.lines)
        check_stanzas("built-in books", WordControls(), source)
        for size in (10_000, 100_000):
            paths = [book_file(folder, size) for _ in range(2)]
            # The second call, which is weighed, would find the first one's book in the cache.
            reading = library(lambda _, paths=paths: open_library(only(paths.pop())), [None])
            row(f"Library: reading a book of {size:,} words", reading)
        if FULL and TEXTS.is_dir():
            bench_real_books("the verse", TEXTS / "verse")
            source = " ".join(path.read_text("utf-8") for path in (TEXTS / "verse").iterdir())
            check_stanzas("the verse", only(TEXTS / "verse"), source)
            bench_real_books("the verse and the novels", TEXTS)


if __name__ == "__main__":
    main()
