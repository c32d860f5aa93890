"""Crops of the prepared frames, and what can be done to them. Sounds are mixed by adding their energies."""

from dataclasses import dataclass

import numpy as np

from .corpus import Corpus
from .features import BANDS, BLOCK, Flags, Floats

DB = float(np.log(10)) / 10
LONGEST = 56
"""Blocks of 80 ms."""
POOL, GROUP = 8000, 8
COLOURS = np.cos(np.pi * np.outer(np.arange(1, 13), np.linspace(0, 1, BANDS))) / np.arange(1, 13)[:, None]


@dataclass
class Crop:
    frames: Floats
    speaking: Flags
    """Per block."""
    narrow: bool
    drift: Floats
    """Its mean frame, less that of its whole clip."""


def mixed(a: Floats, b: Floats) -> Floats:
    return np.asarray(np.log(np.exp(a) + np.exp(b)))


class Cropper:
    def __init__(self, corpus: Corpus, rng: np.random.Generator) -> None:
        self.corpus, self.rng = corpus, rng
        self.long_enough = {
            (blocks, restyled): np.flatnonzero((corpus.blocks >= blocks) & (restyled | ~corpus.restyled))
            for blocks in range(1, LONGEST + 1)
            for restyled in (False, True)
        }

    def pick(self, blocks: int, count: int, restyled: bool = True) -> list[int]:
        """Rows of the corpus that are long enough."""
        rows = self.long_enough[blocks, restyled]
        return [int(row) for row in rows[self.rng.integers(len(rows), size=count)]]

    def pick_alike(self, blocks: int, count: int, restyled: bool) -> list[int]:
        """Rows in small groups, each of those whose mean frames are nearest to its first."""
        pool = np.array(self.pick(blocks, POOL, restyled))
        spectra = self.corpus.spectra[pool, 0]
        distances = np.square(spectra).sum(1) - 2 * spectra[: count // GROUP] @ spectra.T
        return [int(row) for row in pool[np.argpartition(distances, GROUP)[:, :GROUP]].ravel()]

    def colours(self, sizes: Floats) -> Floats:
        """A smooth random frequency response for each size."""
        return np.asarray(sizes[:, None] * self.rng.standard_normal((len(sizes), len(COLOURS))) @ COLOURS, np.float32)

    def start_in(self, row: int, blocks: int) -> int:
        return int(self.rng.integers(self.corpus.blocks[row] - blocks + 1))

    def cut(self, row: int, blocks: int, degraded: bool, start: int | None = None) -> Crop:
        shard, item = self.corpus.speech[row].shard, self.corpus.speech[row].item
        start = self.start_in(row, blocks) if start is None else start
        speaking = shard.speaking[item.first + start : item.first + start + blocks]
        frames = shard.log_mel(item, degraded, start, blocks)
        return Crop(
            frames, speaking, degraded and item.narrow, frames.mean(0) - self.corpus.spectra[row, int(degraded)]
        )

    def background(self, blocks: int, narrow: bool, shares: tuple[float, float, float]) -> Floats:
        """Music, noise or a pause, by these shares."""
        stretches = list(self.corpus.backgrounds.values())[self.rng.choice(3, p=shares)]
        stretch = stretches[self.rng.integers(len(stretches))]
        length = min(blocks, stretch.item.blocks)
        frames = stretch.shard.log_mel(
            stretch.item, narrow, int(self.rng.integers(stretch.item.blocks - length + 1)), length
        )
        bands = np.clip(np.arange(BANDS) + (0 if narrow else self.rng.integers(-3, 4)), 0, BANDS - 1)
        return np.resize(frames[:, bands], (BLOCK * blocks, BANDS))

    def with_background(self, crop: Crop) -> Floats:
        behind = self.background(len(crop.speaking), crop.narrow, (0.35, 0.4, 0.25))
        return mixed(crop.frames, behind - DB * self.rng.uniform(5, 26))
