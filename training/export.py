"""Writes the networks as voicesort model files, with every scaling of an input folded into the weights."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import safetensors.numpy
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from . import features, network
from .features import BANDS
from .judge import Judge
from .network import Block, Student, Timbre
from .pairs import Pairs
from .rounding import equalise, inputs_of, quantised
from .scorer import Scorer
from .teacher import DIMENSION
from .whitening import BATCHES, Whitening

TIMBRE_SHARE = 0.36
Tensors = dict[str, NDArray[np.generic]]


def _stored(name: str, weights: Tensor, bias: Tensor, scales: Tensor) -> Tensors:
    tensors = {"weights": weights, "scales": scales, "bias": bias}
    return {f"{name}.{key}": value.detach().contiguous().numpy() for key, value in tensors.items()}


def _dense(name: str, weights: Tensor, bias: Tensor, inputs: Tensor | None = None) -> Tensors:
    """Int8, with a multiple of 16 outputs. With a sample of its `inputs`, it is rounded to suit them."""
    missing = -len(bias) % 16
    weights, bias = nn.functional.pad(weights, (0, 0, 0, missing)), nn.functional.pad(bias, (0, missing))
    integers, scales = quantised(weights, inputs)
    return _stored(name, integers.to(torch.int8), bias, scales[:, 0])


def _projection(name: str, weights: Tensor, bias: Tensor) -> Tensors:
    """Int16, with each row's length just under 2¹⁵."""
    scales = weights.norm(dim=1) / 32700
    return _stored(name, (weights / scales[:, None]).round().to(torch.int16), bias, scales)


def _blocks(name: str, blocks: nn.Sequential) -> Tensors:
    tensors: Tensors = {}
    for i, block in enumerate(blocks):
        assert isinstance(block, Block)
        tensors |= _dense(f"{name}.{i}", block.dense.weight, block.dense.bias)
        tensors[f"{name}.{i}.taps"] = block.taps.detach().numpy()
    return tensors


def _on_energies(weights: Tensor, bias: Tensor, columns: int, times: int = 1) -> tuple[Tensor, Tensor]:
    """The last `columns` inputs become so many `times` the log energies as they are."""
    scaled = weights[:, -columns:] / network.SPREAD
    return torch.cat([weights[:, :-columns], scaled / times], 1), bias - network.CENTRE * scaled.sum(1)


def _student(model: Student, whitening: Whitening, crops: Sequence[Tensor]) -> Tensors:
    equalise(model, whitening, crops)
    inputs = inputs_of(model, crops)
    gain = network.POOLED_GAIN
    layers: Tensors = {}
    for i, layer in enumerate(model.layers):
        assert isinstance(layer, nn.Linear)
        layers |= _dense(f"layers.{i}", layer.weight, layer.bias, inputs[i])
    return (
        layers
        | {"offsets": -model.centre.numpy()}
        | _dense("hidden", gain * model.hidden.weight, model.hidden.bias, inputs[-1])
        | _projection("voice", *whitening.after(model.voice.weight / gain, model.voice.bias / gain))
        | _dense("detector.stem", model.detector_stem.weight, model.detector_stem.bias, inputs[network.DETECTED + 1])
        | _blocks("detector.blocks", model.detector_blocks)
        | _dense("detector.out", model.detector.weight, model.detector.bias)
    )


def _timbre(model: Timbre, whitening: Whitening, crops: Sequence[Tensor]) -> Tensors:
    energies = torch.cat([network.paired(frames).flatten(0, 1)[::8] for frames in crops])
    first = _on_energies(model.first.weight, model.first.bias, 2 * BANDS)
    return (
        _dense("timbre.first", *first, energies)
        | _dense("timbre.second", model.second.weight, model.second.bias, nn.functional.linear(energies, *first).relu())
        | _projection("timbre.out", *whitening.after(*_on_energies(model.out.weight, model.out.bias, BANDS, 2)))
    )


def _save(path: Path, kind: str, settings: str, tensors: Tensors) -> str:
    """Returns the checksum of the settings, the header's entries and the weights; see docs/model-files.md."""
    plain = safetensors.numpy.save(tensors)
    end = 8 + int.from_bytes(plain[:8], "little")
    described = json.dumps([settings, json.loads(plain[8:end])], separators=(",", ":")).encode()
    checksum = hashlib.sha256(described + plain[end:]).hexdigest()
    metadata = {"format": "voicesort", "version": "1", "kind": kind, "settings": settings, "sha256": checksum}
    safetensors.numpy.save_file(tensors, path, metadata)
    return checksum


@torch.no_grad()
def export(
    student: Student, model: Timbre, whitenings: tuple[Whitening, Whitening], sources: Sequence[Pairs], path: Path
) -> str:
    """Returns the model's id. Like `whitenings`, `sources` has one for each network."""
    crops = [[pairs.draw()[0] for _ in range(BATCHES)] for pairs in sources]
    tensors = _student(student, whitenings[0], crops[0]) | _timbre(model, whitenings[1], crops[1])
    filterbank = {
        "windowMs": 1000 * features.WINDOW // features.RATE,
        "hopMs": 1000 * features.HOP // features.RATE,
        "preEmphasis": features.PRE_EMPHASIS,
        "edges": features.EDGES.tolist(),
        "floorDb": features.FLOOR_DB,
    }
    settings = {
        "filterbank": filterbank,
        "layers": len(network.WIDTHS),
        "detected": network.DETECTED,
        "detectorDilations": network.DETECTOR_DILATIONS,
        "timbreShare": TIMBRE_SHARE,
    }
    return f"neural-{_save(path, 'neural', json.dumps(settings), tensors)[:16]}"


def export_judge(judge: Judge | Scorer, path: Path) -> None:
    tensors: Tensors = {name: value.numpy() for name, value in judge.state_dict().items()}
    _save(path, "judge", json.dumps({"rounds": len(judge.rounds), "voiceColumns": DIMENSION}), tensors)


@torch.no_grad()
def write_probe(student: Student, model: Timbre, whitenings: tuple[Whitening, Whitening], path: Path) -> None:
    """What the float networks make of a gliding, pulsing buzz. A test holds the product to it."""
    time = np.arange(31400) / features.RATE
    phase = 2 * np.pi * (120 * time + 15 * time**2)
    harmonics = sum(np.sin(k * phase) * (1.2 + np.sin(k / 3 + 9 * time)) / k for k in range(1, 41))
    samples = (0.05 * (3 + np.sin(25 * time)) / 2 * harmonics).astype(np.float32)
    frames = torch.from_numpy(features.log_mel(samples)[:96])[None]
    outputs = {
        "frame": frames[0, 40],
        "voice": whitenings[0](student(frames - frames.mean(1)))[0],
        "timbre": whitenings[1](model(frames))[0],
        "speech": student.detect(frames - frames.mean(1))[0, :, 0],
    }
    path.write_text(json.dumps({name: value.double().round(decimals=3).tolist() for name, value in outputs.items()}))


@torch.no_grad()
def write_judge_probe(judge: Judge, dimension: int, path: Path) -> None:
    """Its log-odds for seven made-up clips of three voices. A test holds the product to them."""
    clip, column = torch.arange(7.0)[:, None], torch.arange(float(dimension))
    vectors = torch.sin((1 + clip % 3) * column) + 0.9 * torch.sin((5 + clip) * column)
    odds = judge(vectors[None], 1 + clip.T, (clip.T > 4).float())[-1][0]
    path.write_text(json.dumps([round(float(odds[i, j]), 3) for i in range(len(clip)) for j in range(i)]))


@torch.no_grad()
def write_scorer_probe(scorer: Scorer, path: Path) -> None:
    """Six made-up groups of three voices, and its log-odds for them. A test holds the product to those."""
    group, column = torch.arange(6.0)[:, None], torch.arange(24.0)
    steps = 20 + 9 * group[:, 0]
    sums = [
        steps[:, None] * (torch.sin((k + group % 3) * column) + torch.sin((7 + group) * column)) / 7 for k in (1, 2)
    ]
    joins = [(1 + torch.cos(k * (group + group.T))) * k / 2 for k in (1, 2, 3)]
    tables = torch.stack([*(x @ x.T for x in sums), *joins])
    own = torch.stack([3 * steps, 3.5 * steps, 5 * steps, steps, steps // 5, 0.9 * steps, 0.1 * steps, 0 * steps])
    odds = scorer(tables[None], own[None])[-1][0]
    named = {"tables": tables.flatten(1), "own": own, "odds": odds[*torch.tril_indices(len(odds), len(odds), -1)]}
    path.write_text(json.dumps({name: value.double().round(decimals=3).tolist() for name, value in named.items()}))
