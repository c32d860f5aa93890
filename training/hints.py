"""The first stage of distillation, as in FitNets (Romero et al., 2015).

Each layer of the student is asked, frame by frame, for what the teacher's layer makes of the same input: through a
linear map that is thrown away afterwards, and at the top channel by channel, since the pooling takes each channel's
deviation. That teaches far more per second of audio than the clip's embedding alone.
"""

from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn.functional import conv1d, interpolate, mse_loss

from .features import BANDS, EDGES, KALDI_EDGES
from .network import WIDTHS, Student, padded

DILATIONS = (1, 2, 3, 1, 1)
SHARES = (0.05, 0.1, 0.15, 0.2, 1.0)
"""Of the loss, per layer."""


class Hints(nn.Module):
    def __init__(self, file: Path, sample: Tensor) -> None:
        """`sample` is some centred frames, on which the teacher's top channels are measured."""
        super().__init__()
        tensors = onnx.load(file).graph.initializer
        self.teacher = {t.name: torch.from_numpy(onnx.numpy_helper.to_array(t).astype(np.float32)) for t in tensors}
        bands = [np.interp(KALDI_EDGES[1:-1], EDGES[1:-1], band) for band in np.eye(BANDS)]
        self.bands = torch.tensor(np.stack(bands)).float()
        self.maps = nn.ModuleList(nn.Linear(width, 256) for width in WIDTHS[:-1])
        top = self.layers(sample)[-1].relu()
        statistics = torch.cat([top.mean(1), top.std(1)], 1)
        influence = (self.teacher["w5h"].square().sum(0) * statistics.var(0)).view(2, -1).sum(0)
        chosen = influence.topk(WIDTHS[-1]).indices
        scales = 2 * top.std((0, 1))[chosen]
        self.teacher["w4h"] = self.teacher["w4h"][chosen] / scales[:, None, None]
        self.teacher["b4"] = self.teacher["b4"][chosen] / scales

    @torch.no_grad()
    def layers(self, frames: Tensor) -> list[Tensor]:
        """The teacher's layers at the student's frames, the last without its ReLU. It hears twice as many."""
        own = (padded(frames) @ self.bands).transpose(1, 2)
        x = interpolate(own, 2 * own.shape[2] - 1, mode="linear", align_corners=True)
        layers = []
        for i, dilation in enumerate(DILATIONS):
            x = conv1d(x, self.teacher[f"w{i}h"], self.teacher[f"b{i}"], 2 if i == 2 else 1, 0, dilation)
            x = x.relu_() if i < len(DILATIONS) - 1 else x
            layers.append((x[..., ::2] if i < 2 else x).transpose(1, 2))
        return layers

    def forward(self, student: Student, frames: Tensor) -> dict[str, Tensor]:
        """The shares of the targets' variance that the student leaves unexplained."""
        *layers, top = self.layers(frames)
        outputs = student.frames(frames, len(layers))
        errors = []
        for output, linear, layer in zip(outputs, self.maps, layers, strict=True):
            centred = layer - layer.mean((0, 1))
            errors.append(mse_loss(linear(output), centred / centred.square().mean().sqrt()))
        own, top = student.layers[-1](outputs[-1]), top.contiguous()
        # Where the teacher's channel is off, any value under zero is right.
        errors.append(4 * mse_loss(own, torch.where(top > 0, top, own.detach().clamp_max(0))))
        return {"hints": torch.stack(errors[:-1]) @ torch.tensor(SHARES[:-1]), "top": SHARES[-1] * errors[-1]}
