"""Keeps the networks' outputs where they are when weights are rounded to 8 bits and inputs to 7."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from .network import DETECTED, SPANS, WIDTHS, Student, moments, padded
from .whitening import Whitening

BALANCE = 0.58
"""At 1 all of a layer's inputs get one size, and at 0 they all have the same influence."""
DAMPING = 1e-3
RUN, LARGEST_SUM = 32, 258
"""The kernel is fastest on weights within this limit; see `run_i8` in assembly/embedding/panels.ts."""


def _windows(x: Tensor, span: int, stride: int = 1) -> Tensor:
    return x.unfold(1, span, stride).transpose(2, 3).flatten(2).flatten(0, 1)


def inputs_of(student: Student, crops: Sequence[Tensor]) -> list[Tensor]:
    """Rows that go into each of the frame layers, and then into `hidden`."""
    batches = []
    for frames in crops:
        *outputs, top = student.frames(frames)
        rows = [_windows(x, span)[::4] for x, span in zip(outputs, SPANS[1:], strict=True)]
        first = _windows(padded(frames), SPANS[0], 8)
        batches.append([first, *rows, moments(top, about_mean=True) - student.centre])
    return [torch.cat(rows) for rows in zip(*batches, strict=True)]


def _influences(student: Student, whitening: Whitening, crops: Sequence[Tensor]) -> list[Tensor]:
    """Per layer, how far noise in each of its channels moves the embedding."""
    torch.manual_seed(0)
    batches = []
    for frames in crops:
        with torch.enable_grad():
            *outputs, top = student.frames(frames.clone().requires_grad_())
            statistics = moments(top, about_mean=True)
            voices = normalize(whitening(student.head(statistics)))
            slopes = torch.autograd.grad(voices, [*outputs, statistics], torch.randn_like(voices))
        batches.append([slope.reshape(-1, width).square().sum(0) for slope, width in zip(slopes, WIDTHS, strict=True)])
    return [torch.stack(squares).sum(0).sqrt() for squares in zip(*batches, strict=True)]


@torch.no_grad()
def equalise(student: Student, whitening: Whitening, crops: Sequence[Tensor]) -> None:
    """Scales each channel, and its weights in the next layer against it, as in SmoothQuant (Xiao et al., 2023).

    A row of inputs is rounded on one scale, so a small channel with much influence would be mostly noise.
    """
    layers = [layer for layer in (*student.layers, student.hidden) if isinstance(layer, nn.Linear)]
    influences = _influences(student, whitening, crops)
    for i, inputs in enumerate(inputs_of(student, crops)[1:]):
        layer, readers = layers[i], [layers[i + 1], *([student.detector_stem] if i == DETECTED else [])]
        sizes = inputs.view(-1, layer.out_features).pow(4).mean(0) ** 0.25
        gains = influences[i] ** (1 - BALANCE) / (sizes + 0.05 * sizes.mean()) ** BALANCE
        gains /= gains.median()
        layer.weight.mul_(gains[:, None])
        layer.bias.mul_(gains)
        for reader in readers:
            reader.weight.view(-1, layer.out_features).div_(gains)
    student.centre.view(2, -1).mul_(gains)


def _rounded(weights: Tensor, inputs: Tensor) -> Tensor:
    """Later columns make up for the error of earlier ones on these inputs, as in GPTQ (Frantar et al., 2023)."""
    order = inputs.square().sum(0).argsort(descending=True)
    scatter = inputs[:, order].double().T @ inputs[:, order].double()
    scatter += DAMPING * scatter.diagonal().mean() * torch.eye(len(scatter))
    factor = torch.linalg.cholesky(torch.linalg.inv(scatter), upper=True)
    left = weights[:, order].double()
    for j in range(left.shape[1]):
        error = left[:, j] - left[:, j].round().clamp(-127, 127)
        left[:, j:] -= torch.outer(error / factor[j, j], factor[j, j:])
    return left.round()[:, order.argsort()]


def _largest_sums(weights: Tensor) -> Tensor:
    runs = weights.reshape(len(weights), -1, RUN // 4, 2, 2)
    return torch.maximum(runs.relu().sum((2, 4)), (-runs).relu().sum((2, 4))).amax((1, 2))[:, None]


def quantised(weights: Tensor, inputs: Tensor | None) -> tuple[Tensor, Tensor]:
    """Integers, and a scale for each row of them."""
    scales = torch.maximum(weights.abs().amax(1, keepdim=True) / 127, _largest_sums(weights) / (LARGEST_SUM - 6))
    scales = scales.clamp_min(1e-9)
    while True:
        integers = (weights / scales).round() if inputs is None else _rounded(weights / scales, inputs).float()
        excess = _largest_sums(integers) / LARGEST_SUM
        if excess.max() <= 1:
            return integers, scales
        scales = torch.where(excess > 1, 1.02 * excess * scales, scales)
