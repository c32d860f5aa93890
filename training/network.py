"""The student. Tensors are batch × time × channels, and every convolution is a `Linear` or is depthwise."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d, pad, relu

from .features import BANDS
from .teacher import DIMENSION

LOWEST, HIGHEST = -9.0, 8.0
"""Limits on a log energy less its mean, so that digital silence and clicks are nothing new."""
POOLED_GAIN = 4
SPECTRUM_SPREAD = 8
DILATIONS, DETECTOR_DILATIONS = (1, 2, 1, 3), (1, 2, 4)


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
        return x + self.dense(Depthwise.apply(x, self.taps, self.dilation)).relu()


def moments(frames: Tensor) -> Tensor:
    """The mean and the root mean square over time, side by side."""
    return torch.cat([frames.mean(1), ((frames * frames).mean(1) + 1e-6).sqrt()], 1)


class Student(nn.Module):
    def __init__(self, first: int = 224, channels: int = 256, top: int = 512) -> None:
        super().__init__()
        self.first = nn.Linear(2 * BANDS, first)
        self.stem = nn.Linear(2 * first, channels)
        self.blocks = nn.Sequential(*(Block(channels, dilation) for dilation in DILATIONS))
        self.top = nn.Linear(channels, top)
        self.centre = nn.Buffer(torch.zeros(2 * top + BANDS))
        self.hidden = nn.Linear(2 * top + BANDS, 384)
        self.voice = nn.Linear(384, DIMENSION)
        self.frame_target = nn.Linear(top, DIMENSION)
        self.detector_stem = nn.Linear(2 * channels, 64)
        self.detector_blocks = nn.Sequential(*(Block(64, dilation) for dilation in DETECTOR_DILATIONS))
        self.detector = nn.Linear(64, 2)

    def residual_blocks(self, detector: bool = False) -> list[Block]:
        return [block for block in (self.detector_blocks if detector else self.blocks) if isinstance(block, Block)]

    def forward(self, frames: Tensor) -> Tensor:
        """The embeddings of clips of one length."""
        spectrum = frames.mean(1)
        return self.embed(self.pool(self.frames(self.trunk(frames - spectrum[:, None])), spectrum))

    def trunk(self, centred: Tensor) -> Tensor:
        """From frames less their mean, 50 a second, to 25 a second."""
        x = centred.clamp(LOWEST, HIGHEST) / 2
        with_next = torch.cat([x, pad(x[:, 1:], (0, 0, 0, 1))], 2)
        return self.blocks(self.stem(paired(self.first(with_next).relu())).relu())

    def frames(self, trunk: Tensor) -> Tensor:
        return self.top(trunk).relu()

    @staticmethod
    def pool(frames: Tensor, spectrum: Tensor) -> Tensor:
        """The mean and root mean square of the frames, and the shape of the mean spectrum."""
        return torch.cat([moments(frames), (spectrum - spectrum.mean(1, keepdim=True)) / SPECTRUM_SPREAD], 1)

    def embed(self, pooled: Tensor) -> Tensor:
        """Without the centring, a third of the hidden units die in the first steps."""
        if torch.is_grad_enabled():
            self.centre.lerp_(pooled.detach().mean(0), 0.05)
        return self.voice(relu(self.hidden(POOLED_GAIN * (pooled - self.centre)))) / POOLED_GAIN

    def detect(self, trunk: Tensor) -> Tensor:
        """Per block of 80 ms, the logits of speech and of two voices at once."""
        return self.detector(self.detector_blocks(relu(self.detector_stem(paired(trunk)))))
