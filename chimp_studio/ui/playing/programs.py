"""The General MIDI programs that suit a chorale, by name. Any other is chosen by its number."""

from chimp_studio.document.mixer import SINGERS, SOUNDS, ChannelStrip

_OTHERS = {
    0: "Piano",
    6: "Harpsichord",
    14: "Bells",
    16: "Drawbar organ",
    20: "Harmonium",
    24: "Guitar",
    40: "Violin",
    41: "Viola",
    42: "Cello",
    46: "Harp",
    53: "Voices, “ooh”",
    56: "Trumpet",
    57: "Trombone",
    58: "Tuba",
    60: "Horn",
    68: "Oboe",
    70: "Bassoon",
    71: "Clarinet",
    74: "Recorder",
}


def sound_of(strip: ChannelStrip) -> str | int:
    return SINGERS if strip.sung else strip.program


def programs() -> list[tuple[str, str | int]]:
    """The built-in sounds, and then the rest, which only a MIDI instrument has."""
    own = [(name.capitalize(), program) for name, program in SOUNDS.items()]
    others = [n for n in range(128) if n not in SOUNDS.values()]
    named = [(f"MIDI {n + 1}: {_OTHERS[n]}", n) for n in others if n in _OTHERS]
    return [*own, ("Singers", SINGERS), *named, *((f"MIDI {n + 1}", n) for n in others if n not in _OTHERS)]
