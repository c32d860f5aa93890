"""SOAP (Vyas et al., 2024): Adam in the eigenbases of each matrix's gradients. Other parameters get plain Adam."""

from dataclasses import dataclass

import torch
from torch import Tensor

MOMENTUM, SQUARES, SCATTER = 0.92, 0.99, 0.97
SCATTER_EVERY, BASES_EVERY = 5, 60
WEIGHT_DECAY = 0.02
BFLOAT16 = torch.ops.mkldnn._is_mkldnn_bf16_supported()
"""Whether the processor is quick at it."""


@dataclass
class Slot:
    parameter: Tensor
    momentum: Tensor
    squares: Tensor
    scatters: list[Tensor]
    """Of the gradient's rows and of its columns. Empty for Adam."""
    bases: list[Tensor]

    def rotated(self, x: Tensor) -> Tensor:
        return self.bases[0].T @ x @ self.bases[1] if self.bases else x

    def restored(self, x: Tensor) -> Tensor:
        return self.bases[0] @ x @ self.bases[1].T if self.bases else x

    def refresh(self) -> None:
        momentum = self.restored(self.momentum)
        old = self.bases
        self.bases = [torch.linalg.eigh(s + 1e-6 * s.diagonal().mean() * torch.eye(len(s)))[1] for s in self.scatters]
        self.momentum = self.rotated(momentum)
        if old:
            self.squares = (self.bases[0].T @ old[0]).square() @ self.squares @ (old[1].T @ self.bases[1]).square()


class Soap:
    def __init__(self, parameters: list[Tensor]) -> None:
        self.steps = 0
        self.slots = [
            Slot(p, torch.zeros_like(p), torch.zeros_like(p), [torch.zeros(n, n) for n in p.shape if _is_matrix(p)], [])
            for p in parameters
        ]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        size = rate * (1 - SQUARES ** (self.steps + 1)) ** 0.5 / (1 - MOMENTUM ** (self.steps + 1))
        early = self.steps < BASES_EVERY
        for slot in self.slots:
            gradient = slot.parameter.grad
            if gradient is None:
                continue
            if slot.scatters and (early or self.steps % SCATTER_EVERY == 0):
                slot.scatters[0].addmm_(gradient, gradient.T, beta=SCATTER)
                slot.scatters[1].addmm_(gradient.T, gradient, beta=SCATTER)
                if self.steps % (15 if early else BASES_EVERY) == 0:
                    slot.refresh()
            with torch.autocast("cpu", enabled=BFLOAT16):
                rotated = slot.rotated(gradient).float()
            slot.momentum.lerp_(rotated, 1 - MOMENTUM)
            slot.squares.mul_(SQUARES).addcmul_(rotated, rotated, value=1 - SQUARES)
            with torch.autocast("cpu", enabled=BFLOAT16):
                update = slot.restored(slot.momentum / slot.squares.sqrt().add_(1e-9))
            slot.parameter.mul_(1 - rate * WEIGHT_DECAY * bool(slot.scatters)).sub_(update, alpha=size)
            slot.parameter.grad = None
        self.steps += 1


def schedule(step: int, steps: int) -> float:
    """The share of the full rate: it warms up, holds, and falls to nothing over the last 60%."""
    return min((step + 1) / 40, 1, (steps - step) / (0.6 * steps))


def _is_matrix(parameter: Tensor) -> bool:
    return parameter.dim() == 2 and min(parameter.shape) > 3
