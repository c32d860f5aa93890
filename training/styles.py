"""The same voice singing, or speaking with another feeling, by the WORLD vocoder (Morise et al., 2016).

Openly licensed song comes from a few dozen people. This way thousands sing, at pitches that are not their own.
"""

from dataclasses import dataclass

import numpy as np
import pyworld
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks

from .features import RATE, Floats

Doubles = NDArray[np.float64]

PERIOD_MS = 10
LONGEST_SECONDS = 3.6
SCALE = np.array([-5, -3, -1, 0, 2, 4, 5, 7])
"""Semitones from the key note."""
LOW_VOICE_HZ = 160
SUNG_SHARE = 0.55
KEYS_HZ = {True: (130, 230), False: (240, 430)}
"""For low voices and for high ones."""


@dataclass(frozen=True)
class Analysis:
    """One row per period."""

    pitch: Doubles
    """In semitones from 1 Hz, carried on through what is not voiced."""
    voiced: NDArray[np.bool_]
    envelope: Doubles
    """Log power, from 0 Hz to half the rate."""

    @property
    def loudness(self) -> Doubles:
        """From 0 in pauses and voiceless sounds to 1 in the loudest vowels."""
        level = gaussian_filter1d(np.log(np.exp(self.envelope[:, 8:80]).sum(1)), 1.5)
        return np.asarray(self.voiced * np.exp(0.5 * np.minimum(0, level - np.quantile(level, 0.95))))


def _analyse(samples: Floats) -> Analysis | None:
    """None if too little is voiced."""
    signal = samples[: int(LONGEST_SECONDS * RATE)].astype(np.float64)
    hz, times = pyworld.dio(signal, RATE, f0_ceil=500.0, frame_period=PERIOD_MS, speed=4, allowed_range=0.2)
    voiced = hz > 0
    if voiced.sum() < 25:
        return None
    pitch = np.interp(times, times[voiced], 12 * np.log2(hz[voiced]))
    return Analysis(pitch, voiced, np.log(pyworld.cheaptrick(signal, hz, times, RATE)[:, ::2] + 1e-16))


def _wander(count: int, periods: float, rng: np.random.Generator) -> Doubles:
    """Smooth noise of unit size."""
    return np.asarray(gaussian_filter1d(rng.standard_normal(count), periods) * np.sqrt(3.5 * periods))


def _render(voice: Analysis, at: Doubles, pitch: Doubles, effort: float, rng: np.random.Generator) -> Floats:
    """The sounds at the periods `at`. Effort, from -1 to 1, opens the mouth, lifts the highs and takes out breath."""
    low = np.minimum(at.astype(int), len(voice.voiced) - 2)
    share, voiced = (at - low)[:, None], voice.voiced[np.rint(at).astype(int)]
    envelope = (1 - share) * voice.envelope[low] + share * voice.envelope[low + 1]
    hz = np.linspace(0, RATE / 2, envelope.shape[1])
    sources = hz / (1 + 0.12 * effort * rng.random() * np.exp(-((hz / 1100) ** 2)))
    bright = 1 - np.exp(-((hz / rng.uniform(400, 1200)) ** 2)) - 0.5 * (hz / hz[-1]) ** 2
    envelope[voiced] = envelope[voiced][:, np.rint(sources * (len(hz) - 1) / hz[-1]).astype(int)]
    envelope[voiced] += effort * (1 + 2 * bright)
    breath = 1 / (1 + np.exp((rng.uniform(3500, 6500) + 1500 * effort - hz) / rng.uniform(700, 1300)))
    aperiodicity = np.where(voiced[:, None], np.clip(breath, 0.001, 0.99), 1)
    hertz = voiced * np.clip(2 ** ((pitch + 0.05 * rng.standard_normal(len(at))) / 12), 55, 900)
    samples = pyworld.synthesize(hertz, np.exp(envelope, order="C"), aperiodicity, RATE, PERIOD_MS)
    return np.asarray(0.5 * samples / np.abs(samples).max(), np.float32)


def _sing(voice: Analysis, rng: np.random.Generator) -> Floats:
    """A note for each syllable, held on its vowel."""
    loudness = voice.loudness
    peaks = np.union1d(find_peaks(loudness, 0.2, distance=12, prominence=0.1)[0], [loudness.argmax()])
    periods = np.arange(len(loudness))
    holds = np.exp(-0.5 * ((periods[:, None] - peaks) / 3) ** 2) * loudness[:, None] ** 2
    added = rng.uniform(12, 45) * rng.choice([0.5, 1, 1, 2], len(peaks))
    time = np.cumsum(1 + holds / holds.sum(0) @ added)
    count = min(int(time[-1] - time[0]), int(1000 * LONGEST_SECONDS / PERIOD_MS))
    at = np.interp(time[0] + np.arange(count), time, periods)
    key = 12 * np.log2(rng.uniform(*KEYS_HZ[bool(np.median(voice.pitch) < 12 * np.log2(LOW_VOICE_HZ))]))
    tune = SCALE[np.clip(3 + np.cumsum(rng.integers(-2, 3, len(peaks))), 0, len(SCALE) - 1)]
    notes = gaussian_filter1d(key + tune[np.abs(at[:, None] - peaks).argmin(1)], rng.uniform(2, 5))
    vibrato = np.sin(2 * np.pi * rng.uniform(4.5, 6.5) * PERIOD_MS / 1000 * np.arange(count))
    pitch = notes + rng.uniform(0, 0.8) ** 2 * vibrato + 0.15 * _wander(count, 5, rng)
    return _render(voice, at, pitch, rng.uniform(-0.3, 0.9), rng)


def _emote(voice: Analysis, rng: np.random.Generator) -> Floats:
    """From low and flat to shouting. Pitch, its range and effort go together, loosely."""
    arousal = rng.uniform(-0.35, 1)
    at = np.arange(0, len(voice.pitch) - 1, rng.uniform(0.75, 1.2))
    own, middle = np.interp(at, np.arange(len(voice.pitch)), voice.pitch), np.median(voice.pitch)
    melody = np.clip(own - middle, -6, 6) * (1 + arousal * rng.random()) + abs(arousal) * _wander(len(at), 12, rng)
    raised = arousal * rng.uniform(4, 12)
    return _render(voice, at, middle + raised + melody, arousal * rng.uniform(0.2, 1.2), rng)


def restyle(samples: Floats, rng: np.random.Generator) -> Floats | None:
    """The speech in a style that is drawn by chance. None if too little is voiced."""
    if (voice := _analyse(samples)) is None:
        return None
    return _sing(voice, rng) if rng.random() < SUNG_SHARE else _emote(voice, rng)
