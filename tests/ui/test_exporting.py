"""Export and Print in the window."""

import pytest
from PySide6.QtPrintSupport import QPrinter
from PySide6.QtWidgets import QDialogButtonBox

from chimp_studio import formats
from chimp_studio.document.pins import pin_note
from chimp_studio.music import QUARTER, Note
from chimp_studio.ui.files import export_dialog, export_menu
from chimp_studio.ui.files.export_job import export
from chimp_studio.ui.files.printing import print_score
from chimp_studio.ui.window import MainWindow
from chimp_studio.workspace import Workspace
from tests.formats.pieces import hymn, sounds


@pytest.fixture
def window(qtbot, tmp_path, monkeypatch):
    monkeypatch.setenv("CHIMP_STUDIO_HOME", str(tmp_path))
    window = MainWindow(Workspace(hymn(48), inline=True))
    qtbot.addWidget(window)
    export_menu.install(window)
    return window


def test_the_dialog_exports_what_was_chosen(window, tmp_path, monkeypatch):
    monkeypatch.setattr(export_dialog, "choose_destination", lambda *asked: tmp_path / (asked[2] + asked[4]))
    window.commands["export"].trigger()
    dialog = window.findChild(export_dialog.ExportDialog)
    dialog.kind.show_value(".musicxml")
    dialog.staves.show_value("open")
    dialog.findChild(QDialogButtonBox).accepted.emit()
    window.workspace.jobs.settle()
    assert len(formats.read(tmp_path / "Morning Hymn.musicxml").offer.parts) == 4
    assert window.status.text() == "Exported Morning Hymn.musicxml"


def test_exports_wait_for_the_models_answer_and_never_drop_one_another(window, tmp_path):
    workspace = window.workspace
    workspace.apply(pin_note(workspace.project, 0, Note(4 * QUARTER, QUARTER, 78)))
    assert workspace.busy
    for name in ("a.mid", "b.mxl"):
        export(window, tmp_path / name, formats.Printing())
    workspace.jobs.settle()
    for name in ("a.mid", "b.mxl"):
        assert sounds(formats.read(tmp_path / name).project.score) == sounds(workspace.score)


def test_a_failed_export_is_told(window, tmp_path):
    warnings = []
    window.workspace.warned.connect(warnings.append)
    export(window, tmp_path / "gone" / "a.mid", formats.Printing())
    window.workspace.jobs.settle()
    assert len(warnings) == 1 and "a.mid" in warnings[0]


def test_an_export_that_waits_never_writes_the_piece_that_was_opened_meanwhile(window, tmp_path):
    workspace = window.workspace
    workspace.apply(pin_note(workspace.project, 0, Note(4 * QUARTER, QUARTER, 78)))
    export(window, tmp_path / "a.mid", formats.Printing())
    workspace.load(hymn(8))
    workspace.jobs.settle()
    assert "a.mid was not exported" in window.banner.message.text() and not (tmp_path / "a.mid").exists()


def test_a_window_that_waits_to_close_stays_open_if_the_export_fails(window, qtbot, tmp_path):
    window.show()
    export(window, tmp_path / "gone" / "a.mid", formats.Printing())
    assert not window.close()
    qtbot.waitUntil(lambda: "gone" in window.banner.message.text())
    assert window.isVisible() and window.close()


def test_every_page_goes_to_the_printer(window, qtbot, tmp_path):
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setOutputFileName(str(tmp_path / "printed.pdf"))
    print_score(window, printer)
    qtbot.waitUntil(lambda: window.status.text() == "Sent to the printer", timeout=30_000)
    formats.write(window.workspace.project, tmp_path / "exported.pdf")
    printed, exported = (
        (tmp_path / name).read_bytes().count(b"/Type /Page\n") for name in ("printed.pdf", "exported.pdf")
    )
    assert printed == exported > 1
