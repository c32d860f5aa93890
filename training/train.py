"""Trains each network from random weights, and goes on from its checkpoint if there is one."""

import time
from collections.abc import Callable
from dataclasses import astuple
from pathlib import Path
from typing import Protocol

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, normalize

from .clips import Clips
from .corpus import Corpus
from .crops import Cropper
from .draws import Drawer
from .hints import Hints
from .judge import MOST_CLIPS, Judge, judge_loss
from .network import Student, Timbre
from .pairs import SHARPNESS, Pairs, Recipe, pair_loss
from .scenes import draw_scenes
from .soap import BFLOAT16, Soap, schedule

STUDENT = Recipe((7, 11, 18, 26, 26, 40, 56), size=640, degraded=0.3, background=0.15, centred=True, alike=0.5)
HINTS = Recipe((16,), size=350, degraded=0.15, background=0.05, centred=True)
MATCHING = Recipe((16, 26, 40), size=500, degraded=0.15, background=0.05, centred=True, restyled=False)
TIMBRE = Recipe((6, 9, 9, 16, 16, 26), size=1700, degraded=0.18, background=0.06, centred=False)
WEIGHTS = {"matching": 1.0, "ranks": 0.15, "pairs": 0.09, "speech": 0.25, "overlap": 0.25}
"""Any other loss has weight 1."""
RATES = (0.0003, 0.002)
"""With the layers learning, and frozen. At twice the first, their outputs grow until a long run falls apart."""
BANK = 1536
SAVE_EVERY = 250

Losses = dict[str, Tensor]


class Source(Protocol):
    rng: np.random.Generator


def fit(model: nn.Module, source: Source, losses: Callable[[], Losses], rate: float, steps: int, file: Path) -> None:
    optimiser = Soap(list(model.parameters()))
    if file.exists():
        weights, optimiser = torch.load(file, weights_only=False)
        model.load_state_dict(weights)
        for slot, parameter in zip(optimiser.slots, model.parameters(), strict=True):
            slot.parameter = parameter
    recent: list[list[float]] = []
    for step in range(optimiser.steps, steps):
        source.rng = np.random.default_rng(step)
        with torch.autocast("cpu", enabled=BFLOAT16):
            parts = losses()
        torch.autograd.backward(torch.stack([WEIGHTS.get(name, 1) * loss for name, loss in parts.items()]).sum())
        nn.utils.clip_grad_norm_(model.parameters(), 2)
        optimiser.step(rate * schedule(step, steps))
        recent.append([loss.item() for loss in parts.values()])
        if (step + 1) % SAVE_EVERY == 0 or step + 1 == steps:
            torch.save((model.state_dict(), optimiser), file.with_suffix(".part"))
            file.with_suffix(".part").replace(file)
            means = (f"{name} {mean:.4f}" for name, mean in zip(parts, np.mean(recent, 0), strict=True))
            print(file.stem, step + 1, f"{time.process_time():.0f} s", *means, flush=True)
            recent.clear()


def start_student(corpus: Corpus, teacher: Path, steps: int, file: Path) -> tuple[Student, Hints]:
    """From random weights, layer by layer."""
    torch.manual_seed(0)
    student, cropper = Student(), Cropper(corpus, np.random.default_rng(0))
    crops = Pairs(cropper, HINTS)
    hints = Hints(teacher, corpus.reduction, torch.cat([crops.draw_with_fbank()[1] for _ in range(8)]))
    both = nn.ModuleList([student, hints])
    fit(both, cropper, lambda: hints.by_layer(student, *crops.draw_with_fbank()), 0.003, steps, file)
    return student, hints


def _detection_losses(student: Student, cropper: Cropper) -> Losses:
    scenes, labels = draw_scenes(cropper)
    odds = student.detect(scenes).float()
    speech, overlap = binary_cross_entropy_with_logits(odds, labels, reduction="none").mean((0, 1))
    return {"speech": speech, "overlap": overlap}


def train_detector(student: Student, corpus: Corpus, steps: int, file: Path) -> None:
    """The detector alone, which needs only the first layers and so can hear much more."""
    student.layers.requires_grad_(False)
    cropper = Cropper(corpus, np.random.default_rng(0))
    fit(student, cropper, lambda: _detection_losses(student, cropper), 0.001, steps, file)


def train_student(student: Student, hints: Hints, corpus: Corpus, steps: int, file: Path, frozen: bool) -> None:
    """From a crop, it learns what the teacher says of the whole clean clip, and how that ranks among other clips.

    From other crops, it learns what the teacher says of just those. With `frozen`, only the head and the detector
    learn, as they must before the layers can gain from them.
    """
    student.layers.requires_grad_(not frozen)
    cropper = Cropper(corpus, np.random.default_rng(0))
    pairs, crops, targets = Pairs(cropper, STUDENT), Pairs(cropper, MATCHING), torch.from_numpy(corpus.targets)

    def losses() -> Losses:
        frames, rows = pairs.draw()
        voices, wanted = student(frames).float(), targets[rows]
        bank = SHARPNESS * targets[rows + cropper.pick(1, BANK)].T
        return {
            "teacher": (voices - wanted).square().sum(1).mean(),
            "ranks": cross_entropy(normalize(voices) @ bank, (wanted @ bank).softmax(1)),
            "pairs": pair_loss(voices),
            **hints.by_crop(student, *crops.draw_with_fbank()),
            **_detection_losses(student, cropper),
        }

    fit(student, cropper, losses, RATES[frozen], steps, file)


def train_timbre(corpus: Corpus, steps: int, file: Path) -> Timbre:
    """It has no teacher, and hears each microphone as it is."""
    torch.manual_seed(0)
    timbre, cropper = Timbre(), Cropper(corpus, np.random.default_rng(0))
    pairs = Pairs(cropper, TIMBRE)
    fit(timbre, cropper, lambda: {"pairs": pair_loss(timbre(pairs.draw()[0]))}, 0.004, steps, file)
    return timbre


def train_judge(clips: Clips, steps: int, file: Path) -> Judge:
    """Every round is asked for the truth, on collections of two sizes a step."""
    torch.manual_seed(0)
    judge, drawer = Judge(), Drawer(clips, np.random.default_rng(0))

    def loss() -> Tensor:
        count = int(2.5 * (MOST_CLIPS / 2.5) ** (drawer.rng.random() ** 0.8))
        batch = [astuple(drawer.draw(count)) for _ in range(np.clip(200 // count, 3, 12))]
        *inputs, speakers = (torch.from_numpy(np.stack(field)) for field in zip(*batch, strict=True))
        with torch.autocast("cpu", enabled=False):
            return torch.stack([judge_loss(odds, speakers) for odds in judge(*inputs)]).mean()

    fit(judge, drawer, lambda: {"judge": loss() + loss()}, 0.005, steps, file)
    return judge
