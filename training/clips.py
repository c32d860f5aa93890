"""What the finished networks make of the training clips, sorted by corpus and person."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from .corpus import Corpus
from .crops import Cropper
from .features import EDGES, FLOOR_DB, Floats
from .sources import family_of

WHOLE, NARROW, SHORT = range(3)
"""The versions of each clip."""
LENGTHS = np.array([4, 6, 8, 11, 14, 18, 22, 27, 33, 40, 48, 58, 70, 84])
"""In blocks. Clips are cut to one of these, so that they can be embedded in batches."""
BATCH_BLOCKS = 4000
MANY_CLIPS = 5
_HZ = torch.from_numpy(EDGES[1:-1]).float()
_TELEPHONE = 1e-6 + 1 / (1 + (280 / _HZ) ** 14) / (1 + (_HZ / 3450) ** 60)


@dataclass(frozen=True)
class Voice:
    """A person at one speed: rows of `Clips.vectors`."""

    spoken: list[int]
    restyled: list[int]


@dataclass(frozen=True)
class Clips:
    vectors: Floats
    """Versions × clips × values. The voice and the timbre each have length 1."""
    seconds: Floats
    people: dict[str, list[list[Voice]]]
    """By source."""


def _in_telephone_band(frames: Tensor) -> Tensor:
    floor = 10 ** (FLOOR_DB / 10)
    return torch.as_tensor(((frames.exp() - floor).clamp_min(0) * _TELEPHONE + floor).log())


def _chosen(corpus: Corpus) -> list[int]:
    """All speeds of the people with many clips. Of the others only the first, and of lone clips a third."""
    counts: dict[str, int] = defaultdict(int)
    for stretch in corpus.speech:
        counts[stretch.item.voice] += not stretch.item.restyled
    items = enumerate(stretch.item for stretch in corpus.speech)
    return [
        row
        for row, item in items
        if counts[item.voice] >= MANY_CLIPS or (item.speed == 1 and (counts[item.voice] > 1 or item.original % 3 == 0))
    ]


def people_of(corpus: Corpus, rows: list[int]) -> dict[str, list[list[Voice]]]:
    voices: dict[tuple[str, str], dict[float, Voice]] = defaultdict(lambda: defaultdict(lambda: Voice([], [])))
    for at, item in enumerate(corpus.speech[row].item for row in rows):
        voice = voices[family_of(item.corpus), item.voice.rpartition("@")[0]][item.speed]
        (voice.restyled if item.restyled else voice.spoken).append(at)
    people = defaultdict(list)
    for (source, _), speeds in voices.items():
        if spoken := [voice for voice in speeds.values() if voice.spoken]:
            people[source].append(spoken)
    return dict(people)


@torch.no_grad()
def embed_clips(corpus: Corpus, embed: Callable[[Tensor], Tensor]) -> Clips:
    cropper, rows = Cropper(corpus, np.random.default_rng(0)), _chosen(corpus)
    vectors: list[dict[int, Floats]] = [{}, {}, {}]
    seconds = np.zeros((len(vectors), len(rows)), np.float32)
    for version, own in enumerate(vectors):
        most = np.minimum(corpus.blocks[rows], cropper.rng.integers(6, 26, len(rows)) if version == SHORT else np.inf)
        lengths = LENGTHS[np.maximum(0, np.searchsorted(LENGTHS, most, "right") - 1)]
        for blocks in np.unique(lengths):
            alike = np.flatnonzero(lengths == blocks)
            for batch in np.array_split(alike, max(1, len(alike) * blocks // BATCH_BLOCKS)):
                crops = [cropper.cut(rows[at], blocks, degraded=False) for at in batch]
                frames = torch.from_numpy(np.stack([crop.frames for crop in crops]))
                own.update(zip(batch, embed(_in_telephone_band(frames) if version == NARROW else frames), strict=True))
                seconds[version, batch] = [max(0.2, 0.08 * crop.speaking.sum()) for crop in crops]
    stacked = np.stack([np.stack([own[at] for at in range(len(rows))]) for own in vectors])
    return Clips(stacked, seconds, people_of(corpus, rows))
