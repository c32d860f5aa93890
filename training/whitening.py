"""The last, linear step of each network: it centres the outputs and evens out their spread."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

from .pairs import Pairs

BATCHES = 30
WITHIN, TOTAL = 0.5, 0.6


@dataclass(frozen=True)
class Whitening:
    mean: Tensor
    matrix: Tensor

    def __call__(self, x: Tensor) -> Tensor:
        return (x - self.mean) @ self.matrix.T

    def after(self, weights: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
        """A linear layer with this step folded in."""
        return self.matrix @ weights, self(bias)


def _flattening(rows: Tensor, power: float, floor: float) -> Tensor:
    values, vectors = torch.linalg.eigh(torch.cov(rows.T))
    return torch.as_tensor(vectors * (values + floor * values.mean()) ** (-power / 2) @ vectors.T)


@torch.no_grad()
def fit_whitening(embed: Callable[[Tensor], Tensor], pairs: Pairs) -> Whitening:
    """Goes part of the way to whitening the differences within a voice, and then those between all crops."""
    sides = zip(*(embed(pairs.draw()[0]).chunk(2) for _ in range(BATCHES)), strict=True)
    first, second = (torch.cat(side) for side in sides)
    within = _flattening(first - second, WITHIN, 0.02)
    return Whitening(first.mean(0), _flattening(first @ within, TOTAL, 0) @ within)
