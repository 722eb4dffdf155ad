"""To and from music21's scores. Importing this module imports music21, which takes a third of a second."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from io import StringIO

from chimp_studio.formats.options import Printing
from chimp_studio.formats.writing import musicxml
from chimp_studio.music import Score

# music21 would ask the musician to install matplotlib, which only its graphs need.
with redirect_stderr(StringIO()):
    from music21 import stream
    from music21.musicxml.m21ToXml import GeneralObjectExporter
    from music21.musicxml.xmlToM21 import MusicXMLImporter


@contextmanager
def quietly() -> Iterator[None]:
    """music21 prints its doubts, in terms that mean nothing to a musician."""
    with warnings.catch_warnings(), redirect_stdout(StringIO()), redirect_stderr(StringIO()):
        warnings.simplefilter("ignore")
        yield


def to_stream(score: Score, printing: Printing) -> stream.Score:
    importer = MusicXMLImporter()
    importer.xmlText = musicxml.document(score, printing)
    importer.parseXMLText()
    return importer.stream


def as_musicxml(music: stream.Stream) -> bytes:
    return GeneralObjectExporter(music).parse()
