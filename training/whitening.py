"""The last, linear step of each network: it centres the outputs and evens out their spread."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from . import sources
from .degrade import cut_band
from .features import log_mel
from .pairs import Pairs

BATCHES = 30
WITHIN, TOTAL = 0.6, 0.75
HARMLESS = 0.08
"""A variance between clips and their copies at which a direction keeps half of its own."""


@dataclass(frozen=True)
class Whitening:
    mean: Tensor
    matrix: Tensor

    def __call__(self, x: Tensor) -> Tensor:
        return (x - self.mean) @ self.matrix.T

    def after(self, weights: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
        """A linear layer with this step folded in."""
        return self.matrix @ weights, self(bias)


def band_limited_copies(folder: Path, count: int = 500) -> list[Tensor]:
    """For some clips of a set, their frames and those of a copy that is cut to the telephone band."""
    rng = np.random.default_rng(0)
    clips = [samples for source in sources.labelled(folder)[:count] if len(samples := sources.load(source, 4)) > 32000]
    frames = (np.stack([log_mel(samples), log_mel(cut_band(samples, rng))]) for samples in clips)
    return [torch.from_numpy(both[:, : both.shape[1] // 2 * 2]) for both in frames]


def _flattening(rows: Tensor, power: float, floor: float) -> Tensor:
    values, vectors = torch.linalg.eigh(torch.cov(rows.T))
    return torch.as_tensor(vectors * (values + floor * values.mean()) ** (-power / 2) @ vectors.T)


@torch.no_grad()
def fit_whitening(embed: Callable[[Tensor], Tensor], pairs: Pairs, copies: list[Tensor]) -> Whitening:
    """Goes part of the way to whitening the differences within a voice, and then those between all crops.

    Last, it damps the directions in which the two sides of the `copies` differ.
    """
    sides = zip(*(embed(pairs.draw()[0]).chunk(2) for _ in range(BATCHES)), strict=True)
    first, second = (torch.cat(side) for side in sides)
    within = _flattening(first - second, WITHIN, 0.02)
    whitening = Whitening(first.mean(0), _flattening(first @ within, TOTAL, 0) @ within)
    inputs = (both - both.mean(1, keepdim=True) if pairs.recipe.centred else both for both in copies)
    differences = torch.cat([normalize(whitening(embed(both))).diff(dim=0) for both in inputs])
    values, vectors = torch.linalg.eigh(differences.T @ differences / len(differences))
    return Whitening(
        whitening.mean, vectors * (1 + values.clamp_min(0) / HARMLESS) ** -0.5 @ vectors.T @ whitening.matrix
    )
