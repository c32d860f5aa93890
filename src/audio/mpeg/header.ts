// The four-byte frame header of MPEG audio, Layers II and III. Layer I is left to ffmpeg: quiet PCM can pass for it.
// Bare AAC (ADTS) has a header of seven bytes that starts in the same way, as if it were a fourth layer.
import type { MpegFormat } from '../../numeric/mpeg/decoder.js';

const RATES = [44100, 48000, 32000];
/** In kbit/s: MPEG-1 layers 2 and 3, then both layers at the low rates. The first stands for the free format. */
const BIT_RATES = [
  [0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384],
  [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
  [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
];

const ADTS = 1 << 10;

export const isAdts = (kind: number): boolean => kind >= ADTS;

const versionAt = (bytes: Uint8Array, at: number): number => (bytes[at + 1] >> 3) & 3;
const layerAt = (bytes: Uint8Array, at: number): number => 4 - ((bytes[at + 1] >> 1) & 3);

function rateAt(bytes: Uint8Array, at: number): number {
  const version = versionAt(bytes, at);
  return RATES[(bytes[at + 2] >> 2) & 3] / (version === 3 ? 1 : version === 2 ? 2 : 4);
}

/** By a header's version, layer, bit rate and rate, as they are met: `meanLength`, or −1 where they cannot be. */
const MEAN_LENGTHS = new Float64Array(1024).fill(Number.NaN);

function mpegLength(bytes: Uint8Array, at: number): number {
  const key = ((bytes[at + 1] & 0x1e) << 5) | (bytes[at + 2] >> 2);
  if (Number.isNaN(MEAN_LENGTHS[key])) {
    const [version, layer, third] = [versionAt(bytes, at), layerAt(bytes, at), bytes[at + 2]];
    const isValid = version !== 1 && (layer === 2 || layer === 3) && third < 0xf0 && (third & 12) !== 12;
    const bitRates = BIT_RATES[version === 3 ? layer - 2 : 2];
    const scale = layer === 3 && version !== 3 ? 72000 : 144000;
    MEAN_LENGTHS[key] = isValid ? (scale * bitRates[third >> 4]) / rateAt(bytes, at) : -1;
  }
  return MEAN_LENGTHS[key];
}

/** Equal for frames of one format, and −1 if no header is there. The free format is a kind of its own. */
export function kindAt(bytes: Uint8Array, at: number): number {
  if (at + 4 > bytes.length || bytes[at] !== 0xff || bytes[at + 1] < 0xe0) return -1;
  const third = bytes[at + 2];
  if ((bytes[at + 1] & 0xf6) === 0xf0) {
    return at + 7 <= bytes.length && meanLength(bytes, at) > 7
      ? ADTS | ((third & 0xfd) << 2) | (bytes[at + 3] >> 6)
      : -1;
  }
  if (mpegLength(bytes, at) < 0) return -1;
  return ((bytes[at + 1] & 0x1e) << 4) | (third & 12) | (third < 16 ? 2 : 0) | (bytes[at + 3] >= 0xc0 ? 1 : 0);
}

export function formatAt(bytes: Uint8Array, at: number): MpegFormat {
  const layer = layerAt(bytes, at);
  const granules = layer === 3 && versionAt(bytes, at) !== 3 ? 1 : 2;
  return { layer, sampleRate: rateAt(bytes, at), channels: bytes[at + 3] >= 0xc0 ? 1 : 2, granules };
}

/** The mean length of frames at this header's bit rate, or 0 in the free format. */
export function meanLength(bytes: Uint8Array, at: number): number {
  if (layerAt(bytes, at) !== 4) return mpegLength(bytes, at);
  return ((bytes[at + 3] & 3) << 11) | (bytes[at + 4] << 3) | (bytes[at + 5] >> 5);
}

export function paddingAt(bytes: Uint8Array, at: number): number {
  return layerAt(bytes, at) === 4 ? 0 : (bytes[at + 2] >> 1) & 1;
}

/** `freeLength` is that of an unpadded frame in the free format, whose headers do not tell. */
export function frameLength(bytes: Uint8Array, at: number, freeLength: number): number {
  return (Math.floor(meanLength(bytes, at)) || freeLength) + paddingAt(bytes, at);
}
