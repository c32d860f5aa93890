"""The judge: which clips of a small collection are one voice. `src/clustering/judge/` is its twin.

It hears only cosines, lengths and bandwidths. Each round sees the groups that the one before believed in.
Tensors are collections × clips × clips × features, or lack one of the last two.
"""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, normalize

from .teacher import DIMENSION

ROUNDS, WIDTH, NOTES = 4, 32, 16
PAIR_FEATURES, CLIP_FEATURES = 11, 16
MOST_CLIPS = 88
HALF_SECONDS = 1.5
APART = -12.0
"""The log-odds of every pair before the first round."""


def _gram(x: Tensor) -> Tensor:
    return x @ x.mT


def _total(x: Tensor) -> Tensor:
    return x.sum(2, keepdim=True)


@torch.no_grad()
def features(vectors: Tensor, seconds: Tensor, narrow: Tensor, odds: Tensor) -> tuple[Tensor, Tensor]:
    """Those of each pair, and those of each clip with the whole collection's after them."""
    count = vectors.shape[1]
    others = 1 - torch.eye(count)
    together = odds.sigmoid() * others + 1 - others
    sizes = _total(together)
    shares, voices = together / sizes, (1 / sizes).sum(1, keepdim=True)
    overlap, strangers = _gram(shares), (1 - together) / sizes.mT
    weight, reliability = _total(strangers) + 0.3, (seconds / (seconds + HALF_SECONDS))[..., None]
    pairs = [odds.clamp(-6, 6) / 6, together, overlap * (sizes * sizes.mT).sqrt()]
    clips = [sizes.log() / 4, 1 / sizes, reliability, shares @ reliability, narrow[..., None], 1 / (1 + weight)]
    for x in (normalize(part, dim=2) for part in vectors.tensor_split([DIMENSION], 2)):
        cosines, means = _gram(x), shares @ x
        centre = (means / sizes).sum(1, keepdim=True) / (voices + 1)
        across = (_gram(means) - overlap + 0.02 * cosines) / (1.02 - overlap)
        foreign = _total(strangers * across) / weight
        pairs += [cosines, across, _gram(normalize(means - centre, dim=2)), _gram(normalize(x - centre, dim=2))]
        clips += [
            (_total(together * others * cosines) + 0.15) / (sizes - 0.7),
            foreign,
            (_total(strangers * (across - foreign).square()) / weight + 0.0005).sqrt(),
            (cosines - 2 * (1 - others)).amax(2, keepdim=True),
            _total(cosines * others) / (count - 1),
        ]
    own = torch.cat(clips, 2)
    scale = [voices.log() / 4, torch.full_like(voices, math.log(count) / 4)]
    whole = torch.cat([own.mean(1, keepdim=True), (own / sizes).sum(1, keepdim=True) / voices, *scale], 2)
    return torch.stack(pairs, 3), torch.cat([own, whole.expand(-1, count, -1)], 2)


class Round(nn.Module):
    def __init__(self, pair_features: int, clip_features: int, gain: float) -> None:
        super().__init__()
        self.pair = nn.Linear(pair_features, WIDTH)
        self.clip = nn.Linear(clip_features + 3 * NOTES, WIDTH)
        self.side = nn.Linear(WIDTH, WIDTH)
        self.notes = nn.Linear(WIDTH, NOTES)
        self.odds = nn.Linear(NOTES, 1)
        with torch.no_grad():
            for layer in (self.pair, self.clip, self.odds):
                layer.weight.mul_(gain)

    def forward(self, pairs: Tensor, clips: Tensor, noted: Tensor, sizes: Tensor) -> tuple[Tensor, Tensor]:
        """The log-odds of each pair, and each clip's notes on its own group, on strangers and on the collection."""
        sides = self.side(self.clip(torch.cat([clips, noted], 2)).relu())
        notes = self.notes((self.pair(pairs) + sides[:, None] + sides[:, :, None]).relu()).relu()
        odds, others = self.odds(notes)[..., 0], (1 - torch.eye(clips.shape[1])) * sizes[:, None]
        together = odds.detach().sigmoid() * others
        own, foreign = ((w / (_total(w) + 0.5))[:, :, None] @ notes for w in (together, others - together))
        shares = (sizes / sizes.sum(1, keepdim=True))[..., None, None]
        whole = ((own + foreign) * shares).sum(1, keepdim=True).expand_as(own)
        return odds, torch.cat([own, foreign, whole], 3)[:, :, 0]


class Judge(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.rounds = nn.ModuleList(Round(PAIR_FEATURES, 3 * CLIP_FEATURES + 2, gain=3) for _ in range(ROUNDS))

    def forward(self, vectors: Tensor, seconds: Tensor, narrow: Tensor) -> list[Tensor]:
        """The log-odds after each round."""
        batch, count = seconds.shape
        verdicts, noted = [torch.full((batch, count, count), APART)], torch.zeros(batch, count, 3 * NOTES)
        for one in self.rounds:
            odds, noted = one(*features(vectors, seconds, narrow, verdicts[-1]), noted, torch.ones_like(seconds))
            verdicts.append(odds)
        return verdicts[1:]


def judge_loss(odds: Tensor, speakers: Tensor) -> Tensor:
    """Pairs weigh less as their speakers have more clips, so that a rare voice counts too."""
    same = (speakers[:, None] == speakers[:, :, None]).float()
    sizes, count = _total(same), speakers.shape[1]
    weights = (1 - torch.eye(count)) / (sizes * sizes.mT).sqrt() / count
    return (binary_cross_entropy_with_logits(odds, same, reduction="none") * weights).sum((1, 2)).mean()
