"""The View and Help menus."""

from functools import partial

from chimp_studio.ui.commands import Command, Keys
from chimp_studio.ui.pages import JOBS, PAGES
from chimp_studio.ui.theme import THEMES
from chimp_studio.ui.timeline.chord_lane import ChordLane
from chimp_studio.ui.timeline.roll import Roll
from chimp_studio.ui.window import MainWindow

HINT = (
    "Press Space to listen. Click in the grid to pin a note, and the other voices answer at once; "
    "drag a note to move it. F1 lists the keys."
)
_VIEWS = {
    "roll": ("Piano &roll", "F5"),
    "both": ("Roll &and score", "F6"),
    "score": ("Engraved &score", "F7"),
}


def install(window: MainWindow, roll: Roll, chords: ChordLane) -> None:
    timeline, hint = window.timeline, window.hint
    if window.settings.value("hint") != "dismissed":
        hint.tell(HINT)

    def view(name: str) -> Command:
        text, key = _VIEWS[name]
        return Command(
            f"view_{name}",
            text,
            partial(window.set_view, name),
            "View",
            0,
            (key,),
            name,
            lambda: window.view == name,
        )

    def theme(name: str) -> Command:
        choose = partial(window.set_theme, name)
        return Command(name, name.capitalize(), choose, "View/Theme", 1, checked=lambda: window.theme == name)

    def switch(owner: object, name: str, text: str, key: str, icon: str | None = None) -> Command:
        """A true-or-false attribute that is remembered."""

        def flip() -> None:
            setattr(owner, name, not getattr(owner, name))
            window.settings.setValue(name, "on" if getattr(owner, name) else "off")
            timeline.update_lanes()
            timeline.catch_up_soon()

        usual = "on" if getattr(owner, name) else "off"
        setattr(owner, name, window.remembered(name, ("on", "off"), usual) == "on")
        return Command(name, text, flip, "View", 2, (key,), icon, lambda: getattr(owner, name))

    def page(name: str) -> Command:
        title, menu, keys = PAGES[name].title, PAGES[name].menu, PAGES[name].keys
        return Command(
            f"{name}_panel", title, partial(window.enter_panel, name), menu, name not in JOBS, keys
        )

    def search() -> None:
        from chimp_studio.ui.search.dialog import SearchDialog

        SearchDialog(window).open()

    def fit() -> None:
        timeline.fit()
        roll.fit_rows()

    def shortcuts() -> None:
        from chimp_studio.ui.dialogs.shortcuts import ShortcutSheet

        ShortcutSheet(window).show()

    def about() -> None:
        from chimp_studio.ui.dialogs.about import show_about

        show_about(window)

    def join_desktop() -> None:
        from chimp_studio.ui.desktop_menu import add_to_menu

        add_to_menu()
        window.workspace.say("CHiMP Studio is now in your menu of applications.")

    window.add_commands(map(view, _VIEWS))
    window.add_commands(map(page, PAGES))
    window.add_commands(map(theme, THEMES))
    window.add_commands(
        [
            switch(roll, "heat_map", "&What fits here", "Ctrl+Shift+F", "heat"),
            switch(chords, "symbols", "Chords as s&ymbols", "Ctrl+Shift+Y"),
            Command(
                "zoom_in", "Zoom &in", partial(timeline.zoom, 1.3), "View/Zoom", 0, (Keys.ZoomIn, "Ctrl+=")
            ),
            Command("zoom_out", "Zoom &out", partial(timeline.zoom, 1 / 1.3), "View/Zoom", 0, Keys.ZoomOut),
            Command("taller", "&Taller rows", partial(roll.zoom_rows, 2), "View/Zoom", 0, ("Ctrl+PgUp",)),
            Command(
                "shorter", "S&horter rows", partial(roll.zoom_rows, -2), "View/Zoom", 0, ("Ctrl+PgDown",)
            ),
            Command("fit", "&Fit the piece", fit, "View/Zoom", 0, ("Ctrl+0",)),
            Command("focus_music", "&Back to the music", window.focus_music, "View", 4, ("F4",)),
            Command("search", "&Search the commands…", search, "Help", 0, (Keys.Find, "Ctrl+F"), "search"),
            Command("shortcuts", "&Keys and mouse", shortcuts, "Help", 0, (Keys.HelpContents, "F1")),
            Command("hint", "Show the first &hint", partial(hint.tell, HINT), "Help", 0),
            Command("desktop", "Add to the applications &menu", join_desktop, "Help", 1),
            Command("about", "&About CHiMP Studio", about, "Help", 1),
        ]
    )
