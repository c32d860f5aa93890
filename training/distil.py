"""Trains the student from random weights to say what the teacher says."""

import time
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, kl_div, normalize

from .batches import Batch, Batches
from .corpus import Corpus
from .network import Student
from .soap import Soap, schedule

RATE = 0.002
BANK = 2048
SHARPNESS = 14
WEIGHTS = {"clip": 1.0, "ranks": 0.15, "blocks": 0.5, "speech": 0.15, "overlap": 0.15}
SAVE_EVERY = 250


def losses(student: Student, batch: Batch, targets: Tensor) -> dict[str, Tensor]:
    trunk = student.trunk(batch.centred)
    frames = student.frames(trunk)
    single = batch.clips >= 0
    wanted = targets[batch.clips[single]]
    voices = student.embed(student.pool(frames, batch.spectrum)[single])
    bank = torch.cat([wanted, targets[torch.randint(len(targets), (BANK,))]])
    ranks = [(SHARPNESS * normalize(x) @ bank.T).log_softmax(1) for x in (voices, wanted)]
    blocks = student.frame_target(frames.unflatten(1, (-1, 2)).sum(2))
    one_voice = batch.activity[..., 0] * (1 - batch.activity[..., 1])
    detection = binary_cross_entropy_with_logits(student.detect(trunk), batch.activity, reduction="none").mean((0, 1))
    return {
        "clip": (voices - wanted).square().sum(1).mean(),
        "ranks": kl_div(*ranks, reduction="batchmean", log_target=True),
        "blocks": ((blocks - batch.block_targets).square().sum(2) * one_voice).mean() / 4,
        "speech": detection[0],
        "overlap": detection[1],
    }


def distil(student: Student, corpus: Corpus, steps: int, checkpoint: Path) -> None:
    """Goes on from `checkpoint` if it is there."""
    optimiser = Soap(list(student.parameters()))
    if checkpoint.exists():
        weights, optimiser = torch.load(checkpoint, weights_only=False)
        student.load_state_dict(weights)
        for slot, parameter in zip(optimiser.slots, student.parameters(), strict=True):
            slot.parameter = parameter
    targets = torch.from_numpy(corpus.targets)
    batches = Batches(corpus, np.random.default_rng())
    totals = dict.fromkeys(WEIGHTS, 0.0)
    for step in range(optimiser.steps, steps):
        batches.rng = np.random.default_rng(step)
        torch.manual_seed(step)
        parts = losses(student, batches.draw(), targets)
        torch.stack([WEIGHTS[name] * loss for name, loss in parts.items()]).sum().backward()
        torch.nn.utils.clip_grad_norm_(student.parameters(), 2)
        optimiser.step(RATE * schedule(step, steps))
        totals = {name: totals[name] + parts[name].item() / SAVE_EVERY for name in totals}
        if (step + 1) % SAVE_EVERY == 0 or step + 1 == steps:
            torch.save((student.state_dict(), optimiser), checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            print(step + 1, f"{time.process_time():.0f} s", *(f"{name} {loss:.4f}" for name, loss in totals.items()), flush=True)
            totals = dict.fromkeys(WEIGHTS, 0.0)
