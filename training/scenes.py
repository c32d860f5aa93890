"""Batches for the detector: speech, song, music, noise, and two people who interrupt each other."""

import numpy as np
import torch
from scipy.ndimage import gaussian_filter1d
from torch import Tensor

from .crops import DB, Crop, Cropper, mixed
from .features import BLOCK, Flags, Floats

BATCH_BLOCKS = 640
LENGTHS = (7, 14, 26, 26, 40, 40)


def _silenced(cropper: Cropper, crop: Crop, active: Flags) -> Crop:
    """Fills what is not active with the crop's quietest frames, made quieter if they are speech."""
    quiet = crop.frames[np.argsort(crop.frames.mean(1))[:4]] - (4 if crop.speaking.all() else 1.5)
    frames = quiet[cropper.rng.integers(4, size=len(crop.frames))]
    return Crop(
        np.where(np.repeat(active, BLOCK)[:, None], crop.frames, frames),
        crop.speaking & active,
        crop.narrow,
        crop.drift,
    )


def _conversation(cropper: Cropper, crop: Crop, degraded: bool) -> tuple[Crop, Flags]:
    """A second voice starts before or after the first one stops, or speaks in the midst of it."""
    rng, blocks = cropper.rng, len(crop.speaking)
    while (other := cropper.cut(cropper.pick(blocks, 1)[0], blocks, degraded)).narrow != crop.narrow:
        pass
    if rng.random() < 0.6:
        other.frames += gaussian_filter1d(crop.frames.mean(0) - other.frames.mean(0), 3)
    other.frames += DB * rng.uniform(-7, 7)
    time, start, length = np.arange(blocks), rng.integers(1, blocks - 2), rng.integers(-14, 22)
    first, second = time < start + length, time >= start
    if length > 3 and rng.random() < 0.4:
        first, second = time >= 0, first & second
    one, two = _silenced(cropper, crop, first), _silenced(cropper, other, second)
    return Crop(
        mixed(one.frames, two.frames), one.speaking | two.speaking, crop.narrow, crop.drift
    ), one.speaking & two.speaking


def _scene(cropper: Cropper, row: int, blocks: int) -> tuple[Floats, Flags]:
    rng, nobody = cropper.rng, np.zeros(blocks, np.bool_)
    kind, degraded = rng.random(), bool(rng.random() < 0.5)
    if kind < 0.28:
        return cropper.background(blocks, bool(rng.random() < 0.25), (0.65, 0.2, 0.15)), np.stack([nobody, nobody], 1)
    crop, overlap = cropper.cut(row, blocks, degraded), nobody
    if kind > 0.6 and blocks >= 14:
        crop, overlap = _conversation(cropper, crop, degraded)
    frames = cropper.with_background(crop) if rng.random() < 0.4 else crop.frames
    return frames, np.stack([crop.speaking, overlap], 1)


def draw_scenes(cropper: Cropper) -> tuple[Tensor, Tensor]:
    """Frames less their mean, and for each block whether anyone speaks and whether two do."""
    blocks = int(cropper.rng.choice(LENGTHS))
    frames, labels = zip(
        *(_scene(cropper, row, blocks) for row in cropper.pick(blocks, BATCH_BLOCKS // blocks)), strict=True
    )
    stacked = np.stack(frames)
    # In a recording, the mean that is taken off is partly that of the sounds around.
    means = stacked.mean(1) + cropper.colours(cropper.rng.uniform(0, 0.8, len(frames)).astype(np.float32))
    means += np.abs(cropper.rng.standard_normal((len(frames), 1), np.float32)) / 2
    return torch.from_numpy(stacked - means[:, None]), torch.from_numpy(np.stack(labels)).float()
