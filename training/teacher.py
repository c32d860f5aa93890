"""The x-vector network's outputs, reduced to the targets that the student learns."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
import onnxruntime

from .features import BLOCK, Floats, kaldi_fbank

DIMENSION = 128
CONTEXT = 7
"""Frames that the teacher's convolutions lose at each end."""


class Teacher:
    def __init__(self, file: Path) -> None:
        model = onnx.load(file)
        model.graph.output.append(onnx.ValueInfoProto(name="frames5"))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(model.SerializeToString(), options)

    def __call__(self, samples: Floats) -> tuple[Floats, Floats]:
        """The clip's embedding, and the mean of the last frame layer over each block."""
        features = np.pad(kaldi_fbank(samples), ((CONTEXT, CONTEXT), (0, 0)), "reflect")
        embedding, frames = self.session.run(["embs", "frames5"], {"feats": features[None]})
        blocks = frames.shape[2] // (2 * BLOCK)
        pooled = frames[0, :, : blocks * 2 * BLOCK].reshape(-1, 2 * BLOCK) @ np.full(2 * BLOCK, 0.5 / BLOCK, np.float32)
        return embedding[0], pooled.reshape(-1, blocks).T


@dataclass(frozen=True)
class Reduction:
    """Principal components of the embeddings, and a ridge regression from the frame layer to them."""

    mean: Floats
    components: Floats
    frame_mean: Floats
    regression: Floats

    @classmethod
    def fit(cls, embeddings: Floats, frame_means: Floats) -> "Reduction":
        mean, frame_mean = embeddings.mean(0), frame_means.mean(0)
        components = np.linalg.svd(embeddings - mean, full_matrices=False)[2][:DIMENSION].T
        components /= np.linalg.norm((embeddings - mean) @ components, axis=1).mean()
        frames = frame_means - frame_mean
        scatter = frames.T @ frames
        ridge = 0.03 * np.trace(scatter) / len(scatter) * np.eye(len(scatter), dtype=np.float32)
        regression = np.linalg.solve(scatter + ridge, frames.T @ (embeddings - mean) @ components)
        return cls(mean, components, frame_mean, regression)

    def clip(self, embedding: Floats) -> Floats:
        return (embedding - self.mean) @ self.components

    def blocks(self, frames: Floats) -> Floats:
        return (frames - self.frame_mean) @ self.regression
