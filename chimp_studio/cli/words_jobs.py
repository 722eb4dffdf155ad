"""What each job of `words` does."""

import argparse
import re
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from chimp_studio.cli import files, reading
from chimp_studio.cli.steering import first_seed
from chimp_studio.document import words_setting, words_writing
from chimp_studio.document.project import Project
from chimp_studio.document.revising import with_controls
from chimp_studio.document.words import TuneShape, with_words
from chimp_studio.errors import InputError
from chimp_studio.models.controls import CopyLimits
from chimp_studio.music import Choir, Key, Meter, Score
from chimp_studio.text import books, gutenberg, writing
from chimp_studio.text.controls import WordControls
from chimp_studio.text.language import catalogue, loading
from chimp_studio.text.model.library import open_library
from chimp_studio.text.pasted import read_pasted
from chimp_studio.text.pinning import typed_lines, with_pins
from chimp_studio.text.singing.underlay import text_of
from chimp_studio.text.spelling import split_list
from chimp_studio.text.stanzas import Request
from chimp_studio.text.verse import Line, Word, metre_lines, scheme_letters
from chimp_studio.text.wordplay.mnemonics import mnemonics
from chimp_studio.text.wordplay.twisters import twisters

_RECENT = 200  # words, so that a stanza does not repeat those just before it


def _lyrics(arguments: argparse.Namespace) -> None:
    lines, controls = _lines(arguments), _controls(arguments)
    joint, recent = "-" * arguments.hyphens, deque[Word](maxlen=_RECENT)
    for number in range(arguments.count):
        request = Request(lines, controls, _limit(arguments), recent=[word.plain for word in recent])
        stanza = writing.write(request, np.random.default_rng([controls.seed, number]))
        recent += (word for line in stanza.lines for word in line.words)
        _tell(stanza.notes)
        rows = (" ".join(joint.join(word.parts) for word in line.words) for line in stanza.lines)
        print("\n" * bool(number) + "\n".join(rows), flush=True)


def _suggest(arguments: argparse.Namespace) -> None:
    verses = read_pasted(books.read_text(arguments.text)).stanzas
    verse, number = (arguments.verse or len(verses)) - 1, arguments.line - 1
    if not 0 <= verse < len(verses):
        raise InputError(f"There is no verse {max(verse, 0) + 1} in {arguments.text.name}.")
    lines = typed_lines(verses[verse], metre_lines(arguments.meter) if arguments.meter else ())
    if number >= len(lines):
        raise InputError(f"That verse has {len(lines)} lines; give --meter to have more.")
    others = [[line.words for line in typed_lines(each)] for each in verses]
    controls, words = _controls(arguments), lines[number].words
    request = Request(lines, controls, _limit(arguments), before=others[:verse], after=others[verse + 1 :])
    if not arguments.word:
        found = writing.other_lines(
            request, number, np.random.default_rng(controls.seed), like=arguments.like
        )
        rows = [stanza.lines[number].text for stanza in found]
    elif arguments.word <= len(words):
        rows = [
            "".join(each.parts) for each in writing.suggest(request, number, words[arguments.word - 1].start)
        ]
    else:
        raise InputError(f"Line {arguments.line} has {len(words)} words.")
    _print_sentences(rows[: arguments.count], arguments.count)


def _hymn(arguments: argparse.Namespace) -> None:
    lines, results = _lines(arguments), list(_results(arguments, "hymn", []))
    shapes = [_shape(arguments, seed) for seed, _ in results]
    like = with_controls(_styled(arguments), max_copy=CopyLimits(words=_limit(arguments)))
    like = replace(like, words=_controls(arguments))
    for shape, (_, path) in zip(shapes, results, strict=True):
        project, notes = words_setting.frame_for_hymn(like, lines, arguments.verses, shape)
        _tell(notes)
        files.write(_composed(project), path, arguments)
        _print_verses(project.score, 0, path != results[0][1])


def _tune(arguments: argparse.Namespace) -> None:
    text = books.read_text(arguments.text)
    _tell(read_pasted(text).notes)
    for seed, path in _results(arguments, arguments.text.stem, [arguments.text]):
        project = words_setting.frame_for_words(_styled(arguments), text, _shape(arguments, seed))
        files.write(_composed(project), path, arguments)


def _under(arguments: argparse.Namespace) -> None:
    piece = reading.read(arguments.piece, arguments)
    if arguments.text:
        paths = files.destinations(arguments, [arguments.piece.stem], [arguments.piece, arguments.text])
        worded = words_setting.replace_words(piece, books.read_text(arguments.text))
        if not worded.verses:
            raise InputError(f"There are no words in {arguments.text.name}.")
        _tell(worded.notes)
        files.write(worded.into(piece), paths[0], arguments)
        return
    limits = piece.controls.max_copy._replace(words=arguments.max_copy or piece.controls.max_copy.words)
    piece = replace(with_controls(piece, max_copy=limits), words=_controls(arguments, piece.words))
    for number, (seed, path) in enumerate(_results(arguments, arguments.piece.stem, [arguments.piece])):
        project = with_words(piece, seed=seed)
        for _ in range(arguments.verses):
            worded = words_writing.write_verse(project)
            _tell(worded.notes)
            project = worded.into(project)
        files.write(project, path, arguments)
        _print_verses(project.score, len(piece.score.verses), bool(number))


def _mnemonic(arguments: argparse.Namespace) -> None:
    items = arguments.items if len(arguments.items) > 1 else split_list(arguments.items[0])
    found = mnemonics(items, _controls(arguments), arguments.count, _limit(arguments), arguments.template)
    _tell(found.notes)
    _print_sentences(found.sentences, arguments.count)


def _twister(arguments: argparse.Namespace) -> None:
    controls = _controls(arguments, WordControls(order=1))
    found = twisters(arguments.letter, arguments.length, controls, arguments.count, _limit(arguments))
    _tell(found.notes)
    _print_sentences(found.sentences, arguments.count)


def _books(arguments: argparse.Namespace) -> None:
    catalogue, numbers = gutenberg.catalogue(), list[int]()
    if not arguments.wanted:
        print(
            "\n".join(
                f"{number:>6}  {shelf:8} {title}, {author}" for number, shelf, title, author in catalogue
            )
        )
    for name in arguments.wanted:
        shelved = [entry.number for entry in catalogue if entry.shelf == name.lower()]
        if not shelved and not re.fullmatch(r"[0-9]{1,6}", name):
            raise InputError(f"“{name}” is not a book’s number, or one of hymnals, poets and novels.")
        numbers += shelved or [int(name)]
    for path in gutenberg.fetch(numbers, lambda share, title: _tell([f"Fetching {title}…"])):
        print(path)


JOBS: dict[str, Callable[[argparse.Namespace], None]] = {
    "lyrics": _lyrics,
    "hymn": _hymn,
    "tune": _tune,
    "under": _under,
    "suggest": _suggest,
    "mnemonic": _mnemonic,
    "twister": _twister,
    "books": _books,
}


def _controls(arguments: argparse.Namespace, base: WordControls | None = None) -> WordControls:
    """The controls that the arguments ask for, with their corpus opened."""
    base = base or WordControls()
    given = {name: getattr(arguments, name, None) for name in ("rhyme", "order", "about", "diction")}
    given["model"] = _model(arguments, base.model)
    controls = replace(base, **{name: value for name, value in given.items() if value is not None})
    controls = replace(
        controls,
        themes=(*base.themes, *getattr(arguments, "theme", ())),
        banned=(*base.banned, *(word for words in arguments.ban for word in split_list(words))),
    )
    if arguments.corpus:
        paths = tuple(str(Path(path).absolute()) for path in arguments.corpus)
        controls = replace(controls, books=paths, scripture=arguments.psalms)
    open_library(controls, lambda share: _tell(["Reading the books, once only…"] * (not share)))
    if download := catalogue.in_use(controls):
        loading.load(download, lambda share: _tell([f"Preparing {download.title}, once only…"] * (not share)))
    return replace(controls, seed=first_seed(arguments))


def _model(arguments: argparse.Namespace, saved: str) -> str:
    """An option that only one kind of model can heed chooses that kind."""
    model = arguments.model or saved
    if arguments.about or arguments.diction:
        if arguments.model not in (None, "studio", *catalogue.BY_MODEL):
            raise InputError(f"--about and --diction need the language model, and not --model {model}.")
        return model if model in catalogue.BY_MODEL else catalogue.downloaded() or "language"
    bookish = arguments.corpus or arguments.order is not None or arguments.job in ("mnemonic", "twister")
    return "books" if model == "studio" and bookish else model


def _limit(arguments: argparse.Namespace) -> int:
    return int(arguments.max_copy or CopyLimits().words)


def _lines(arguments: argparse.Namespace) -> list[Line]:
    lines, letters = metre_lines(arguments.meter), scheme_letters(arguments.rhyme or "")
    if letters and len(lines) % len(letters):
        raise InputError(
            f"The rhyme scheme {letters} has {len(letters)} lines, and the metre has {len(lines)}."
        )
    options = {"part": arguments.part, "letter": arguments.letter, "rhyme": arguments.rhymes_with}
    return with_pins(
        lines, arguments.pin, [(kind, text) for kind, texts in options.items() for text in texts]
    )


def _styled(arguments: argparse.Namespace) -> Project:
    """An empty piece in the style that was asked for."""
    from chimp_studio.cli.steering import chosen_style

    blank = Project(Score(()))
    return with_controls(blank, style=chosen_style(arguments.style)) if arguments.style else blank


def _shape(arguments: argparse.Namespace, seed: int) -> TuneShape:
    key, meter = Key.parse(arguments.key), Meter.parse(arguments.time)
    return TuneShape(key, meter, arguments.form, seed, Choir.parse(arguments.choir))


def _results(arguments: argparse.Namespace, stem: str, inputs: list[Path]) -> Iterator[tuple[int, Path]]:
    """Each result's seed and path."""
    digits = len(str(arguments.count))
    stems = [f"{stem}-{number:0{digits}}" for number in range(1, arguments.count + 1)]
    paths = files.destinations(arguments, stems if arguments.count > 1 else [stem], inputs)
    return ((seed % 2**31, path) for seed, path in enumerate(paths, first_seed(arguments)))


def _composed(project: Project) -> Project:
    from chimp_studio.compose.takes import compose

    return replace(project, score=compose(project.score, project.controls))


def _print_verses(score: Score, first: int, after_others: bool) -> None:
    print("\n" * after_others + "\n\n".join(text_of(verse, score) for verse in score.verses[first:]))


def _print_sentences(sentences: list[str], wanted: int) -> None:
    print("\n".join(sentences))
    if len(sentences) < wanted:
        _tell([f"Only {len(sentences)} could be found."])


def _tell(sentences: Iterable[str]) -> None:
    for sentence in sentences:
        print(sentence, file=sys.stderr)
