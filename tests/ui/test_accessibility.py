"""Every control, on every page and in every dialog, has a name, is reached by Tab and shows the focus."""

from dataclasses import replace
from importlib import import_module
from itertools import combinations
from pkgutil import walk_packages

from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QPlainTextEdit,
    QRadioButton,
    QSlider,
    QTabBar,
    QWidget,
)

from chimp_studio import formats, ui
from chimp_studio.document.mixer import SINGERS
from chimp_studio.document.pins import Edit
from chimp_studio.music import SATB
from chimp_studio.ui.choir_field import ChoirDialog
from chimp_studio.ui.files.import_dialog import ImportDialog
from chimp_studio.ui.pages import PAGES
from chimp_studio.ui.playing.singers import PronunciationDialog
from tests.pieces import chorale

CONTROLS = (
    QAbstractButton
    | QAbstractItemView
    | QAbstractSpinBox
    | QComboBox
    | QLineEdit
    | QPlainTextEdit
    | QSlider
    | QTabBar
)
SYSTEM_DIALOGS = {"open", "open_tune", "open_answer", "save_as", "print"}


def name_of(widget):
    """As a screen reader hears it. On Linux a list's name is its value, and its label is a relation."""
    return widget.accessibleName() or QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)


def is_control(widget):
    part_of_another = isinstance(widget.parent(), CONTROLS)
    # The arrows reach the other buttons of a group.
    other_choice = isinstance(widget, QRadioButton) and not widget.isChecked()
    usable = widget.isVisible() and widget.isEnabled()
    return isinstance(widget, CONTROLS) and usable and not (part_of_another or other_choice)


def faults(musician, part):
    """Tab right round the window, and say what is wrong with the controls of one part of it."""
    reached = set()
    musician.press("Tab")
    while (widget := QApplication.focusWidget()) not in reached:
        reached.add(widget)
        focused = part.isAncestorOf(widget) and widget.grab().toImage()
        musician.press("Tab")
        if focused and focused == widget.grab().toImage():
            yield f"“{name_of(widget)}” does not show the focus"
    mine = [each for each in part.findChildren(QWidget) if each.window() is part.window()]
    controls = [each for each in mine if is_control(each) or each in reached]
    names = [(type(each), name_of(each)) for each in controls]
    assert controls
    for widget, (kind, name) in zip(controls, names, strict=True):
        if not any(map(str.isalpha, name)):
            yield f"a {kind.__name__} has no name"
        elif names.count((kind, name)) > 1:
            yield f"“{name}” names two controls"
        if widget not in reached:
            yield f"“{name}” is not reached by Tab"
    for one, other in combinations(controls, 2):
        if one.parent() is other.parent() and one.geometry().intersects(other.geometry()):
            yield f"“{name_of(one)}” overlaps “{name_of(other)}”"


def test_the_frame_and_every_page(open_studio):
    musician = open_studio(chorale(4))
    window = musician.window
    musician.press("F6 Ctrl+A Ctrl+Shift+R")
    musician.rest()
    musician.workspace.jobs.close()  # or the pages of words would read their books
    musician.workspace.apply(
        Edit(
            "Sing",
            replace(project := musician.workspace.project, mixer=project.mixer.with_sound(SINGERS, None)),
        )
    )
    found = {}
    for name in PAGES:
        window.show_panel(name)
        QApplication.processEvents()
        found[name] = list(faults(musician, window.side.pages[name]))
    window.side.fold()
    window.banner.tell("A warning")
    found["frame"] = list(faults(musician, window))
    assert not "\n".join(f"{name}: {fault}" for name in found for fault in found[name])


def dialog_classes(base=QDialog):
    """Those of the window that no other is derived from."""
    for each in base.__subclasses__():
        if each.__module__.startswith(ui.__name__):
            yield from list(dialog_classes(each)) or [each]


def test_every_dialog(open_studio):
    for module in walk_packages(ui.__path__, f"{ui.__name__}."):
        import_module(module.name)
    musician = open_studio(chorale(4))
    window, opened = musician.window, formats.Opened(chorale(4))
    musician.press("Shift+P")
    musician.rest()
    musician.workspace.jobs.close()
    asking = [command.name for command in window.commands.declared if command.text.endswith("…")]
    openers = [window.commands[name].trigger for name in asking if name not in SYSTEM_DIALOGS] + [
        window.commands["shortcuts"].trigger,
        window.commands["singers"].trigger,
        lambda: ChoirDialog(window, SATB, print).open(),
        lambda: PronunciationDialog(window).open(),
        lambda: ImportDialog(window, "tune.abc", opened, print).open(),
    ]
    found = {}
    for open_it in openers:
        open_it()
        if any(each.isVisible() for each in window.findChildren(QDialog)):
            dialog = musician.dialog()
            found[type(dialog)] = list(faults(musician, dialog))
            musician.press("Esc")
            musician.come_back()
    assert set(found) == set(dialog_classes())
    assert not "\n".join(f"{kind.__name__}: {fault}" for kind in found for fault in found[kind])
