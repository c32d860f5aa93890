"""The two networks. Tensors are batch × time × channels."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d, pad

from .features import BANDS, BLOCK
from .teacher import DIMENSION

CENTRE, SPREAD = -7.0, 3.0
"""Of log energies, roughly."""
LOWEST, HIGHEST = -9.0, 8.0
"""Limits on a log energy less its mean, so that digital silence and clicks are nothing new."""
POOLED_GAIN = 4
WIDTHS, SPANS = (256, 256, 256, 256, 640), (4, 2, 2, 1, 1)
"""The channels of each of the student's layers, and the rows that it takes in. Each has one row for two frames."""
DETECTED, DETECTOR_WIDTH, DETECTOR_DILATIONS = 1, 96, (1, 2, 4, 8)
"""The layer that the detector listens to, and the channels and dilations of its own blocks."""


def paired(x: Tensor) -> Tensor:
    """Every two frames side by side, at half the rate."""
    return x.reshape(len(x), x.shape[1] // 2, -1)


def _depthwise(x: Tensor, taps: Tensor, dilation: int) -> Tensor:
    image, kernel = x.transpose(1, 2).unsqueeze(2), taps.T[:, None, None]
    return conv2d(image, kernel, None, 1, (0, dilation), (1, dilation), x.shape[2]).squeeze(2).transpose(1, 2)


class Depthwise(torch.autograd.Function):
    """PyTorch's own gradient of this convolution takes three times as long on a CPU."""

    @staticmethod
    def forward(context: Any, x: Tensor, taps: Tensor, dilation: int) -> Tensor:
        context.save_for_backward(x, taps)
        context.dilation = dilation
        return _depthwise(x, taps, dilation)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None]:
        (x, taps), step, gradient = context.saved_tensors, context.dilation, gradients[0].contiguous()
        pairs = (gradient[:, step:], x[:, :-step]), (gradient, x), (gradient[:, :-step], x[:, step:])
        return _depthwise(gradient, taps.flip(0), step), torch.stack([(a * b).sum((0, 1)) for a, b in pairs]), None


class Block(nn.Module):
    """A residual block: each channel over three frames, then a dense layer."""

    def __init__(self, channels: int, dilation: int) -> None:
        super().__init__()
        self.dilation = dilation
        self.taps = nn.Parameter(0.5 * torch.randn(3, channels))
        self.dense = nn.Linear(channels, channels)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.dense(Depthwise.apply(x, self.taps.to(x.dtype), self.dilation)).relu()


def moments(hidden: Tensor, about_mean: bool = False) -> Tensor:
    """A layer's mean over time, and its root mean square or its deviation."""
    mean, square = hidden.mean(1).float(), (hidden * hidden).mean(1).float()
    return torch.cat([mean, ((square - mean * mean).clamp_min(0) + 1e-4 if about_mean else square + 1e-6).sqrt()], 1)


def convolved(x: Tensor, weights: Tensor, bias: Tensor, stride: int = 1, dilation: int = 1) -> Tensor:
    """`weights` is outputs × (frames × inputs)."""
    kernel = weights.view(len(weights), 1, -1, x.shape[2]).permute(0, 3, 1, 2)
    image = conv2d(x.transpose(1, 2).unsqueeze(2), kernel, bias, (1, stride), 0, (1, dilation))
    return image.squeeze(2).transpose(1, 2)


def padded(frames: Tensor) -> Tensor:
    """Limited, and with the zeros that the student's layers use up."""
    return pad(frames.clamp(LOWEST, HIGHEST), (0, 0, 3, 3))


class Student(nn.Module):
    """Hears the voice, and finds speech, in frames less their mean."""

    def __init__(self) -> None:
        super().__init__()
        inputs = (BANDS, *WIDTHS[:-1])
        self.layers = nn.ModuleList(nn.Linear(n * span, m) for n, span, m in zip(inputs, SPANS, WIDTHS, strict=True))
        self.centre = nn.Buffer(torch.zeros(2 * WIDTHS[-1]))
        self.hidden = nn.Linear(2 * WIDTHS[-1], 384)
        self.voice = nn.Linear(384, DIMENSION)
        self.detector_stem = nn.Linear(BLOCK // 2 * WIDTHS[DETECTED], DETECTOR_WIDTH)
        self.detector_blocks = nn.Sequential(*(Block(DETECTOR_WIDTH, dilation) for dilation in DETECTOR_DILATIONS))
        self.detector = nn.Linear(DETECTOR_WIDTH, 2)

    def frames(self, frames: Tensor, depth: int = len(WIDTHS)) -> list[Tensor]:
        """The output of each layer."""
        outputs = [padded(frames) / SPREAD]
        for i, layer in enumerate(list(self.layers)[:depth]):
            assert isinstance(layer, nn.Linear)
            outputs.append(convolved(outputs[-1], layer.weight, layer.bias, 1 if i else 2).relu())
        return outputs[1:]

    def embed(self, top: Tensor) -> Tensor:
        statistics = moments(top, about_mean=True)
        # Without the centring, a third of the hidden units die in the first steps. It stays put once the layers learn,
        # or they would push against it without end.
        if torch.is_grad_enabled() and not top.requires_grad:
            self.centre.lerp_(statistics.detach().mean(0), 0.05)
        return self.head(statistics)

    def head(self, statistics: Tensor) -> Tensor:
        return torch.as_tensor(self.voice(self.hidden(POOLED_GAIN * (statistics - self.centre)).relu()) / POOLED_GAIN)

    def forward(self, frames: Tensor) -> Tensor:
        return self.embed(self.frames(frames)[-1])

    def detect(self, frames: Tensor) -> Tensor:
        """Per block of 80 ms, the log-odds of speech and of two voices at once."""
        heard = self.frames(frames, DETECTED + 1)[-1][:, : frames.shape[1] // 2]
        blocks = self.detector_stem(paired(heard)).relu()
        return torch.as_tensor(self.detector(self.detector_blocks(blocks)))


class Timbre(nn.Module):
    """Hears the room and the microphone too, which tell voices apart in single words and within one studio."""

    def __init__(self, channels: int = 224, dimension: int = 64) -> None:
        super().__init__()
        self.first = nn.Linear(2 * BANDS, channels)
        self.second = nn.Linear(channels, channels)
        self.out = nn.Linear(2 * channels + BANDS, dimension)

    def forward(self, frames: Tensor) -> Tensor:
        x = (frames - CENTRE) / SPREAD
        hidden = self.second(self.first(paired(x)).relu()).relu()
        return torch.as_tensor(self.out(torch.cat([moments(hidden), x.mean(1)], 1)))
