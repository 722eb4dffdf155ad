"""Random things that a musician might do to the window."""

from PySide6.QtCore import QPoint

from chimp_studio.music import QUARTER, note_at

KEYS = (
    "Up Down Ctrl+Up Ctrl+Down Alt+Shift+Up Left Right Shift+Right Shift+Down Alt+Up Alt+Down "
    "A C E G 0 T J 4 5 6 . P Del X U N Esc Esc Ctrl+C Ctrl+X Ctrl+V"
)
RARE_KEYS = "Ins Ctrl+Del Ctrl+Del Ctrl+B R Ctrl+D Shift+U Ctrl+3"


def random_actions(musician, rng):
    """Edits, undos and redos without end, each to be called."""
    roll = musician.roll

    def somewhere():
        voice, tick = rng.randrange(4), rng.randrange(musician.score.length)
        musician.window.timeline.reveal(tick)
        note = note_at(musician.score.voices[voice], tick)
        return voice, tick, note.pitch if note and 40 < note.pitch < 78 else 60

    def pin():
        voice, tick, pitch = somewhere()
        musician.press(f"Alt+{voice + 1}")
        musician.pin(tick, pitch + rng.randint(-3, 3))

    def drag():
        start = musician.spot(*somewhere()[1:])
        across = round(rng.choice((0, 0, 1, -1, 3)) * QUARTER * roll.axis.scale)
        musician.drag(roll, start, start + QPoint(across, rng.randint(-3, 3) * roll.rows.row))

    def keys(names):
        return lambda: musician.press(rng.choice(names.split()))

    acts = {pin: 16, drag: 14, keys(KEYS): 40, keys(RARE_KEYS): 4, keys("Ctrl+Z"): 18, keys("Ctrl+Y"): 8}
    while True:
        yield from rng.choices(list(acts), list(acts.values()))
