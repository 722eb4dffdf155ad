"""`check`: list the spans that a piece copies from a corpus, and mark its voice leading."""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from chimp_studio.cli import marking, reading, steering
from chimp_studio.cli.options import between
from chimp_studio.corpus.catalogue import BACH, FOLDER, FOLK, HYMNS, OPTIONAL, STYLE, TITLES, present
from chimp_studio.corpus.limits import CopyLimits
from chimp_studio.document.arrangement import as_project, sections_of, titles
from chimp_studio.document.project import Project
from chimp_studio.engine.conflicts import listed
from chimp_studio.errors import InputError
from chimp_studio.formats.folder import files_in, read_folder
from chimp_studio.formats.references import without_missing
from chimp_studio.harmony.findings import Copy
from chimp_studio.music import Score, position
from chimp_studio.workspace.copy_report import (
    NOTHING,
    copy_extent,
    copy_odds,
    copy_source,
    limits_text,
    quote_odds,
    ranked,
)

if TYPE_CHECKING:
    from chimp_studio.corpus.copies import Collections

_COLLECTIONS = (BACH, *OPTIONAL)
_HOW_TO_ADD = {HYMNS: "“download tunes” adds the hymns", FOLK: "“--against folk” indexes the folk tunes"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a project, MusicXML, MIDI, ABC or kern")
    parser.add_argument("--corpus", type=Path, metavar="PATH", help="your own pieces or .txt files instead")
    parser.add_argument(
        "--against",
        type=_collections,
        metavar="NAMES",
        help=f"some of {','.join(_COLLECTIONS)}; by default all that are on this computer",
    )
    steering.add_copy_limits(parser, least=2)
    parser.add_argument(
        "--shortest", type=between(3, 1000), metavar="N", help="also list runs of N notes or more"
    )
    parser.add_argument("--faults", action="store_true", help="also mark the voice leading")
    marking.add_rules(parser)
    parser.add_argument("--json", action="store_true")
    reading.add_reading(parser)


def _collections(text: str) -> list[str]:
    names = [name.strip() for name in text.lower().split(",")]
    if not set(names) <= set(_COLLECTIONS):
        raise argparse.ArgumentTypeError(f"name some of {listed(_COLLECTIONS)}, with commas between")
    return [name for name in _COLLECTIONS if name in names]


def run(arguments: argparse.Namespace) -> int:
    from chimp_studio.compose.review import review
    from chimp_studio.corpus.copies import find_copies

    project, missing = without_missing(reading.read(arguments.file, arguments))
    for sentence in missing:
        print(f"{sentence} The check goes on without it.", file=sys.stderr)
    # The piece under suspicion does not set its own limits.
    controls = steering.with_copy_limits(replace(project.controls, max_copy=CopyLimits()), arguments)
    project = replace(project, controls=controls)
    texts = [p for p in files_in(arguments.corpus) if p.suffix.lower() == ".txt"] if arguments.corpus else []
    corpus = _corpus(project, arguments, texts)
    spans, marks, remarks = [], [], []
    for title, section in _sections(project):
        score = section.score
        copies = find_copies(score, corpus, controls.max_copy, arguments.shortest)
        found = [_described(copy, score) for copy in ranked(copies)]
        found += _quotes(replace(project, score=score), arguments, texts)
        faults = review(score, section.controls, arguments.rules).faults if arguments.faults else []
        named, heading = ({"section": title}, f"{title}. ") if title else ({}, "")
        spans += [span | named | {"sentence": heading + span["sentence"]} for span in found]
        marks += [marking.described(fault, score) | named for fault in faults]
        remarks += [heading + marking.line(fault, score) for fault in faults]
    checked = _checked(project, corpus, arguments, texts)
    if arguments.json:
        print(*checked, sep="\n", file=sys.stderr)
        print(json.dumps({"spans": spans} | ({"faults": marks} if arguments.faults else {})))
    else:
        print(*([span["sentence"] for span in spans] or [NOTHING]), *remarks, *checked, sep="\n")
    return int(any(span["over_limit"] for span in spans))


def _sections(project: Project) -> list[tuple[str, Project]]:
    """Those of an arrangement, with their titles; or the piece, with none."""
    return [*zip(titles(project), map(as_project, sections_of(project)), strict=True)] or [("", project)]


def _corpus(project: Project, arguments: argparse.Namespace, texts: list[Path]) -> "Collections":
    """Pieces in `--corpus` take the place of the collections, but for those that are named too."""
    from chimp_studio.corpus.copies import Collections
    from chimp_studio.corpus.index import Collection
    from chimp_studio.models.collection import corpus_of

    own = _pieces(arguments, texts) if arguments.corpus else {}
    names = arguments.against or ([] if own else [BACH, *present()])
    if HYMNS in names and HYMNS not in present():
        raise InputError("The hymn collections are not here yet: run “chimp-studio download tunes” once.")
    if FOLK in names and FOLK not in present():
        _index_folk_tunes()
    found = corpus_of(project.controls, [name for name in names if name in OPTIONAL]) if names else ()
    chosen = [each for each in found if each.name in (*names, STYLE)]
    return Collections(chosen + ([Collection.of(FOLDER, own)] if own else []))


def _index_folk_tunes() -> None:
    from chimp_studio.formats.tune_books import index_folk_tunes

    def show(share: float) -> None:
        if (tenth := int(10 * share)) not in shown:
            shown.add(tenth)
            print(f"{10 * tenth:3}%", file=sys.stderr, flush=True)

    shown = {0}
    print("Indexing the folk tunes, which is needed only once. Ctrl+C stops it.", file=sys.stderr)
    index_folk_tunes(show)


def _pieces(arguments: argparse.Namespace, texts: list[Path]) -> dict[str, Score]:
    scores, skipped = read_folder(arguments.corpus)
    # A piece that lies in its own corpus is no copy of itself.
    itself = arguments.file.resolve()
    others = {name: score for name, score in scores.items() if (arguments.corpus / name).resolve() != itself}
    if not others and not texts:
        raise InputError(
            f"“{arguments.corpus}” holds no {'other ' * bool(scores)}piece or text that can be read."
        )
    for name, sentence in skipped.items():
        if not name.lower().endswith(".txt"):
            print(sentence, file=sys.stderr)
    return others


def _checked(
    project: Project, corpus: "Collections", arguments: argparse.Namespace, texts: list[Path]
) -> list[str]:
    """What was compared with what, and by which limits."""
    named, limits = TITLES | {FOLDER: f"“{arguments.corpus}”"}, project.controls.max_copy
    names = [each.name for each in corpus]
    sources = listed([f"{named[each.name]} ({len(each.names):,})" for each in corpus])
    lines = [f"The music was checked against {sources}.", limits_text(limits, names)]
    if any(any(section.score.verses) for _, section in _sections(project)):
        books = f"the texts in “{arguments.corpus}”" if texts else "the built-in books"
        books += " and the project’s own" * bool(project.words.books and not texts)
        lines.append(f"The words were checked against {books}, with a limit of {limits.words}.")
    absent = [_HOW_TO_ADD[name] for name in OPTIONAL if name not in present()]
    if absent and not (arguments.against or arguments.corpus):
        lines.append(f"To check against more: {listed(absent)}.")
    return lines


def _at(score: Score, tick: int) -> dict[str, float]:
    return dict(zip(("bar", "beat"), position(score.bars, tick), strict=True))


def _described(copy: Copy, score: Score) -> dict[str, Any]:
    match = f"{copy_extent(copy, score)} as in {copy_source(copy)}"
    return {
        "kind": "voices" if copy.kind in ("voices", "trio") else "melody",
        "outline": copy.kind == "outline",
        "length": copy.length,
        "voices": [score.choir[voice].name for voice in copy.voices],
        "collection": copy.collection,
        "source": copy.source,
        "title": copy.title,
        "source_bar": copy.bar,
        **_at(score, copy.start),
        "over_limit": copy.over_limit,
        "chance": float(f"{copy.chance:.2g}"),
        "sentence": f"From {score.where(copy.start)}: {match}. {copy_odds(copy)}",
    }


def _quotes(project: Project, arguments: argparse.Namespace, texts: list[Path]) -> list[dict[str, Any]]:
    score = project.score
    if not any(score.verses):
        return []
    from chimp_studio.text.quotes import find_quotes

    words = replace(project.words, books=tuple(map(str, texts)) or project.words.books, scripture=not texts)
    return [
        {
            "kind": "words",
            "length": quote.length,
            "source": quote.source,
            "text": quote.text,
            "verse": quote.verse + 1,
            **_at(score, quote.start),
            "over_limit": quote.over_limit,
            "chance": float(f"{quote.chance:.2g}"),
            "sentence": f"From {score.where(quote.start)}: “{quote.text}” as in {quote.source}. "
            + quote_odds(quote),
        }
        for quote in find_quotes(score.verses, words, project.controls.max_copy.words, arguments.shortest)
    ]
