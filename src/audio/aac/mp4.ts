import { FRAME_SAMPLES, LONGEST_FRAME } from '../../numeric/aac/decoder.js';
import type { Arena } from '../../runtime/arena.js';
import { AudioError, type Decoder, gapBefore, Unsupported } from '../block.js';
import type { AudioFile } from '../file.js';
import { findTrack, type Mp4Track } from './mp4-track.js';
import { aacBlocks, type Packet } from './stream.js';

const NAME = 'MP4 or M4A';
const WINDOW_BYTES = 1 << 16;

/** The entries of a table that has a count after `head` bytes. Its size is believed before its count. */
const entries = (table: Buffer, head: number, width: number): number =>
  Math.max(0, Math.floor((table.length - head - 4) / width));

/** The start of each frame in ticks. Past the end of the table, time stands still. */
function* times({ durations }: Mp4Track): Generator<number, never> {
  let time = 0;
  for (let i = 0; i < entries(durations, 4, 8); i++) {
    const duration = durations.readInt32BE(12 + 8 * i);
    for (let left = durations.readUInt32BE(8 + 8 * i); left > 0; left--, time += duration) yield time;
  }
  for (;;) yield time;
}

/** Where each frame lies. Frames come in chunks, and a run of chunks has the same number of them. */
function* places({ chunks, sizes, offsets, offsetBytes }: Mp4Track): Generator<[position: number, size: number]> {
  const count = entries(sizes, 8, 4);
  let frame = 0;
  for (let chunk = 0, run = 0, frames = 0; chunk < entries(offsets, 4, offsetBytes); chunk++) {
    for (; run < entries(chunks, 4, 12) && chunks.readUInt32BE(8 + 12 * run) <= chunk + 1; run++) {
      frames = chunks.readUInt32BE(12 + 12 * run);
    }
    let position =
      offsetBytes === 8 ? Number(offsets.readBigUInt64BE(8 + 8 * chunk)) : offsets.readUInt32BE(8 + 4 * chunk);
    for (const end = Math.min(count, frame + frames); frame < end; frame++) {
      const size = sizes.readUInt32BE(12 + 4 * frame);
      yield [position, size];
      position += size;
    }
  }
  if (frame < count) throw new AudioError('damaged MP4 index: it has no place for some frames');
}

function* packets(arena: Arena, file: AudioFile, track: Mp4Track): Generator<Packet> {
  const { format, timescale } = track;
  const window = arena.u8(Math.min(WINDOW_BYTES, file.size));
  const clock = times(track);
  let [from, to, samples] = [0, 0, 0];
  for (const [position, size] of places(track)) {
    if (size > LONGEST_FRAME) throw new AudioError('damaged MP4 index: a frame is too long');
    const time = clock.next().value / timescale;
    const gap = time > track.seconds ? 0 : gapBefore(time, samples, format.sampleRate);
    // The file was cut off, or this chunk's place is wrong. If more follows, the clock makes up for it.
    if (position + size > file.size) continue;
    if (position < from || position + size > to) [from, to] = [position, position + file.read(position, window)];
    samples += gap + FRAME_SAMPLES;
    yield { format, bytes: window.subarray(position - from, position - from + size), gap };
  }
}

export const decodeMp4: Decoder = (arena, file, start) => {
  const track = start === 0 && findTrack(file, start);
  if (!track) throw file.size < 64 ? new AudioError('cut off in its header') : new Unsupported(NAME);
  return aacBlocks(arena, packets(arena, file, track), track.skip, NAME);
};
