"""The second, much smaller network. It hears frames with their mean, and so the room and the microphone too.

That is what tells voices apart in single words and within one studio. It has no teacher: it learns to pick, out of a
batch, the other clip of the same speaker, or another part of the same clip where the speaker is unknown.
"""

from collections import defaultdict

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize

from .batches import Batches
from .corpus import Corpus
from .features import BANDS, Floats
from .network import moments, paired
from .soap import Soap, schedule

DIMENSION = 64
RATE = 0.004
SHARPNESS = 14
LENGTHS = (6, 9, 9, 16, 16, 26)
CENTRE, SPREAD = -7.0, 3.0
"""Of log energies, roughly."""


class Timbre(nn.Module):
    def __init__(self, channels: int = 160) -> None:
        super().__init__()
        self.first = nn.Linear(2 * BANDS, channels)
        self.second = nn.Linear(channels, channels)
        self.out = nn.Linear(2 * channels + BANDS, DIMENSION)

    def forward(self, frames: Tensor) -> Tensor:
        x = (frames - CENTRE) / SPREAD
        hidden = self.second(self.first(paired(x)).relu()).relu()
        return torch.as_tensor(self.out(torch.cat([moments(hidden), x.mean(1)], 1)))


class Pairs:
    def __init__(self, corpus: Corpus, rng: np.random.Generator) -> None:
        self.corpus, self.rng, self.batches = corpus, rng, Batches(corpus, rng)
        self.rows: dict[str, list[int]] = defaultdict(list)
        for row, stretch in enumerate(corpus.speech):
            self.rows[stretch.item.voice].append(row)

    def crop(self, row: int, blocks: int) -> Floats:
        stretch, degraded = self.corpus.speech[row], bool(self.rng.random() < 0.18)
        start = int(self.rng.integers(stretch.item.blocks - blocks + 1))
        frames = stretch.shard.log_mel(stretch.item, degraded, start, blocks)
        if self.rng.random() < 0.06:
            frames = self.batches.with_background(frames, degraded and stretch.item.narrow)
        return frames + np.float32(0.5 * self.rng.standard_normal())

    def draw(self) -> Tensor:
        """Crops of different voices, and then another of each."""
        blocks = int(self.rng.choice(LENGTHS))
        picks = (self.batches.pick(blocks) for _ in range(int(1700 / blocks**0.7)))
        rows = {stretch.item.voice: row for row, stretch in picks}
        others = [[row for row in self.rows[voice] if self.corpus.blocks[row] >= blocks] for voice in rows]
        mates = [own[self.rng.integers(len(own))] for own in others]
        return torch.from_numpy(np.stack([self.crop(row, blocks) for row in [*rows.values(), *mates]]))


def train_timbre(corpus: Corpus, steps: int) -> Timbre:
    torch.manual_seed(0)
    timbre, pairs = Timbre(), Pairs(corpus, np.random.default_rng(0))
    optimiser = Soap(list(timbre.parameters()))
    for step in range(steps):
        first, second = normalize(timbre(pairs.draw())).chunk(2)
        scores, matches = SHARPNESS * first @ second.T, torch.arange(len(first))
        (cross_entropy(scores, matches) + cross_entropy(scores.T, matches)).backward()
        optimiser.step(RATE * schedule(step, steps))
    return timbre
