"""The prepared shards as one collection to draw from."""

import pickle
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .features import Floats
from .store import Item, Shard
from .teacher import Reduction

OWN_BLOCKS = 35
"""A clip of this length counts as much in its target as the rest of its speaker's clips do."""


def unit(x: Floats) -> Floats:
    return np.asarray(x / (np.linalg.norm(x, axis=-1, keepdims=True) + 1e-9))


@dataclass(frozen=True)
class Stretch:
    shard: Shard
    item: Item


def sum_by(keys: list[str], vectors: Floats) -> dict[str, Floats]:
    sums: dict[str, Floats] = defaultdict(lambda: np.zeros(vectors.shape[1], np.float32))
    for key, vector in zip(keys, vectors, strict=True):
        sums[key] += vector
    return sums


class Corpus:
    def __init__(self, folder: Path) -> None:
        shards = [Shard.open(file.parent) for file in sorted(folder.glob("shard-*/items.pickle"))]
        self.reduction: Reduction = pickle.loads((folder / "reduction.pickle").read_bytes())
        stretches = [Stretch(shard, item) for shard in shards for item in shard.items]
        self.backgrounds = {
            kind: [s for s in stretches if s.item.corpus == kind] for kind in ("music", "noise", "pause")
        }
        self.speech = [s for s in stretches if s.item.voice]
        self.blocks = np.array([s.item.blocks for s in self.speech])
        self.restyled = np.array([s.item.restyled for s in self.speech])
        self.spectra = np.stack([s.shard.spectra(s.item) for s in self.speech])
        self.targets = self._targets()
        print(f"{len(self.speech)} stretches, {self.blocks.sum() * 0.08 / 3600:.1f} hours")

    def _targets(self) -> Floats:
        """The teacher's embedding, drawn towards the speaker's other clips where it had little to go by.

        A copy in another style has the target of the clip as it was spoken.
        """
        voices = [s.item.voice for s in self.speech]
        weighted = unit(np.stack([s.item.embedding for s in self.speech])) * self.blocks[:, None].astype(np.float32)
        weighted[self.restyled] = 0
        sums = sum_by(voices, weighted)
        others = np.stack([sums[voice] for voice in voices]) - weighted
        size = np.linalg.norm(others, axis=1, keepdims=True)
        targets = unit(weighted + others * np.minimum(1, OWN_BLOCKS / (size + 1e-3)))
        spoken = {(s.item.original, s.item.speed): row for row, s in enumerate(self.speech) if not s.item.restyled}
        return np.asarray(targets[[spoken[s.item.original, s.item.speed] for s in self.speech]])
