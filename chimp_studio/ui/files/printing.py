"""Prints the score as the window or the preview shows it."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QPageSize, QPainter
from PySide6.QtPrintSupport import QPrintDialog, QPrinter

from chimp_studio.formats.engraving.painting import PAGE_SIZES, paint_page
from chimp_studio.formats.options import PageLayout, Printing
from chimp_studio.ui.score.print_settings import remembered_printing
from chimp_studio.ui.window import MainWindow
from chimp_studio.worker.jobs import FILES


def ask_and_print(window: MainWindow, printing: Printing | None = None) -> None:
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setDocName(window.workspace.score.title or "Chorale")
    if printing:
        printer.setPageSize(QPageSize(PAGE_SIZES[printing.paper]))
    dialog = QPrintDialog(printer, window)
    accepted = dialog.exec()
    dialog.deleteLater()
    if accepted:
        window.workspace.once_settled(lambda: print_score(window, printer, printing))


def print_score(window: MainWindow, printer: QPrinter, printing: Printing | None = None) -> None:
    workspace = window.workspace
    letter = printer.pageLayout().pageSize().id() in (QPageSize.PageSizeId.Letter, QPageSize.PageSizeId.Legal)
    printing = (printing or remembered_printing(window))._replace(paper="letter" if letter else "a4")
    # The engraved page has margins of its own.
    printer.setFullPage(True)
    painter = QPainter()

    def start(layout: PageLayout) -> None:
        pages, ranges = layout.pages, printer.pageRanges()
        wanted = [page for number, page in enumerate(pages, 1) if ranges.isEmpty() or ranges.contains(number)]
        if not wanted:
            workspace.warn(f"Nothing was printed: the score ends on page {len(pages)}.")
        elif painter.begin(printer):
            send(wanted if printer.supportsMultipleCopies() else wanted * printer.copyCount())
        else:
            workspace.warn("The printer did not accept the score.")

    def send(pages: list[bytes]) -> None:
        """A page at a time, so that the window stays awake."""
        paint_page(painter, pages[0])
        if pages[1:]:
            printer.newPage()
            QTimer.singleShot(0, window, lambda: send(pages[1:]))
        else:
            painter.end()
            workspace.say("Sent to the printer")

    workspace.say("Printing…")
    job = "chimp_studio.formats:preview"
    workspace.jobs.submit("print", job, workspace.project, printing, done=start, worker=FILES)
