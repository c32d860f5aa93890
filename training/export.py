"""Writes the two networks as one voicesort model file, with every scaling of an input folded into the weights."""

import hashlib
import json
from pathlib import Path

import numpy as np
import safetensors.numpy
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from . import features, network, timbre
from .network import Block, Student
from .timbre import Timbre
from .whitening import Whitening

TIMBRE_SHARE = 0.3
Tensors = dict[str, NDArray[np.generic]]


def _rounded(name: str, weights: Tensor, bias: Tensor, scales: Tensor, dtype: torch.dtype) -> Tensors:
    scales = scales.clamp_min(1e-12)
    tensors = {"weights": (weights / scales[:, None]).round().to(dtype), "scales": scales, "bias": bias}
    return {f"{name}.{key}": value.detach().contiguous().numpy() for key, value in tensors.items()}


def _dense(name: str, weights: Tensor, bias: Tensor) -> Tensors:
    """Int8, in panels of 8 outputs."""
    missing = -len(bias) % 8
    weights, bias = nn.functional.pad(weights, (0, 0, 0, missing)), nn.functional.pad(bias, (0, missing))
    return _rounded(name, weights, bias, weights.abs().amax(1) / 127, torch.int8)


def _projection(name: str, weights: Tensor, bias: Tensor) -> Tensors:
    """Int16, with each row's length just under 2¹⁵."""
    return _rounded(name, weights, bias, weights.norm(dim=1) / 32700, torch.int16)


def _blocks(name: str, blocks: list[Block]) -> Tensors:
    tensors: Tensors = {}
    for i, block in enumerate(blocks):
        tensors |= _dense(f"{name}.{i}", block.dense.weight, block.dense.bias)
        tensors[f"{name}.{i}.taps"] = block.taps.detach().numpy()
    return tensors


def _student(student: Student, whitening: Whitening) -> Tensors:
    gain, bands = network.POOLED_GAIN, features.BANDS
    hidden = gain * student.hidden.weight
    hidden_bias = student.hidden.bias - hidden @ student.centre
    shape = (hidden[:, -bands:] - hidden[:, -bands:].mean(1, keepdim=True)) / network.SPECTRUM_SPREAD
    layers = {"first": student.first, "stem": student.stem, "top": student.top}
    layers |= {"detector.stem": student.detector_stem, "detector.out": student.detector}
    return (
        {key: value for name, layer in layers.items() for key, value in _dense(name, layer.weight, layer.bias).items()}
        | _blocks("blocks", student.residual_blocks())
        | _blocks("detector.blocks", student.residual_blocks(detector=True))
        | _projection("hidden", torch.cat([hidden[:, :-bands], shape], 1), hidden_bias)
        | _projection("voice", *whitening.after(student.voice.weight / gain, student.voice.bias / gain))
    )


def _timbre(model: Timbre, whitening: Whitening) -> Tensors:
    def on_frames(layer: nn.Linear, columns: int) -> tuple[Tensor, Tensor]:
        """The last `columns` inputs become log energies as they are."""
        scaled = layer.weight[:, -columns:] / timbre.SPREAD
        return torch.cat([layer.weight[:, :-columns], scaled], 1), layer.bias - timbre.CENTRE * scaled.sum(1)

    return (
        _dense("timbre.first", *on_frames(model.first, 2 * features.BANDS))
        | _dense("timbre.second", model.second.weight, model.second.bias)
        | _projection("timbre.out", *whitening.after(*on_frames(model.out, features.BANDS)))
    )


@torch.no_grad()
def export(student: Student, model: Timbre, whitenings: tuple[Whitening, Whitening], path: Path) -> None:
    tensors = _student(student, whitenings[0]) | _timbre(model, whitenings[1])
    filterbank = {
        "windowMs": 1000 * features.WINDOW // features.RATE,
        "hopMs": 1000 * features.HOP // features.RATE,
        "preEmphasis": features.PRE_EMPHASIS,
        "edges": features.EDGES.tolist(),
        "floorDb": features.FLOOR_DB,
    }
    settings = json.dumps(
        {
            "filterbank": filterbank,
            "dilations": network.DILATIONS,
            "detectorDilations": network.DETECTOR_DILATIONS,
            "timbreShare": TIMBRE_SHARE,
        }
    )
    # The checksum covers the settings, the header's entries and the weights; see docs/model-files.md.
    plain = safetensors.numpy.save(tensors)
    end = 8 + int.from_bytes(plain[:8], "little")
    described = json.dumps([settings, json.loads(plain[8:end])], separators=(",", ":")).encode()
    checksum = hashlib.sha256(described + plain[end:]).hexdigest()
    metadata = {"format": "voicesort", "version": "1", "kind": "neural", "settings": settings, "sha256": checksum}
    safetensors.numpy.save_file(tensors, path, metadata)
