"""The About box: the version, and what the program is for."""

from importlib.metadata import version

from PySide6.QtWidgets import QMessageBox, QWidget


def show_about(parent: QWidget) -> None:
    QMessageBox.about(
        parent,
        "About CHiMP Studio",
        f"CHiMP Studio {version('chimp-studio')}\n\n"
        "Pin notes and words, and a constrained hidden Markov model writes the rest for your choir. "
        "It has learned from Bach’s chorales, as encoded in the music21 corpus, and from hymns "
        "of the Open Hymnal Project (Brian Dumont) and of freehymns, transcribed from The Cyber Hymnal.",
    )
