"""The last, linear step of each network: it centres the outputs and evens out their spread."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

from .pairs import Pairs

BATCHES = 20


@dataclass(frozen=True)
class Whitening:
    mean: Tensor
    matrix: Tensor

    def __call__(self, x: Tensor) -> Tensor:
        return (x - self.mean) @ self.matrix.T

    def after(self, weights: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
        """A linear layer with this step folded in."""
        return self.matrix @ weights, self(bias)


@torch.no_grad()
def fit_whitening(embed: Callable[[Tensor], Tensor], pairs: Pairs, power: float) -> Whitening:
    """Divides by the covariance within a voice, raised to `power` / 2."""
    first, second = (
        torch.cat(side) for side in zip(*(embed(pairs.draw()[0]).chunk(2) for _ in range(BATCHES)), strict=True)
    )
    values, vectors = torch.linalg.eigh(torch.cov((first - second).T))
    return Whitening(first.mean(0), vectors * (values + 0.02 * values.mean()) ** (-power / 2) @ vectors.T)
