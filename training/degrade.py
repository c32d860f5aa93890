"""What rooms, telephones and codecs do to a waveform. Noise and music are mixed in later, batch by batch."""

import io

import numpy as np
import soundfile
import soxr
from scipy.signal import butter, fftconvolve, firwin, sosfilt

from .features import RATE, Floats


def reverberate(samples: Floats, rng: np.random.Generator) -> Floats:
    """A direct path, a few reflections and a tail that dies sooner in the highs."""
    decay = rng.uniform(0.15, 0.9)
    seconds = np.arange(int(0.7 * decay * RATE)) / RATE
    noise = rng.standard_normal(len(seconds))
    low = sosfilt(butter(1, rng.uniform(500, 3000), fs=RATE, output="sos"), noise)
    tail = low * 10 ** (-3 * seconds / decay) + (noise - low) * 10 ** (-3 * seconds / (decay * rng.uniform(0.4, 1)))
    tail[rng.integers(30, 600, 6)] += 6 * rng.standard_normal(6)
    response = tail / np.linalg.norm(tail) * 10 ** (rng.uniform(-14, 4) / 20)
    response[0] = 1
    return np.asarray(fftconvolve(samples, response.astype(np.float32))[: len(samples)])


def _at_rate(samples: Floats, rate: int, subtype: str, rng: np.random.Generator) -> Floats:
    low = soxr.resample(samples, RATE, rate)
    file = io.BytesIO()
    soundfile.write(file, low / (np.abs(low).max() + 1e-9) * rng.uniform(0.1, 0.9), rate, subtype, format="WAV")
    file.seek(0)
    back = soxr.resample(soundfile.read(file, len(low), dtype="float32")[0], rate, RATE)
    return np.pad(back, (0, max(0, len(samples) - len(back))))[: len(samples)].astype(np.float32)


def telephone(samples: Floats, rng: np.random.Generator) -> Floats:
    if rng.random() < 0.6:
        band = rng.uniform(100, 350), rng.uniform(3200, 3900)
        samples = sosfilt(butter(rng.integers(2, 7), band, "bandpass", fs=RATE, output="sos"), samples)
    codec = rng.choice(["ULAW", "ALAW", "GSM610", "PCM_16", "IMA_ADPCM"], p=[0.35, 0.1, 0.25, 0.25, 0.05])
    return _at_rate(samples.astype(np.float32), 8000, str(codec), rng)


def cut_band(samples: Floats, rng: np.random.Generator) -> Floats:
    """The telephone band, as a steep digital filter leaves it."""
    taps = firwin(257, (rng.uniform(200, 350), rng.uniform(3200, 3800)), window="blackman", pass_zero=False, fs=RATE)
    return np.asarray(fftconvolve(samples, taps, "same"), np.float32)


def degrade(samples: Floats, rng: np.random.Generator) -> tuple[Floats, bool]:
    """A worse copy, and whether it has only the telephone band."""
    kind = rng.random()
    narrow = kind < 0.5
    if rng.random() < (0.2 if narrow else 0.8):
        samples = reverberate(samples, rng)
    if rng.random() < 0.08:
        limit = np.abs(samples).max() * rng.uniform(0.15, 0.6)
        samples = np.clip(samples, -limit, limit)
    if narrow:
        return (cut_band if kind < 0.12 else telephone)(samples, rng), True
    if kind < 0.65:
        subtype = str(rng.choice(["PCM_16", "PCM_U8"], p=[0.7, 0.3]))
        return _at_rate(samples, int(rng.choice([11025, 12000, 14000])), subtype, rng), False
    return samples, False
