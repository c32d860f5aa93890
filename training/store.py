"""Prepared frames: flat byte arrays on disk, with one `Item` for each stretch of them."""

import pickle
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .features import BANDS, BLOCK, Floats

ARRAYS = ("frames", "speaking", "fbank")
LOWEST, STEP = -14.0, 22 / 255
"""A stored byte stands for the log energy `LOWEST + STEP × byte`."""
FBANK_SHIFT = 2
"""The teacher's frames are stored this much lower, to fit."""


@dataclass(frozen=True)
class Item:
    corpus: str
    voice: str
    """A speaker at one speed. A clip of an unknown speaker is a voice of its own."""
    original: int
    """The clip's number, which its other speeds share."""
    speed: float
    first: int
    blocks: int
    narrow: bool
    """Whether the degraded copy has only the telephone band."""
    embedding: Floats
    restyled: bool = False
    """Whether it is a copy in another style; see `styles.py`."""


@dataclass(frozen=True)
class Shard:
    items: list[Item]
    frames: NDArray[np.uint8]
    """Clean and degraded × frames × bands."""
    speaking: NDArray[np.bool_]
    """Per block."""
    fbank: NDArray[np.uint8]
    """What the teacher hears of the clean copy: twice as many frames, less their mean."""

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name in ARRAYS:
            np.save(folder / name, getattr(self, name))
        (folder / "items.pickle").write_bytes(pickle.dumps(self.items))

    @classmethod
    def open(cls, folder: Path) -> "Shard":
        arrays = [np.load(folder / f"{name}.npy") for name in ARRAYS]
        return cls(pickle.loads((folder / "items.pickle").read_bytes()), *arrays)

    @classmethod
    def of(cls, parts: list["Shard"]) -> "Shard":
        """Joins shards of one item each."""
        firsts = accumulate((len(part.speaking) for part in parts), initial=0)
        return cls(
            [replace(part.items[0], first=first) for part, first in zip(parts, firsts, strict=False)],
            np.concatenate([np.zeros((2, 0, BANDS), np.uint8), *(part.frames for part in parts)], 1),
            np.concatenate([np.zeros(0, np.bool_), *(part.speaking for part in parts)]),
            np.concatenate([np.zeros((0, BANDS), np.uint8), *(part.fbank for part in parts)]),
        )

    def spectra(self, item: Item) -> Floats:
        """The mean frame of the clean and of the degraded copy."""
        frames = self.frames[:, BLOCK * item.first : BLOCK * (item.first + item.blocks)]
        return np.asarray(frames.sum(1, np.int32) * (STEP / frames.shape[1]) + LOWEST, np.float32)

    def log_mel(self, item: Item, degraded: bool, start: int, blocks: int) -> Floats:
        first = BLOCK * (item.first + start)
        return from_bytes(self.frames[int(degraded), first : first + BLOCK * blocks])

    def kaldi_fbank(self, item: Item, start: int, blocks: int) -> Floats:
        first = 2 * BLOCK * (item.first + start)
        return from_bytes(self.fbank[first : first + 2 * BLOCK * blocks]) + np.float32(FBANK_SHIFT)


def from_bytes(stored: NDArray[np.uint8]) -> Floats:
    return stored * np.float32(STEP) + np.float32(LOWEST)


def to_bytes(frames: Floats) -> NDArray[np.uint8]:
    return np.asarray(np.clip((frames - LOWEST) / STEP + 0.5, 0, 255), np.uint8)
