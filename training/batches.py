"""Crops of the prepared frames, mixed with noise, music and other voices by adding their energies."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import torch
from scipy.ndimage import gaussian_filter1d
from torch import Tensor

from .corpus import Corpus, Stretch
from .features import BANDS, BLOCK, EDGES, Flags, Floats
from .store import TARGET_STEP
from .teacher import DIMENSION

BATCH_BLOCKS = 2200
LENGTHS, LENGTH_SHARES = (5, 9, 16, 26, 40, 56), (0.04, 0.12, 0.2, 0.3, 0.24, 0.1)
"""In blocks of 80 ms. A batch has crops of one length."""
DB = float(np.log(10)) / 10
COLOURS = np.cos(np.pi * np.outer(np.arange(1, 9), np.linspace(0, 1, BANDS))) / np.arange(1, 9)[:, None]


@dataclass
class Crop:
    frames: Floats
    targets: Floats
    speaking: Flags
    overlap: Flags
    clip: int
    """The row of its target, or −1 where it is not one voice."""


@dataclass(frozen=True)
class Batch:
    centred: Tensor
    spectrum: Tensor
    block_targets: Tensor
    activity: Tensor
    """Crops × blocks × (speech, overlap)."""
    clips: Tensor


@cache
def _pitch_shift(semitones: int) -> Floats:
    """Moves the harmonics of a frame, and leaves its smooth outline in place."""
    centres, identity = EDGES[1:-1], np.eye(BANDS)
    smooth = gaussian_filter1d(identity, 3.5, axis=0, mode="nearest")
    warp = np.stack([np.interp(centres / 2 ** (semitones / 12), centres, column, left=0) for column in identity], 1)
    return np.asarray((smooth + warp @ (identity - smooth)).T, np.float32)


def _add(a: Floats, b: Floats) -> Floats:
    return np.asarray(np.log(np.exp(a) + np.exp(b)))


class Batches:
    def __init__(self, corpus: Corpus, rng: np.random.Generator) -> None:
        self.corpus, self.rng = corpus, rng
        self.long_enough = {n: np.flatnonzero(corpus.blocks >= n) for n in range(1, max(LENGTHS) + 1)}

    def colour(self, size: float) -> Floats:
        return np.asarray(size * self.rng.standard_normal(len(COLOURS)) @ COLOURS, np.float32)

    def pick(self, blocks: int) -> tuple[int, Stretch]:
        rows = self.long_enough[blocks]
        row = int(rows[self.rng.integers(len(rows))])
        return row, self.corpus.speech[row]

    def cut(self, row: int, blocks: int, degraded: bool) -> Crop:
        shard, item = self.corpus.speech[row].shard, self.corpus.speech[row].item
        start = int(self.rng.integers(item.blocks - blocks + 1))
        part = slice(item.first + start, item.first + start + blocks)
        targets = shard.targets[part] * np.float32(TARGET_STEP)
        frames = shard.log_mel(item, degraded, start, blocks)
        return Crop(frames, targets, shard.speaking[part].copy(), np.zeros(blocks, np.bool_), row)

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
        source = low[BLOCK // 2 :: BLOCK] // BLOCK
        shifted = frames @ _pitch_shift(int(self.rng.integers(0, 13)))
        return Crop(shifted, crop.targets[source], crop.speaking[source], np.zeros(blocks, np.bool_), row)

    def background(self, blocks: int, narrow: bool, shares: tuple[float, float, float]) -> Floats:
        stretches = list(self.corpus.backgrounds.values())[self.rng.choice(3, p=shares)]
        stretch = stretches[self.rng.integers(len(stretches))]
        length = min(blocks, stretch.item.blocks)
        start = int(self.rng.integers(stretch.item.blocks - length + 1))
        frames = stretch.shard.log_mel(stretch.item, narrow, start, length)
        shifted = np.arange(BANDS) if narrow else np.clip(np.arange(BANDS) + self.rng.integers(-3, 4), 0, BANDS - 1)
        return np.resize(frames[:, shifted], (BLOCK * blocks, BANDS)) + self.colour(0.8)

    def with_background(self, frames: Floats, narrow: bool) -> Floats:
        behind = self.background(len(frames) // BLOCK, narrow, (0.35, 0.4, 0.25))
        return _add(frames, behind - DB * self.rng.uniform(5, 26))

    def conversation(self, crop: Crop, degraded: bool, narrow: bool) -> Crop:
        """A second voice that starts before or after the first one stops, or speaks in the midst of it."""
        blocks = len(crop.speaking)
        while (picked := self.pick(blocks))[1].item.narrow != narrow and degraded:
            pass
        other = self.cut(picked[0], blocks, degraded)
        if self.rng.random() < 0.6:
            other.frames += gaussian_filter1d(crop.frames.mean(0) - other.frames.mean(0), 3)
        other.frames += DB * self.rng.uniform(-7, 7)
        time = np.arange(blocks)
        start, length = self.rng.integers(1, blocks - 2), self.rng.integers(-10, 22)
        first, second = time < start + length, time >= start
        if length > 3 and self.rng.random() < 0.4:
            first, second = time >= 0, first & second
        for part, active in ((crop, first), (other, second)):
            quiet = part.frames[np.argsort(part.frames.mean(1))[:4]]
            hidden = np.flatnonzero(np.repeat(~active, BLOCK))
            part.frames[hidden] = quiet[self.rng.integers(4, size=len(hidden))] - 1.5 * (~part.speaking).sum().clip(0, 1) - 4 * part.speaking.all()
            part.speaking &= active
        targets = np.where(other.speaking[:, None], other.targets, crop.targets)
        frames = _add(crop.frames, other.frames)
        return Crop(frames, targets, crop.speaking | other.speaking, crop.speaking & other.speaking, -1)

    def crop(self, blocks: int) -> Crop:
        rng = self.rng
        kind, degraded = rng.random(), bool(rng.random() < 0.45)
        row, stretch = self.pick(blocks)
        narrow = degraded and stretch.item.narrow
        if kind < 0.06:
            nothing = np.zeros(blocks, np.bool_)
            frames = self.background(blocks, narrow, (0.65, 0.2, 0.15))
            return Crop(frames, np.zeros((blocks, DIMENSION), np.float32), nothing, nothing, -1)
        crop = self.sung(row, blocks, degraded) if kind < 0.1 else self.cut(row, blocks, degraded)
        if kind > 0.88 and blocks >= 16:
            crop = self.conversation(crop, degraded, narrow)
        elif 0.1 < kind < 0.16:
            crop.frames = crop.frames @ _pitch_shift(int(rng.integers(-2, 7)))
        if rng.random() < 0.35:
            crop.frames = self.with_background(crop.frames, narrow)
        return crop

    def draw(self) -> Batch:
        blocks = int(self.rng.choice(LENGTHS, p=LENGTH_SHARES))
        crops = [self.crop(blocks) for _ in range(BATCH_BLOCKS // blocks)]
        frames = np.stack([crop.frames for crop in crops])
        means = frames.mean(1)
        # In a conversation, the mean that is taken off is partly another person's.
        astray = np.stack([self.colour(0.5 * (self.rng.random() < 0.2)) for _ in crops])
        microphones = np.stack([self.colour(self.rng.uniform(0.3, 1.5)) for _ in crops])
        return Batch(
            torch.from_numpy(frames - (means + astray)[:, None]),
            torch.from_numpy(means + microphones),
            torch.from_numpy(np.stack([crop.targets for crop in crops])),
            torch.from_numpy(np.stack([np.stack([crop.speaking, crop.overlap], 1) for crop in crops])).float(),
            torch.tensor([crop.clip for crop in crops]),
        )
