// Bare AAC, whose frames have headers like MP3's and are found and timed in the same way.
import { FRAME_SAMPLES } from '../../numeric/aac/decoder.js';
import type { Arena } from '../../runtime/arena.js';
import { type Decoder, Unsupported } from '../block.js';
import type { AudioFile } from '../file.js';
import { WINDOW_BYTES } from '../mpeg/frames.js';
import { frameLength, isAdts } from '../mpeg/header.js';
import { timedRuns } from '../mpeg/timeline.js';
import { aacBlocks, aacFormat, type Packet } from './stream.js';

const NAME = 'AAC';

function* packets(arena: Arena, file: AudioFile, start: number): Generator<Packet> {
  for (const { kind, bytes, lost } of timedRuns(file, start, arena.u8(Math.min(WINDOW_BYTES, file.size - start)))) {
    if (!isAdts(kind)) continue;
    const format = aacFormat(1 + (bytes[2] >> 6), (bytes[2] >> 2) & 15, 4 * (bytes[2] & 1) + (bytes[3] >> 6));
    // One header may stand before several frames, though hardly any encoder does that.
    if (!format || bytes[6] & 3) throw new Unsupported(NAME);
    for (let at = 0; at < bytes.length; at += frameLength(bytes, at, 0)) {
      const frame = bytes.subarray(at + (bytes[at + 1] & 1 ? 7 : 9), at + frameLength(bytes, at, 0));
      yield { format, bytes: frame, gap: at === 0 ? lost * FRAME_SAMPLES : 0 };
    }
  }
}

export const decodeAdts: Decoder = (arena, file, start) => aacBlocks(arena, packets(arena, file, start), 0, NAME);
