// What ffmpeg sends back: floats in Matroska, the simplest of its containers that keeps timestamps.
import { deinterleave } from '../../numeric/pcm.js';
import type { Arena } from '../../runtime/arena.js';
import { type AudioBlock, blockOf, checkLayout, createPlanes, gapBefore, silentBlocks } from '../block.js';

/** Segment, Tracks, TrackEntry, Audio, Cluster and BlockGroup, whose content is more elements. */
const PARENTS = new Set([0x18538067, 0x1654ae6b, 0xae, 0xe1, 0x1f43b675, 0xa0]);
const ID = { sampleRate: 0xb5, channels: 0x9f, clusterTime: 0xe7, block: 0xa1, simpleBlock: 0xa3 };
/** The track's number, the time within the cluster, and flags. */
const BLOCK_HEAD = 4;
const FLOATS = { width: 4, float: true, bigEndian: false };

const toNumber = (bytes: Uint8Array): number => bytes.reduce((value, byte) => 256 * value + byte, 0);
/** Ids and sizes have one byte more than they have leading zeros. */
const lengthOf = (first = 0): number => Math.clz32(first) - 23;

async function* elements(chunks: AsyncIterable<Buffer>): AsyncGenerator<[id: number, body: Buffer]> {
  let held = Buffer.alloc(0);
  for await (const chunk of chunks) {
    held = Buffer.concat([held, chunk]);
    for (;;) {
      const sizeAt = lengthOf(held[0]);
      const start = sizeAt + lengthOf(held[sizeAt]);
      if (start > held.length) break;
      const id = toNumber(held.subarray(0, sizeAt));
      const size = held.subarray(sizeAt, start).map((byte, i) => (i > 0 ? byte : byte & (255 >> (start - sizeAt))));
      const end = start + (PARENTS.has(id) ? 0 : toNumber(size));
      if (end > held.length) break;
      yield [id, held.subarray(start, end)];
      held = held.subarray(end);
    }
  }
}

/** The sound, with silence where its timestamps jump ahead. Where they fall back, it just goes on. */
export async function* readPipe(arena: Arena, chunks: AsyncIterable<Buffer>): AsyncGenerator<AudioBlock> {
  let [sampleRate, channels, clusterTime, position] = [0, 1, 0, 0];
  for await (const [id, body] of elements(chunks)) {
    if (id === ID.sampleRate) sampleRate = Math.round(body.length === 8 ? body.readDoubleBE() : body.readFloatBE());
    if (id === ID.channels) channels = toNumber(body);
    if (id === ID.clusterTime) clusterTime = toNumber(body);
    if (id !== ID.block && id !== ID.simpleBlock) continue;
    checkLayout(sampleRate, channels);
    const gap = gapBefore((clusterTime + body.readInt16BE(1)) / 1000, position, sampleRate);
    if (gap > 0) yield* silentBlocks(arena, sampleRate, channels, gap);
    const frames = Math.floor((body.length - BLOCK_HEAD) / (4 * channels));
    position += gap + frames;
    const scratch = arena.child();
    try {
      const bytes = scratch.u8(body.length - BLOCK_HEAD);
      const planes = createPlanes(scratch, channels, frames);
      bytes.set(body.subarray(BLOCK_HEAD));
      deinterleave(scratch, bytes, frames, FLOATS, planes);
      if (frames > 0) yield blockOf(sampleRate, planes, frames);
    } finally {
      scratch.release();
    }
  }
}
