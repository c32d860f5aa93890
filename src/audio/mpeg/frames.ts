// Finds the frames of MPEG audio among tags, padding and damage.
import type { AudioFile } from '../file.js';
import { tagLength } from '../id3.js';
import { frameLength, kindAt, meanLength, paddingAt } from './header.js';

const SHORTEST_FREE_FRAME = 24;
const LONGEST_FRAME = 3500;
/** Frames in a row that make a chance match unlikely. The free format fits more by chance. */
const CHAIN = 4;
const FREE_CHAIN = 8;
const CHAIN_BYTES = FREE_CHAIN * LONGEST_FRAME;
export const WINDOW_BYTES = 1 << 18;

/** Whole frames in a row, all of one kind. */
export interface FrameRun {
  position: number;
  kind: number;
  freeLength: number;
  count: number;
  bytes: Uint8Array;
}

function follow(bytes: Uint8Array, start: number, kind: number, freeLength: number, most = Infinity): FrameRun {
  let end = start;
  let count = 0;
  for (; count < most && kindAt(bytes, end) === kind; count++) {
    const next = end + frameLength(bytes, end, freeLength);
    if (next > bytes.length) break;
    end = next;
  }
  return { position: start, kind, freeLength, count, bytes: bytes.subarray(start, end) };
}

/** The distance to the next header of the same kind, less the padding. */
function measureFreeFrame(bytes: Uint8Array, at: number): number {
  for (let length = SHORTEST_FREE_FRAME; length < LONGEST_FRAME; length++) {
    if (kindAt(bytes, at + length) === kindAt(bytes, at)) return length - paddingAt(bytes, at);
  }
  return Infinity;
}

/** The first chain of frames. A shorter one will do if it is all there is. */
export function findFrames(bytes: Uint8Array): FrameRun | undefined {
  for (let at = bytes.indexOf(0xff); at >= 0; at = bytes.indexOf(0xff, at + 1)) {
    const kind = kindAt(bytes, at);
    if (kind < 0) continue;
    const isFree = meanLength(bytes, at) === 0;
    const needed = isFree ? FREE_CHAIN : CHAIN;
    const chain = follow(bytes, at, kind, isFree ? measureFreeFrame(bytes, at) : 0, needed);
    if (chain.count === needed || chain.bytes.length === bytes.length) return chain;
  }
  return undefined;
}

/** The length of an ID3 tag that ends where a frame or another tag starts. Any other is searched for frames. */
function soundTagLength(file: AudioFile, position: number): number {
  const length = tagLength(file, position);
  const end = position + length;
  return length > 0 && (kindAt(file.bytes(end, 4), 0) >= 0 || tagLength(file, end) > 0) ? length : 0;
}

/** The runs from `start` on. Their bytes lie in `window` until the next is asked for. */
export function* frameRuns(file: AudioFile, start: number, window: Uint8Array): Generator<FrameRun> {
  let held = window.subarray(0, 0);
  let heldFrom = start;
  let last: FrameRun | undefined;
  for (let position = start; position < file.size; ) {
    if (heldFrom + held.length < Math.min(file.size, position + 2 * CHAIN_BYTES)) {
      heldFrom = position;
      held = window.subarray(0, file.read(position, window));
    }
    const bytes = held.subarray(position - heldFrom);
    const run = last && follow(bytes, 0, last.kind, last.freeLength);
    if (run?.count) {
      yield { ...run, position };
      position += run.bytes.length;
      continue;
    }
    const tag = soundTagLength(file, position);
    last = tag > 0 ? undefined : findFrames(bytes);
    position += tag || (last?.position ?? Math.max(CHAIN_BYTES, bytes.length - CHAIN_BYTES));
  }
}
