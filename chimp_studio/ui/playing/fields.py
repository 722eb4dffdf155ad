"""The list of MIDI ports, which the Mixer and MIDI pages share."""

from chimp_studio.playback.settings import VIRTUAL
from chimp_studio.ui.widgets import Dropdown
from chimp_studio.workspace.transport import Transport


class PortDropdown(Dropdown):
    """The output or the input, whichever `setting` names. A chosen port stays listed while it is away."""

    def __init__(self, name: str, transport: Transport, setting: str, no_port: str) -> None:
        super().__init__(name, (), lambda port: transport.configure(**{setting: port}))
        self._transport, self._setting, self._no_port = transport, setting, no_port
        self._listed: list[tuple[str, str | None]] = []
        transport.changed.connect(self._fill)
        self._fill()

    def showPopup(self) -> None:
        self._transport.player.scan_ports()
        super().showPopup()

    def _fill(self) -> None:
        present = getattr(self._transport.player.devices, f"{self._setting}s", ())
        chosen = getattr(self._transport.settings, self._setting)
        listed = [(self._no_port, None), *((f"{n} (virtual)" if n == VIRTUAL else n, n) for n in present)]
        if chosen and chosen not in present:
            listed.append((f"{chosen} (not connected)", chosen))
        if listed != self._listed:
            self._listed = listed
            self.set_options(listed)
            if self.view().isVisible():
                # Give the open list room for a port that has just been found.
                super().showPopup()
        self.show_value(chosen)
