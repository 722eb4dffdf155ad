"""The real `chimp-studio FILE`, whose window also evaluates each line of its input and prints the value."""

import sys

from chimp_studio import cli


def main():
    from PySide6.QtCore import QSocketNotifier

    from chimp_studio.formats import Printing
    from chimp_studio.ui import launch
    from chimp_studio.ui.dialogs.train import TrainDialog
    from chimp_studio.ui.files.export_job import export
    from chimp_studio.ui.playing.controller import PlaybackController
    from tests.ui.musician import Musician

    def open_window(workspace, path, open_window=launch.open_window):
        window, warnings = open_window(workspace, path), []
        workspace.warned.connect(warnings.append)

        def train(folder, style):
            dialog = TrainDialog(window)
            dialog.open()
            dialog.start(path.with_name(folder), path.with_name(style))

        names = {
            "window": window,
            "workspace": workspace,
            "warnings": warnings,
            "transport": window.findChild(PlaybackController).transport,
            "export": lambda name: export(window, path.with_name(name), Printing()),
            "train": train,
        }

        def obey():
            if "musician" not in names:
                orders.setEnabled(False)
                names["musician"] = Musician(window)
                orders.setEnabled(True)
            print(ascii(eval(sys.stdin.readline() or "window.close()", names)), flush=True)

        orders = QSocketNotifier(0, QSocketNotifier.Type.Read, window)
        orders.activated.connect(obey)
        return window

    launch.open_window = open_window
    return cli.main()


if __name__ == "__main__":
    sys.exit(main())
