"""The teacher hears a clean crop, and the student is asked for what it makes of it.

Each layer of the student is asked for the teacher's, frame by frame, as in FitNets (Romero et al., 2015): through a
linear map that is thrown away afterwards, and at the top channel by channel, since the pooling takes each channel's
deviation. One row of the student stands for two of the teacher, and at the top for their root mean square.
That teaches far more per second of audio than the clip's embedding alone.
"""

from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn.functional import linear, normalize, pad

from .network import WIDTHS, Student, convolved, moments, paired
from .teacher import Reduction

DILATIONS = (1, 2, 3, 1, 1)
SHARES = (0.05, 0.1, 0.15, 0.2)
"""Of the loss, per layer under the top."""


def _mean_square(own: Tensor, error: Tensor) -> Tensor:
    """Of the `error` in `own`. Unlike `mse_loss` it stays in bfloat16, which halves the time of a step."""
    slope = 2 * (own * error).mean().float()
    return slope - slope.detach() + error.square().mean()


class Hints(nn.Module):
    def __init__(self, file: Path, reduction: Reduction, sample: Tensor) -> None:
        """`sample` is some crops of its filterbanks, on which the teacher's top channels are measured."""
        super().__init__()
        arrays = {t.name: onnx.numpy_helper.to_array(t) for t in onnx.load(file).graph.initializer}
        arrays |= {f"w{i}h": np.concatenate(arrays[f"w{i}h"].transpose(2, 0, 1), 1) for i in range(len(DILATIONS))}
        arrays |= {"w6h": reduction.components.T @ arrays["w6h"], "b6": reduction(arrays["b6"])}
        self.teacher = {name: torch.tensor(array).float().contiguous() for name, array in arrays.items()}
        self.maps = nn.ModuleList(nn.Linear(width, 2 * 256) for width in WIDTHS[:-1])
        # The channels that matter most come first, on one scale.
        top = self.layers(sample)[-1].relu()
        influence = (self.teacher["w5h"].square().sum(0) * moments(top, about_mean=True).var(0)).view(2, -1).sum(0)
        order = influence.argsort(descending=True)
        scales = 2 * top.std((0, 1))[order] + 1e-3
        self.teacher["w4h"] = self.teacher["w4h"][order] / scales[:, None]
        self.teacher["b4"] = self.teacher["b4"][order] / scales
        self.teacher["w5h"] = (self.teacher["w5h"].unflatten(1, (2, -1))[..., order] * scales).flatten(1)

    @torch.no_grad()
    def layers(self, fbank: Tensor) -> list[Tensor]:
        """The teacher's layers at the student's frames, the last without its ReLU. It hears twice as many."""
        x = pad(fbank, (0, 0, 7, 6))
        layers = []
        for i, dilation in enumerate(DILATIONS):
            x = convolved(x, self.teacher[f"w{i}h"], self.teacher[f"b{i}"], 2 if i == 2 else 1, dilation)
            x = x.relu_() if i < len(DILATIONS) - 1 else x
            layers.append(x[:, 1::2] if i < 2 else x)
        return layers

    def embed(self, top: Tensor) -> Tensor:
        hidden = linear(moments(top.relu(), about_mean=True), self.teacher["w5h"], self.teacher["b5"]).relu()
        return normalize(linear(hidden, self.teacher["w6h"], self.teacher["b6"]).float())

    def by_layer(self, student: Student, frames: Tensor, fbank: Tensor) -> dict[str, Tensor]:
        """The shares of the targets' variance that the student leaves unexplained."""
        *layers, top = self.layers(fbank)
        outputs = student.frames(frames, len(layers))
        errors = []
        for share, output, to_teacher, layer in zip(SHARES, outputs, self.maps, layers, strict=True):
            some, own = layer[:8].float(), to_teacher(output)
            wanted = (layer - some.mean((0, 1)).to(layer.dtype)).div_(some.var((0, 1)).mean().sqrt().item())
            errors.append(share * _mean_square(own, own.detach() - paired(wanted)))
        own, top = student.layers[-1](outputs[-1]), top[..., : WIDTHS[-1]].relu().square_()
        wanted = (top[:, ::2] + top[:, 1::2]).div_(2).sqrt_()
        # Where the teacher's channel is off, any value under zero is right.
        error = torch.maximum(own.detach(), -1e4 * wanted).sub_(wanted)
        return {"hints": torch.stack(errors).sum(), "top": 4 * _mean_square(own, error)}

    def by_crop(self, student: Student, frames: Tensor, fbank: Tensor) -> dict[str, Tensor]:
        return {"matching": (student(frames) - self.embed(self.layers(fbank)[-1])).square().sum(1).mean()}
