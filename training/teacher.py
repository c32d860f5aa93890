"""The x-vector network, whose embeddings the student learns."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime

from .features import Floats

DIMENSION = 128
CONTEXT = 7
"""Frames that the teacher's convolutions lose at each end."""


class Teacher:
    def __init__(self, file: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(file, options)

    def __call__(self, fbank: Floats) -> Floats:
        features = np.pad(fbank, ((CONTEXT, CONTEXT), (0, 0)), "reflect")
        return np.asarray(self.session.run(["embs"], {"feats": features[None]})[0][0])


@dataclass(frozen=True)
class Reduction:
    """The principal components of the teacher's embeddings."""

    mean: Floats
    components: Floats

    @classmethod
    def fit(cls, embeddings: Floats) -> "Reduction":
        mean = embeddings.mean(0)
        return cls(mean, np.linalg.svd(embeddings - mean, full_matrices=False)[2][:DIMENSION].T)

    def __call__(self, embeddings: Floats) -> Floats:
        return np.asarray((embeddings - self.mean) @ self.components)
