"""Batches in which every voice comes twice: from two of its clips, or from one where the speaker is unknown.

Many short crops teach far more for their cost than few long ones.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

from .crops import Cropper, pitch_shift
from .features import Floats

SHARPNESS = 14


@dataclass(frozen=True)
class Recipe:
    lengths: tuple[int, ...]
    """In blocks of 80 ms. A batch has crops of one length."""
    size: int
    """Pairs in a batch of crops one block long. Longer crops come in smaller numbers."""
    degraded: float
    background: float
    pitched: float
    """The shares of the crops that are so."""
    centred: bool
    """Whether a crop loses the mean frame of its clip, and with it the colour of the microphone."""


class Pairs:
    def __init__(self, cropper: Cropper, recipe: Recipe) -> None:
        self.cropper, self.recipe = cropper, recipe
        self.rows: dict[str, list[int]] = defaultdict(list)
        for row, stretch in enumerate(cropper.corpus.speech):
            self.rows[stretch.item.voice].append(row)

    def crop(self, row: int, blocks: int) -> Floats:
        cropper, recipe = self.cropper, self.recipe
        degraded, background, pitched = cropper.rng.random(3)
        crop = (cropper.sung if pitched < recipe.pitched / 3 else cropper.cut)(row, blocks, degraded < recipe.degraded)
        if recipe.pitched / 3 <= pitched < recipe.pitched:
            crop.frames = crop.frames @ pitch_shift(int(cropper.rng.integers(-2, 8)))
        frames = cropper.with_background(crop) if background < recipe.background else crop.frames
        shift = crop.drift - frames.mean(0) if recipe.centred else np.float32(0.5 * cropper.rng.standard_normal())
        return frames + shift

    def draw(self) -> tuple[Tensor, list[int]]:
        """Crops of different voices and then another of each, with their rows in the corpus."""
        corpus, rng = self.cropper.corpus, self.cropper.rng
        blocks = int(rng.choice(self.recipe.lengths))
        picks = self.cropper.pick(blocks, int(self.recipe.size / blocks**0.7))
        voices = {corpus.speech[row].item.voice: row for row in picks}
        others = [[row for row in self.rows[voice] if corpus.blocks[row] >= blocks] for voice in voices]
        rows = [*voices.values(), *(own[rng.integers(len(own))] for own in others)]
        return torch.from_numpy(np.stack([self.crop(row, blocks) for row in rows])), rows


def pair_loss(embeddings: Tensor) -> Tensor:
    """How badly each crop picks its mate out of the batch."""
    first, second = normalize(embeddings).chunk(2)
    scores, mates = SHARPNESS * first @ second.T, torch.arange(len(first))
    return cross_entropy(scores, mates) + cross_entropy(scores.T, mates)
