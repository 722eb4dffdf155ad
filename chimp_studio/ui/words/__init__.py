"""The words in the window: their lane, their commands and their dialogs."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

from chimp_studio.downloads import Download
from chimp_studio.ui.commands import Command
from chimp_studio.ui.window import MainWindow
from chimp_studio.ui.words.controller import WHY, WordsController
from chimp_studio.ui.words.editor import WordsEditor


def install(window: MainWindow) -> WordsEditor:
    controller = WordsController(window.workspace)
    lane = WordsEditor(window, controller)
    window.timeline.add_lane(lane)
    window.timeline.paused.connect(controller.find_quotes)

    def made(name: str, *arguments: object) -> Any:
        """Each is imported when it is first wanted."""
        return resolve_name(f"{__name__}.{name}")(window, controller, *arguments)

    def lines(kind: str) -> Callable[[], object]:
        return lambda: made("lines_dialog:LinesDialog", kind).open()

    def offer(download: Download, then: Callable[[], object]) -> None:
        from chimp_studio.ui.dialogs.download import when_downloaded

        when_downloaded(window, download, WHY, then)

    controller.offer = offer

    def has_words() -> bool:
        return bool(window.workspace.score.verses)

    def item(
        name: str, text: str, run: Callable[[], object], group: int, *keys: str, needs_words: bool = False
    ) -> Command:
        return Command(
            name, text, run, "Tools/Words", group, keys, enabled=has_words if needs_words else None
        )

    window.add_commands(
        [
            item("edit_word", "&Pin a word here", lane.edit_at_cursor, 0, "Ctrl+L"),
            item(
                "type_words",
                "&Type or paste words…",
                lambda: made("typing_dialog:TypingDialog").open(),
                0,
                "Ctrl+Shift+T",
            ),
            item("add_verse", "&Write a verse", controller.add_verse, 1, "Ctrl+Shift+W"),
            item("rewrite_verse", "&Rewrite the verse", controller.rewrite_verse, 1, needs_words=True),
            item("rewrite_line", "Rewrite the &line", controller.rewrite_line, 1, needs_words=True),
            item("other_lines", "&Other lines…", lines("other"), 1, needs_words=True),
            item("lines_like", "A&nother line like this…", lines("like"), 1, needs_words=True),
            item("finish_line", "&Finish my line…", lines("finish"), 1),
            item("stop_words", "&Stop writing", controller.stop, 1)._replace(
                enabled=lambda: controller.writing
            ),
            item(
                "pin_verse", "Pin the whole &verse", lambda: controller.pin_verse(True), 2, needs_words=True
            ),
            item(
                "release_verse",
                "Rel&ease the whole verse",
                lambda: controller.pin_verse(False),
                2,
                needs_words=True,
            ),
            item("remove_verse", "Re&move the verse", controller.remove_verse, 2, needs_words=True),
            item(
                "start_from_words",
                "Write a t&une for my words…",
                lambda: made("hymn_dialogs:TuneDialog").open(),
                3,
            ),
            item("write_hymn", "Write a whole &hymn…", lambda: made("hymn_dialogs:HymnDialog").open(), 3),
            item("add_books", "Add &books…", lambda: made("books_dialog:BooksDialog").open(), 4),
        ]
    )
    controller.changed.connect(window.commands.refresh)
    return lane
