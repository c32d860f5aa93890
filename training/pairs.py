"""Batches in which every voice comes twice: from two of its clips, or from one where the speaker is unknown.

Many short crops teach far more for their cost than few long ones.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

from .crops import Cropper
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
    """The shares of the crops that are so."""
    centred: bool
    """Whether a crop loses the mean frame of its clip, and with it the colour of the microphone."""
    alike: float = 0
    """The share of the batches whose crops have like spectra, so that the microphone tells less."""
    restyled: bool = True
    """Whether it draws on the copies in other styles too."""


class Pairs:
    def __init__(self, cropper: Cropper, recipe: Recipe) -> None:
        self.cropper, self.recipe = cropper, recipe
        self.rows: dict[str, list[int]] = defaultdict(list)
        for row, stretch in enumerate(cropper.corpus.speech):
            self.rows[stretch.item.voice].append(row)

    def crop(self, row: int, blocks: int, start: int | None = None) -> Floats:
        cropper, recipe = self.cropper, self.recipe
        degraded, background = cropper.rng.random(2)
        crop = cropper.cut(row, blocks, degraded < recipe.degraded, start)
        frames = cropper.with_background(crop) if background < recipe.background else crop.frames
        shift = crop.drift - frames.mean(0) if recipe.centred else np.float32(0.5 * cropper.rng.standard_normal())
        return frames + shift

    def _pick(self) -> tuple[int, list[int]]:
        """A length, and rows of the corpus."""
        cropper, recipe = self.cropper, self.recipe
        blocks = int(cropper.rng.choice(recipe.lengths))
        count = int(recipe.size / blocks**0.7)
        pick = cropper.pick_alike if cropper.rng.random() < recipe.alike else cropper.pick
        return blocks, pick(blocks, count, recipe.restyled)

    def draw_with_fbank(self) -> tuple[Tensor, Tensor]:
        """Single crops, and what the teacher hears of them."""
        blocks, rows = self._pick()
        places = [(row, self.cropper.start_in(row, blocks)) for row in rows]
        speech = self.cropper.corpus.speech
        frames = np.stack([self.crop(row, blocks, start) for row, start in places])
        fbank = np.stack([speech[row].shard.kaldi_fbank(speech[row].item, start, blocks) for row, start in places])
        return torch.from_numpy(frames), torch.from_numpy(fbank)

    def draw(self) -> tuple[Tensor, list[int]]:
        """Crops of different voices and then another of each, with their rows in the corpus."""
        corpus, rng = self.cropper.corpus, self.cropper.rng
        blocks, picks = self._pick()
        voices = {corpus.speech[row].item.voice: row for row in picks}
        others = [[row for row in self.rows[voice] if corpus.blocks[row] >= blocks] for voice in voices]
        rows = [*voices.values(), *(own[rng.integers(len(own))] for own in others)]
        return torch.from_numpy(np.stack([self.crop(row, blocks) for row in rows])), rows


def pair_loss(embeddings: Tensor) -> Tensor:
    """How badly each crop picks its mate out of the batch."""
    first, second = normalize(embeddings.float()).chunk(2)
    scores, mates = SHARPNESS * first @ second.T, torch.arange(len(first))
    return cross_entropy(scores, mates) + cross_entropy(scores.T, mates)
