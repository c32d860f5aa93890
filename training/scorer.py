"""The scorer: which groups of a recording's segments are one speaker. `src/diarization/scorer.ts` is its twin.

Tables are recordings × groups × groups, and a group's own values lack the last. Padding has no steps.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, normalize

from .judge import APART, NOTES, ROUNDS, Round

PAIR_FEATURES, GROUP_FEATURES = 27, 22
UNIT_STEPS = 10
PRIOR_PAIRS, USUAL = 60, 0.4
MOST_GROUP, MOST_SPEAKER, MOST_STEPS, MOST_VOICES = 400, 2500, 7000, 30
USUAL_STEPS = 900
"""A shorter recording counts for less in the loss."""

Features = tuple[list[Tensor], list[Tensor]]
"""Of the pairs, and of the groups."""


def _outer(x: Tensor) -> Tensor:
    return x[:, :, None] * x[:, None]


def _diagonal(x: Tensor) -> Tensor:
    return x.diagonal(dim1=1, dim2=2)


def _total(x: Tensor) -> Tensor:
    return x.sum(1, keepdim=True)


def _cosines(products: Tensor) -> Tensor:
    return products * _outer(_diagonal(products).clamp_min(0.03).rsqrt())


def _log(x: Tensor, most: int) -> Tensor:
    return x.clamp_max(most).log() / 2


class Belief:
    """The speakers that some log-odds imply."""

    def __init__(self, steps: Tensor, self_pairs: Tensor, odds: Tensor) -> None:
        itself = torch.eye(steps.shape[1])
        self.steps, self.self_pairs, self.all = steps, self_pairs.clamp_min(1), _total(steps)
        self.together = (odds.sigmoid() * (1 - itself) + itself) * _outer(steps > 0)
        self.sizes = self.gathered(steps).clamp_min(1)
        self.pairs = self.pooled(_outer(steps) - self_pairs.diag_embed())

    def gathered(self, values: Tensor) -> Tensor:
        return (self.together * values[:, None]).sum(2)

    def pooled(self, table: Tensor) -> tuple[Tensor, Tensor]:
        rows = self.together @ table
        return rows, rows @ self.together

    def view(self, products: Tensor, selves: Tensor) -> Features:
        steps, weights = self.steps, self.steps / self.sizes.square()
        with_groups, with_speakers = self.pooled(products - selves.diag_embed())
        own, own_pairs = _diagonal(with_speakers), _diagonal(self.pairs[1])
        usual = (_total(own * weights) + USUAL) / (_total(own_pairs * weights) + 1)
        within = (own + PRIOR_PAIRS * usual) / (own_pairs + PRIOR_PAIRS)
        between = (with_speakers + usual[..., None]) / (self.pairs[1] + 1)
        fit = 3 * ((with_groups + usual[..., None]) / (self.pairs[0] + 1) - within[..., None])
        strangers = (1 - self.together) * (steps / self.all)[:, None]
        centring = torch.eye(steps.shape[1]) - (steps / (self.all + 1))[..., None]
        pairs = [
            2 * products / _outer(steps.clamp_min(1)) - 0.5,
            _cosines(products),
            _cosines(centring @ products @ centring.mT),
            2 * between - 0.5,
            4 * (within[:, :, None] + within[:, None] - 2 * between) - 1,
            between * _outer(within.clamp_min(0.03).rsqrt()),
            torch.maximum(fit, fit.mT),
            torch.minimum(fit, fit.mT),
        ]
        foreign = ((strangers * between).sum(2) + 0.01) / (strangers.sum(2) + 0.05)
        return pairs, [selves / self.self_pairs, 3 * within - 1, 3 * foreign - 0.5]

    def join(self, joins: Tensor) -> Features:
        of_speakers, met = self.gathered(joins.sum(2)), self.pooled(joins)[1]
        surprise = ((met + 0.5) / (_outer(of_speakers) / (joins.sum((1, 2), keepdim=True) + 1) + 0.5)).log()
        shares = 4 * met * _outer((of_speakers + 1).rsqrt())
        rates = 6 * of_speakers / self.sizes
        return [joins.clamp_max(2), surprise, shares], [_diagonal(surprise), _diagonal(shares), rates]


def features(tables: Tensor, own: Tensor, odds: Tensor) -> tuple[Tensor, Tensor]:
    """Those of each pair, and those of each group with the recording's after them."""
    *selves, self_pairs, steps, segments, speech, overlap, narrow = own.unbind(1)
    belief, some = Belief(steps, self_pairs, odds), steps.clamp_min(1)
    parts = [belief.view(tables[:, k], values) for k, values in enumerate(selves)]
    parts += [belief.join(joins) for joins in tables[:, len(selves) :].unbind(1)]
    pairs = [belief.together, odds.clamp(-6, 6) / 6, *(table for part in parts for table in part[0])]
    sizes = [_log(belief.sizes, MOST_SPEAKER) - 2, belief.sizes / belief.all]
    columns = [_log(some, MOST_GROUP) - 1, 1 / segments.clamp_min(1), narrow, *sizes, speech / some, overlap / some]
    groups = torch.stack([*columns, *(values for part in parts for values in part[1])], 2)
    scale = [_log(belief.all, MOST_STEPS) - 3, _log(_total(steps / belief.sizes), MOST_VOICES)]
    whole = torch.cat([(groups * steps[..., None]).sum(1) / belief.all, *scale], 1)
    return torch.stack(pairs, 3), torch.cat([groups, whole[:, None].expand(-1, steps.shape[1], -1)], 2)


class Scorer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.rounds = nn.ModuleList(Round(PAIR_FEATURES, 2 * GROUP_FEATURES + 2, gain=1.5) for _ in range(ROUNDS))

    def forward(self, tables: Tensor, own: Tensor) -> list[Tensor]:
        """The log-odds after each round. The inputs are those of `Groups` in `src/diarization/groups.ts`."""
        batch, _, count = own.shape
        verdicts, noted = [torch.full((batch, count, count), APART)], torch.zeros(batch, count, 3 * NOTES)
        for one in self.rounds:
            odds, noted = one(*features(tables, own, verdicts[-1]), noted, own[:, 3] / UNIT_STEPS)
            verdicts.append(odds)
        return verdicts[1:]


def scorer_loss(odds: Tensor, truth: Tensor) -> Tensor:
    """`truth` has each speaker's steps in each group. Two speakers' pairs weigh about what confusing them costs."""
    shares, steps, talk = normalize(truth, dim=1).square(), truth.sum(1), truth.sum(2)
    weights = _outer(steps / ((shares * talk[..., None]).sum(1) + 1).sqrt()) * (1 - torch.eye(odds.shape[1]))
    losses = binary_cross_entropy_with_logits(odds, (shares.mT @ shares).clamp(0, 1), reduction="none") * weights
    scale = steps.sum(1) * steps.sum(1).clamp_min(USUAL_STEPS) * (talk > 0).sum(1)
    return (losses.sum((1, 2)) / scale.sqrt()).mean()
