// The Xing, Info or VBRI header that encoders put in place of a first frame.
import { formatAt } from './header.js';

/** The decoder's own delay, in samples. */
const DECODER_DELAY = 529;
const VBRI_AT = 36;

export interface Info {
  /** The frames after this one, and the bytes from its start. 0 if not given. */
  frames: number;
  bytes: number;
  /** Samples at the start and at the end that are not part of the recording. */
  delay: number;
  padding: number;
}

export function readInfo(frame: Uint8Array): Info | undefined {
  const { layer, channels, granules } = formatAt(frame, 0);
  if (layer !== 3) return undefined;
  // Zeros stand in for what a short frame lacks.
  const head = Buffer.alloc(200);
  head.set(frame.subarray(0, head.length));
  const text = (at: number): string => head.toString('latin1', at, at + 4);
  if (text(VBRI_AT) === 'VBRI') {
    return { frames: head.readUInt32BE(VBRI_AT + 14), bytes: head.readUInt32BE(VBRI_AT + 10), delay: 0, padding: 0 };
  }
  let at = granules === 2 ? 6 + 15 * channels : 5 + 8 * channels;
  if (text(at) !== 'Xing' && text(at) !== 'Info') return undefined;
  const present = head.readUInt32BE(at + 4);
  at += 8;
  const [frames, bytes] = [4, 4, 100, 4].map((length, field) => {
    if ((present & (1 << field)) === 0) return 0;
    at += length;
    return head.readUInt32BE(at - length);
  });
  if (!/LAME|Lavf|Lavc/.test(text(at))) return { frames, bytes, delay: 0, padding: 0 };
  const gaps = head.readUIntBE(at + 21, 3);
  return { frames, bytes, delay: (gaps >> 12) + DECODER_DELAY, padding: Math.max(0, (gaps & 4095) - DECODER_DELAY) };
}
