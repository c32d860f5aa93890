"""Crops of the prepared frames, and what can be done to them. Sounds are mixed by adding their energies."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.ndimage import gaussian_filter1d

from .corpus import Corpus
from .features import BANDS, BLOCK, EDGES, Flags, Floats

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


@cache
def pitch_shift(semitones: int) -> Floats:
    """A matrix that moves the harmonics of a frame, and leaves its smooth outline in place."""
    centres, identity = EDGES[1:-1], np.eye(BANDS)
    smooth = gaussian_filter1d(identity, 3.5, axis=0, mode="nearest")
    warp = np.stack([np.interp(centres / 2 ** (semitones / 12), centres, column, left=0) for column in identity], 1)
    return np.asarray((smooth + warp @ (identity - smooth)).T, np.float32)


def mixed(a: Floats, b: Floats) -> Floats:
    return np.asarray(np.log(np.exp(a) + np.exp(b)))


class Cropper:
    def __init__(self, corpus: Corpus, rng: np.random.Generator) -> None:
        self.corpus, self.rng = corpus, rng
        self.long_enough = {blocks: np.flatnonzero(corpus.blocks >= blocks) for blocks in range(1, LONGEST + 1)}

    def pick(self, blocks: int, count: int) -> list[int]:
        """Rows of the corpus that are long enough."""
        rows = self.long_enough[blocks]
        return [int(row) for row in rows[self.rng.integers(len(rows), size=count)]]

    def pick_alike(self, blocks: int, count: int) -> list[int]:
        """Rows in small groups, each of those whose mean frames are nearest to its first."""
        pool = np.array(self.pick(blocks, POOL))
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

    def sung(self, row: int, blocks: int, degraded: bool) -> Crop:
        """Speech with its loudest sounds held, at another pitch."""
        crop = self.cut(row, max(2, int(blocks / self.rng.uniform(2, 5))), degraded)
        loudness = crop.frames[:, :50].max(1)
        time = np.cumsum(np.exp(1.2 * (loudness - loudness.max())) + 0.06)
        at = np.interp(np.linspace(time[0], time[-1], BLOCK * blocks), time, np.arange(len(time)))
        low = np.minimum(at.astype(int), len(time) - 2)
        share = (at - low)[:, None].astype(np.float32)
        frames = (1 - share) * crop.frames[low] + share * crop.frames[low + 1]
        frames += 0.25 * self.rng.standard_normal(frames.shape, np.float32)
        speaking = crop.speaking[low[BLOCK // 2 :: BLOCK] // BLOCK]
        return Crop(
            frames @ pitch_shift(int(self.rng.integers(0, 13))), speaking, crop.narrow, crop.drift * np.float32(0.5)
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
