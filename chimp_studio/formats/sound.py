"""Sound files that are written a block at a time, and what to tell the musician about them."""

import wave
from pathlib import Path

import lameenc

from chimp_studio import formats
from chimp_studio.document.arrangement_following import performed
from chimp_studio.document.project import Project
from chimp_studio.formats.safe_text import legal
from chimp_studio.playback.instruments import RATE, Samples
from chimp_studio.playback.rendering import as_16_bits
from chimp_studio.playback.reports import Unsung

# By the number of channels. At a constant rate every player finds a place exactly.
_MP3_KBITS = {1: 48, 2: 64}
_MP3_QUALITY = 3  # LAME's own default, on its scale from 0, the best, to 9
_LONGEST_TAG = 250  # letters
_ID3_FRAMES = {"title": b"TIT2", "album": b"TALB", "artist": b"TPE1", "tracknumber": b"TRCK"}
_INFO_CHUNKS = {"title": b"INAM", "album": b"IPRD", "artist": b"IART", "tracknumber": b"ITRK"}


class Mp3Encoder:
    """`tags` are those of _ID3_FRAMES."""

    def __init__(self, channels: int, tags: dict[str, str]) -> None:
        self._channels, self._data = channels, bytearray(_id3(_tidied(tags)))
        self._lame = lameenc.Encoder()
        self._lame.set_in_sample_rate(RATE // 2)
        self._lame.set_channels(channels)
        self._lame.set_bit_rate(_MP3_KBITS[channels])
        self._lame.set_quality(_MP3_QUALITY)

    def write(self, block: Samples) -> None:
        """Blocks are stereo, and only the last may have an odd length."""
        # Neither the singers nor the organ reach above 11 kHz, so half the samples hold all of the sound.
        self._data += self._lame.encode(_pcm(block[::2], self._channels))

    def finish(self) -> bytes:
        return bytes(self._data + self._lame.flush())


class WavEncoder:
    """Writes to a `draft`, since the tracks of a long piece would not all fit in memory."""

    def __init__(self, channels: int, tags: dict[str, str], draft: Path) -> None:
        self._channels, self._tags, self._draft = channels, _tidied(tags), draft
        self._file = wave.open(str(draft), "wb")  # noqa: SIM115
        self._file.setparams((channels, 2, RATE, 0, "NONE", ""))

    def write(self, block: Samples) -> None:
        self._file.writeframesraw(_pcm(block, self._channels))

    def close(self) -> None:
        self._file.close()

    def finish(self) -> bytes:
        self.close()
        texts = (_chunk(_INFO_CHUNKS[name], text.encode() + b"\0") for name, text in self._tags.items())
        contents = self._draft.read_bytes()[len(_chunk(b"RIFF", b"")) :]
        return _chunk(b"RIFF", contents + _chunk(b"LIST", b"INFO" + b"".join(texts)))


def remarks(project: Project) -> list[str]:
    """A sentence for whatever the singers cannot sing as it is written."""
    from chimp_studio.singing.underlay import unknown_words

    words = unknown_words(project.score, project.mixer.singing) if project.mixer.sung else []
    return [Unsung(tuple(words)).text] if words else []


def write_sung(project: Project, path: Path, printing: formats.Printing) -> list[str]:
    formats.write_as(project := performed(project), path, printing)
    return remarks(project)


def _pcm(block: Samples, channels: int) -> bytes:
    return as_16_bits(block if channels == 2 else (block[:, 0] + block[:, 1]) / 2).tobytes()


def _tidied(tags: dict[str, str]) -> dict[str, str]:
    return {name: legal(text)[:_LONGEST_TAG] for name, text in tags.items() if text}


def _chunk(name: bytes, data: bytes) -> bytes:
    """One chunk of a RIFF file, padded to an even length."""
    return name + len(data).to_bytes(4, "little") + data + bytes(len(data) % 2)


def _id3(tags: dict[str, str]) -> bytes:
    """An ID3v2.3 tag."""
    texts = {_ID3_FRAMES[name]: b"\1" + text.encode("utf-16") for name, text in tags.items()}
    frames = b"".join(name + len(text).to_bytes(4) + bytes(2) + text for name, text in texts.items())
    return b"ID3\3\0\0" + bytes(len(frames) >> shift & 127 for shift in (21, 14, 7, 0)) + frames
