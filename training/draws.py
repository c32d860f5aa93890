"""Small collections of clips, as users might have them.

The training clips come from few rooms, and each person's from few sittings. So their vectors are moved: all alike for a
shared channel, in groups for sittings and for shared words, and one by one for manner and noise.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .clips import MANY_CLIPS, NARROW, SHORT, WHOLE, Clips, Voice
from .features import Floats
from .teacher import DIMENSION

SOURCES = {
    "librispeech": 0.25,
    "crowd": 0.25,
    "crema-d": 0.17,
    "speech commands": 0.12,
    "speechocean762": 0.09,
    "an4": 0.06,
    "alffa amharic": 0.06,
}
SHAPES = {"one voice": 0.19, "lone clips": 0.04, "host and guests": 0.06, "two voices": 0.16, "several": 0.55}
MIXED_SOURCES, RESTYLED = 0.1, 0.4
NARROW_SHARES = {0.0: 0.6, 1.0: 0.32, 0.5: 0.08}
SHORT_SHARES = {0.0: 0.55, 1.0: 0.15, 0.3: 0.3}
"""The share of a collection that is so, and how often that is the case."""


@dataclass(frozen=True)
class Move:
    chance: float
    voice: float
    timbre: float
    """The longest steps in each part of the vector."""


CHANNEL, WORDS, NOISE = Move(0.5, 0.3, 0.8), Move(0.3, 0.8, 0.8), Move(0.5, 0.7, 0.5)
SITTINGS, MANNER = Move(0.45, 1.5, 1.8), Move(0.6, 1.3, 1.3)
MANNERS = 4


@dataclass(frozen=True)
class Collection:
    vectors: Floats
    seconds: Floats
    narrow: Floats
    speakers: NDArray[np.int64]


class Drawer:
    def __init__(self, clips: Clips, rng: np.random.Generator) -> None:
        self.clips, self.rng = clips, rng
        self.talkative = {
            source: [person for person in people if len(person[0].spoken) >= MANY_CLIPS]
            for source, people in clips.people.items()
        }
        self.sources = {source: share for source, share in SOURCES.items() if self.talkative.get(source)}

    def one_of[Key](self, chances: dict[Key, float]) -> Key:
        shares = np.array(list(chances.values()))
        return list(chances)[self.rng.choice(len(chances), p=shares / shares.sum())]

    def sizes(self, count: int) -> list[int]:
        """Clips per person."""
        rng, shape = self.rng, self.one_of(SHAPES)
        if shape in ("one voice", "lone clips"):
            return [count] if shape == "one voice" else [1] * count
        if shape == "host and guests":
            host = max(1, int(count * rng.uniform(0.2, 0.7)))
            return [host, *np.unique(rng.integers(3 * count, size=count - host), return_counts=True)[1]]
        people = 2 if shape == "two voices" else int(2 * (2 * count) ** rng.random() ** 1.25)
        sizes = rng.multinomial(count, rng.dirichlet(np.full(people, rng.choice([0.5, 2, 20]))))
        return [int(size) for size in sizes if size > 0]

    def directions(self, count: int) -> Floats:
        """Of the kind in which real clips differ."""
        vectors = self.clips.vectors[WHOLE]
        return np.asarray(vectors[self.rng.integers(len(vectors), size=count)] * self.rng.choice([-1, 1], (count, 1)))

    def steps(self, move: Move) -> Floats:
        """Per value, how far this collection's vectors are moved."""
        size = self.rng.random() * (self.rng.random() < move.chance) * self.rng.uniform(0.4, 1, 2)
        return np.repeat(size * [move.voice, move.timbre], [DIMENSION, self.clips.vectors.shape[2] - DIMENSION])

    def takes(self, voice: Voice, narrow: bool, short: float, restyled: bool) -> tuple[Floats, Floats]:
        """All of a voice's clips, in random order."""
        rows = self.rng.permutation(voice.spoken + voice.restyled * restyled)
        versions = NARROW if narrow else np.where(self.rng.random(len(rows)) < short, SHORT, WHOLE)
        return self.clips.vectors[versions, rows], self.clips.seconds[versions, rows]

    def person(self, source: str, size: int, taken: set[int]) -> Voice:
        """Someone who is not `taken`, unless the source has run out."""
        people = self.talkative[source] if size > 2 else self.clips.people[source]
        for index in self.rng.integers(len(people), size=100):
            person = people[index]
            if id(person) not in taken and len(person[0].spoken) >= min(size, 2):
                break
        taken.add(id(person))
        return person[self.rng.integers(len(person))]

    def draw(self, count: int) -> Collection:
        rng, sizes = self.rng, self.sizes(count)
        sources = [self.one_of(self.sources) for _ in (sizes if rng.random() < MIXED_SOURCES else [0])]
        narrow = rng.random(len(sizes)) < self.one_of(NARROW_SHARES)
        short, restyled = self.one_of(SHORT_SHARES), rng.random() < RESTYLED
        sitting, sittings = self.steps(SITTINGS), int(rng.choice([2, 3, 6, 12]))
        manner, manners, common = self.steps(MANNER), self.directions(MANNERS), rng.random()
        taken: set[int] = set()
        parts, lengths = [], []
        for speaker, size in enumerate(sizes):
            source, how = sources[speaker % len(sources)], (narrow[speaker], short, restyled)
            vectors, seconds = self.takes(self.person(source, size, taken), *how)
            centre = vectors.mean(0)
            # One who has too few clips borrows the way in which other people's differ.
            while len(vectors) < size:
                borrowed, more = self.takes(self.person(source, MANY_CLIPS, set()), *how)
                vectors = np.concatenate([vectors, centre + borrowed - borrowed.mean(0)])
                seconds = np.concatenate([seconds, more])
            own = common**0.5 * manners + (1 - common) ** 0.5 * self.directions(MANNERS)
            days = np.minimum(sittings, rng.geometric(1.5 / sittings, size)) - 1
            moves = manner * (rng.standard_normal((size, MANNERS)) @ own) / MANNERS**0.5
            parts.append(vectors[:size] + moves + sitting * self.directions(sittings)[days])
            lengths.append(seconds[:size])
        words = self.directions(int(rng.integers(2, 11)))
        moved = (
            np.concatenate(parts)
            + self.steps(CHANNEL) * self.directions(1)
            + self.steps(WORDS) * words[rng.integers(len(words), size=count)]
            + self.steps(NOISE) * self.directions(count) * rng.lognormal(0, 0.35, (count, 1))
        )
        return Collection(
            moved.astype(np.float32),
            np.concatenate(lengths) * np.float32(rng.uniform(0.85, 1.3)),
            np.repeat(narrow, sizes).astype(np.float32),
            np.repeat(np.arange(len(sizes)), sizes),
        )
