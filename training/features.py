"""Log mel frames, as the product computes them for the network and as Kaldi does for the teacher."""

import numpy as np
from numpy.typing import NDArray
from scipy.fft import rfft
from scipy.ndimage import binary_closing, binary_dilation

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]

RATE = 16000
BANDS = 80
HOP = 320
WINDOW = 512
PRE_EMPHASIS = 0.97
FLOOR_DB = -60
LOW_HZ, HIGH_HZ = 40, 7600
BLOCK = 4
"""Frames to a block, the 80 ms step of the detector."""

_HZ = np.arange(257) * RATE / 512


def _mel(hz: NDArray[np.float64] | float) -> NDArray[np.float64]:
    return np.asarray(np.log1p(np.asarray(hz) / 700))


def _triangles(bins: NDArray[np.float64], edges: NDArray[np.float64]) -> Floats:
    rising = (bins[:, None] - edges[:-2]) / (edges[1:-1] - edges[:-2])
    falling = (edges[2:] - bins[:, None]) / (edges[2:] - edges[1:-1])
    return np.maximum(0, np.minimum(rising, falling)).astype(np.float32)


EDGES = np.round(700 * np.expm1(np.linspace(_mel(LOW_HZ), _mel(HIGH_HZ), BANDS + 2)), 2)
_FILTERS = _triangles(_HZ, EDGES)
KALDI_EDGES = 700 * np.expm1(np.linspace(_mel(20), _mel(8000), BANDS + 2))
_KALDI_FILTERS = _triangles(_mel(_HZ), _mel(KALDI_EDGES))
_EMPHASIS = 1 + PRE_EMPHASIS**2 - 2 * PRE_EMPHASIS * np.cos(2 * np.pi * _HZ / RATE)
_TELEPHONE_BAND = (((_HZ > 300) & (_HZ < 3400)) / _EMPHASIS).astype(np.float32)


def _power(samples: Floats, window: int, hop: int) -> Floats:
    centred = samples - samples.mean()
    emphasised = centred[1:] - np.float32(PRE_EMPHASIS) * centred[:-1]
    frames = np.lib.stride_tricks.sliding_window_view(emphasised, window)[::hop]
    spectra = rfft(frames * np.hamming(window).astype(np.float32), 512)
    return np.asarray(spectra.real**2 + spectra.imag**2)


def _is_loud(loudness: Floats, below_db: float, above_noise_db: float) -> Flags:
    db = 10 * np.log10(loudness + 1e-12)
    noise, loud = np.quantile(db, [0.05, 0.95])
    return np.asarray(db > max(loud - below_db, min(noise + above_noise_db, loud - 10)))


def log_mel(samples: Floats) -> Floats:
    """Frames × bands of natural-log energies, relative to the level of the speech."""
    power = _power(samples, WINDOW, HOP)
    loudness = power @ _TELEPHONE_BAND + 1e-12
    loud = loudness[_is_loud(loudness, 32, 5)]
    return np.asarray(np.log(power @ _FILTERS / np.exp(np.log(loud).mean()) + 10 ** (FLOOR_DB / 10)))


def kaldi_fbank(samples: Floats) -> Floats:
    """Frames × bands every 10 ms, less their mean."""
    energies = np.log(_power(samples * 32768, 400, 160) @ _KALDI_FILTERS + 1e-1)
    return np.asarray(energies - energies.mean(0))


def speaking(samples: Floats) -> Flags:
    """Per frame of a clean clip. Gaps under 0.25 s count as speech."""
    loud = _is_loud(_power(samples, WINDOW, HOP) @ _TELEPHONE_BAND, 30, 8)
    return np.asarray(binary_closing(np.pad(loud, 12), np.ones(12))[12:-12])


def split_pauses(samples: Floats) -> tuple[Floats, Floats]:
    """The speech with 0.2 s around it, and the rest."""
    kept = np.repeat(binary_dilation(speaking(samples), np.ones(21)), HOP)
    return samples[: len(kept)][kept], samples[: len(kept)][~kept]
