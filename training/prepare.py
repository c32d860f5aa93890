"""Runs the teacher and the front end once over all audio, so that training only reads arrays."""

import pickle
import zlib
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import soxr

from . import sources
from .corpus import sum_by, unit
from .degrade import degrade, telephone
from .features import BANDS, BLOCK, RATE, Floats, kaldi_fbank, log_mel, speaking, split_pauses
from .sources import Source
from .store import FBANK_SHIFT, Item, Shard, to_bytes
from .styles import restyle
from .teacher import DIMENSION, Reduction, Teacher

LONGEST_SECONDS = 7
MUSIC_SECONDS = 100
SHARD_CLIPS = 1000
RESTYLED_SHARDS = 14
"""The clips of so many shards are also sung, or spoken with another feeling."""
CROWD_MATCH = 0.55
"""A Common Voice clip this near to a speaker of the evaluation set `crowd` may be theirs, and is left out."""
MOST_CLIPS = {"LibriSpeech": 14, "speechocean762": 8, "CREMA-D": 40, "AN4": 6}
"""Per speaker, for the corpora that `train` already draws on. Any other gives 20."""
MOST_UNLABELLED = {"Picovoice": 1500}
UNHEARD = np.zeros(DIMENSION, np.float32)
"""The embedding of what the teacher need not hear: backgrounds, and copies in another style."""


def choose(found: list[Source]) -> list[Source]:
    """Shuffles the clips, and keeps few of each person, since voices count more than hours."""
    taken: Counter[tuple[str, str]] = Counter()
    kept = []
    for index in np.random.default_rng(0).permutation(len(found)):
        source = found[index]
        most = MOST_CLIPS.get(source.corpus, 20) if source.speaker else MOST_UNLABELLED.get(source.corpus, len(found))
        taken[source.corpus, source.speaker] += 1
        if taken[source.corpus, source.speaker] <= most:
            kept.append(source)
    return kept


def _speech(source: Source) -> tuple[Floats, Floats]:
    samples = sources.load(source, LONGEST_SECONDS + 2)
    speech, pauses = split_pauses(samples) if len(samples) > RATE // 2 else (samples, samples)
    return speech[: LONGEST_SECONDS * RATE], pauses


def embed(teacher: Teacher, clips: list[Source]) -> Floats:
    """The embeddings of the clips of half a second or more."""
    speeches = (_speech(source)[0] for source in clips)
    return np.stack([teacher(kaldi_fbank(speech)) for speech in speeches if len(speech) > RATE // 2])


def _background(corpus: str, samples: Floats, rng: np.random.Generator) -> Shard:
    frames = np.stack([log_mel(samples), log_mel(telephone(samples, rng))])
    blocks = frames.shape[1] // BLOCK
    item = Item(corpus, "", -1, 1, 0, blocks, True, UNHEARD)
    unheard = np.zeros((2 * BLOCK * blocks, BANDS), np.uint8)
    return Shard([item], to_bytes(frames[:, : BLOCK * blocks]), np.zeros(blocks, np.bool_), unheard)


def _take(item: Item, samples: Floats, fbank: Floats, rng: np.random.Generator) -> Shard:
    worse, narrow = degrade(samples, rng)
    both = np.stack([log_mel(samples), log_mel(worse)])
    blocks = both.shape[1] // BLOCK
    active = speaking(samples)[: BLOCK * blocks].reshape(blocks, BLOCK).mean(1) >= 0.5
    heard = np.resize(fbank - FBANK_SHIFT, (2 * BLOCK * blocks, BANDS))
    return Shard(
        [replace(item, blocks=blocks, narrow=narrow)], to_bytes(both[:, : BLOCK * blocks]), active, to_bytes(heard)
    )


@dataclass(frozen=True)
class Job:
    number: int
    clips: list[Source]
    restyled: bool

    @property
    def name(self) -> str:
        return f"shard-{self.number:03}{'-restyled' * self.restyled}"


def _prepare_shard(model: Path, reduction: Reduction, crowd: Floats, folder: Path, job: Job) -> None:
    teacher, rng = Teacher(model), np.random.default_rng([job.number, job.restyled])
    parts: list[Shard] = []
    for original, source in enumerate(job.clips, job.number * SHARD_CLIPS):
        is_background = source.corpus.startswith(("music", "noise"))
        speech, rest = (
            (np.zeros(0, np.float32), sources.load(source, MUSIC_SECONDS)) if is_background else _speech(source)
        )
        if len(rest) > 1.5 * RATE and rest.any() and not job.restyled:
            parts.append(_background(source.corpus.split(":")[0] if is_background else "pause", rest, rng))
        if len(speech) <= 0.6 * RATE or not speech.any():
            continue
        is_suspect = source.corpus.startswith("Common Voice")
        spoken = reduction(teacher(kaldi_fbank(speech))) if is_suspect or not job.restyled else UNHEARD
        if is_suspect and (crowd @ unit(spoken)).max() > CROWD_MATCH:
            continue
        if (take := restyle(speech, rng) if job.restyled else speech) is None:
            continue
        name = f"{source.corpus}/{source.speaker or source.path}"
        own = np.random.default_rng(zlib.crc32(name.encode()))
        for speed in (1, own.integers(82, 95) / 100, own.integers(106, 123) / 100):
            samples = take if speed == 1 else soxr.resample(take, RATE * speed, RATE)
            fbank = kaldi_fbank(samples)
            embedding = UNHEARD if job.restyled else spoken if speed == 1 else reduction(teacher(fbank))
            item = Item(source.corpus, f"{name}@{speed}", original, speed, 0, 0, False, embedding, job.restyled)
            parts.append(_take(item, samples, fbank, rng))
    Shard.of(parts).save(folder / job.name)
    print(f"prepared {job.name}", flush=True)


def prepare(shared: Path, clones: Path, music: Path, folder: Path, processes: int) -> None:
    """Fills `folder` with shards. Those that are already there are kept."""
    model = shared / "models/xvector.onnx"
    train = [source for source in sources.labelled(shared / "corpora/train") if source.corpus != "common-voice"]
    clips = choose([*sources.listed(shared / "corpora/more-speech.tsv", clones), *train, *sources.music(music)])
    print(Counter(source.corpus for source in clips), flush=True)
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "crowd.npy").exists():
        teacher = Teacher(model)
        speech = [source for source in clips[:3000] if not source.corpus.startswith(("music", "noise"))]
        reduction = Reduction.fit(embed(teacher, speech))
        (folder / "reduction.pickle").write_bytes(pickle.dumps(reduction))
        np.save(folder / "crowd.npy", reduction(embed(teacher, sources.labelled(shared / "corpora/crowd"))))
    reduction = pickle.loads((folder / "reduction.pickle").read_bytes())
    speakers = [source.speaker for source in sources.labelled(shared / "corpora/crowd")]
    crowd = unit(np.stack(list(sum_by(speakers, unit(np.load(folder / "crowd.npy"))).values())))
    jobs = [Job(i // SHARD_CLIPS, clips[i : i + SHARD_CLIPS], False) for i in range(0, len(clips), SHARD_CLIPS)]
    jobs += [replace(job, restyled=True) for job in jobs[:RESTYLED_SHARDS]]
    missing = [job for job in jobs if not (folder / job.name / "items.pickle").exists()]
    with ProcessPoolExecutor(processes) as pool:
        list(pool.map(partial(_prepare_shard, model, reduction, crowd, folder), missing))
