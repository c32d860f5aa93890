"""Trains the scorer from random weights, on the files of `npm run examples:scorer`. See docs/training.md."""

import argparse
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn.functional import pad

from .export import export_judge, write_scorer_probe
from .scorer import Scorer, scorer_loss
from .train import fit

PARTS = ("tables", "own", "truth")
USUAL_GROUPS = 32
"""A longer recording has more."""
BATCH, LONG_BATCH, LONG_SHARE = 24, 8, 0.05
BROKEN_SHARE = 0.25
PAUSED, UNPAUSED, SPEECH, OVERLAP = 3, [2, 4], 5, 6
"""Places among an example's tables, and among its groups' own values."""
RATE, EARLY_WEIGHT = 0.01, 0.4


def _stacked(parts: tuple[Tensor, ...]) -> Tensor:
    shape = np.max([part.shape for part in parts], 0)
    return torch.stack([pad(part, [n for more in (shape - part.shape)[::-1] for n in (0, more)]) for part in parts])


class Examples:
    def __init__(self, folder: Path) -> None:
        files = (load_file(path) for path in sorted(folder.glob("*.safetensors")))
        every = [[file[f"{k}.{part}"] for part in PARTS] for file in files for k in range(len(file) // len(PARTS))]
        self.usual = [example for example in every if example[0].shape[1] <= USUAL_GROUPS]
        self.long = [example for example in every if example[0].shape[1] > USUAL_GROUPS]
        self.rng = np.random.default_rng(0)

    def draw(self) -> list[Tensor]:
        pool, size = (self.long, LONG_BATCH) if self.rng.random() < LONG_SHARE else (self.usual, BATCH)
        examples = (self.broken_up(*pool[k]) for k in self.rng.integers(len(pool), size=size))
        return [_stacked(parts) for parts in zip(*examples, strict=True)]

    def broken_up(self, tables: Tensor, own: Tensor, truth: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Sometimes as if through a noise gate or in noise, where the detector hears pauses in the midst of speech."""
        if self.rng.random() < BROKEN_SHARE:
            tables, own, share = tables.clone(), own.clone(), min(1, self.rng.uniform(0.3, 1.3))
            tables[PAUSED] += share * tables[UNPAUSED].sum(0)
            tables[UNPAUSED] *= 1 - share
            own[SPEECH] *= self.rng.uniform(0.6, 1)
            own[OVERLAP] *= self.rng.uniform(0.1, 1.5)
        return tables, own, truth


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.conversations", description=__doc__)
    parser.add_argument("examples", type=Path)
    parser.add_argument("--steps", type=int, default=5000)
    parser.add_argument("--checkpoint", type=Path, default=Path(".cache/scorer.pt"))
    options = parser.parse_args()

    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    scorer, examples = Scorer(), Examples(options.examples)

    def losses() -> dict[str, Tensor]:
        tables, own, truth = examples.draw()
        with torch.autocast("cpu", enabled=False):
            *early, last = (scorer_loss(odds, truth) for odds in scorer(tables, own))
        return {"early": EARLY_WEIGHT * torch.stack(early).sum(), "last": last}

    options.checkpoint.parent.mkdir(parents=True, exist_ok=True)
    fit(scorer, examples, losses, RATE, options.steps, options.checkpoint)
    export_judge(scorer, Path("models/neural-scorer.safetensors"))
    write_scorer_probe(scorer, Path("test/support/float-scorer.json"))


if __name__ == "__main__":
    main()
