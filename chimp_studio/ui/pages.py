"""The pages of the side panel, as data: one for each of five jobs, and the details that those link to."""

from typing import NamedTuple


class Page(NamedTuple):
    """`panel` names a class under `ui`, which is imported when the page is first shown.

    A job has an icon, and with it a tab. `fields` are the names of controls that the search goes straight to.
    """

    title: str
    panel: str
    menu: str
    keys: tuple[str, ...] = ()
    summary: str = ""
    icon: str = ""
    links: tuple[str, ...] = ()
    fields: tuple[str, ...] = ()


_RESEARCH = "Tools/Research"
_VIEW = "View/Page"
PAGES = {
    "harmonise": Page(
        "Harmonise my tune",
        "panels.harmonise:HarmonisePanel",
        _VIEW,
        ("Shift+F1",),
        icon="harmonise",
        links=("piece", "selection", "style"),
        fields=("Choir", "Tune in the"),
    ),
    "compose": Page(
        "Compose",
        "panels.compose:ComposePanel",
        _VIEW,
        ("Shift+F2",),
        icon="piece",
        links=("selection", "takes", "piece", "style", "copies"),
        fields=("Safe to adventurous", "Plain to florid"),
    ),
    "words": Page(
        "Write words",
        "words.panel:WordsPanel",
        _VIEW,
        ("Shift+F3", "Ctrl+Shift+F7"),
        icon="words",
        links=("word_choice", "books"),
        fields=("About", "Diction"),
    ),
    "arrange": Page(
        "Arrange and rehearse",
        "panels.arrange:ArrangePanel",
        _VIEW,
        ("Shift+F4",),
        icon="choir",
        links=("mixer", "midi", "piece"),
    ),
    "marks": Page(
        "Mark an exercise",
        "panels.marks:MarksPanel",
        _VIEW,
        ("Shift+F5", "Ctrl+Shift+F5"),
        icon="marks",
        links=("why",),
    ),
    "selection": Page(
        "Selection",
        "panels.selection:SelectionPanel",
        _VIEW,
        ("Ctrl+Shift+F1",),
        "pins, chords, cadences",
        fields=("Cadence", "Phrase’s key"),
    ),
    "piece": Page(
        "Piece",
        "panels.piece:PiecePanel",
        _VIEW,
        ("Ctrl+Shift+F2",),
        "title, key, tempo, ranges",
        fields=("Title", "Key", "Time", "Bars", "Tempo", "Seed"),
    ),
    "takes": Page("Takes", "panels.takes:TakesPanel", _VIEW, ("Ctrl+Shift+F3",), "compare and keep"),
    "copies": Page("Copies", "panels.copies:CopiesPanel", _VIEW, ("Ctrl+Shift+F4",), "is it original?"),
    "style": Page("Style", "panels.style:StylePanel", _VIEW, ("Ctrl+Shift+F6",), "choose, or train your own"),
    "word_choice": Page(
        "Word choice",
        "words.choice_panel:WordChoicePanel",
        _VIEW,
        summary="rhyme, words to avoid",
        fields=("Rhyme", "Must appear", "Never write"),
    ),
    "books": Page("Books", "words.books_panel:BooksPanel", _VIEW, summary="sources, copied words"),
    "mixer": Page("Mixer", "playing.mixer:MixerPanel", _VIEW, ("Ctrl+Shift+F9",), "sounds, volume, solo"),
    "midi": Page("MIDI", "playing.midi:MidiPanel", _VIEW, ("Ctrl+Shift+F10",), "keyboard and recording"),
    "why": Page("Why this chord?", "teaching.why_panel:WhyPanel", _VIEW, ("Ctrl+I", "Ctrl+Shift+F12")),
    "models": Page("Thesis models", "panels.models:ModelsPanel", _RESEARCH),
    "automaton": Page("Automaton", "panels.automaton:AutomatonPanel", _RESEARCH, ("Ctrl+Shift+F11",)),
    "wordplay": Page("Wordplay", "words.wordplay:WordplayPanel", _RESEARCH, ("Ctrl+Shift+F8",)),
}
JOBS = tuple(name for name, page in PAGES.items() if page.icon)


def route(name: str) -> str:
    """Where a musician finds a page."""
    if name in JOBS:
        return "Tab at the right"
    jobs = (f"{PAGES[job].title} page" for job in JOBS if name in PAGES[job].links)
    return next(jobs, PAGES[name].menu.replace("/", " > "))
