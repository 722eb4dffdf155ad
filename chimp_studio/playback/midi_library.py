"""Whether python-rtmidi is installed. It has no wheel for Python 3.13, so there it is an extra."""

from importlib.util import find_spec


def missing_library_advice() -> str | None:
    """Only the player's process loads the library, so this merely looks for it."""
    if find_spec("rtmidi"):
        return None
    return (
        "MIDI ports need python-rtmidi, which has no ready-made build for Python 3.13. "
        "To use them, install the program again with: uv tool install --python 3.12 ."
    )
