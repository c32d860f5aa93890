// MP3 and MP2. Where the caller wants less than the whole sound, the rest is never computed.
import { type Band, createReservoir, GRANULE_SAMPLES, MpegDecoder } from '../../numeric/mpeg/decoder.js';
import type { Arena } from '../../runtime/arena.js';
import type { AudioBlock, Needs } from '../block.js';
import type { AudioFile } from '../file.js';
import { Mixer } from '../mixer.js';
import { WINDOW_BYTES } from './frames.js';
import { formatAt, frameLength, isAdts } from './header.js';
import { type TimedRun, timedRuns } from './timeline.js';

/** A resampler that follows hears this far past its own half rate. */
const TRANSITION = 1.1;

function bandFor(sampleRate: number, wantedRate = sampleRate): Band {
  const decimation = Math.max(1, Math.min(3, Math.floor(sampleRate / wantedRate)));
  const share = Math.min(1 / decimation, (TRANSITION * wantedRate) / sampleRate);
  return { decimation, lines: 6 * Math.round((GRANULE_SAMPLES * share) / 6) };
}

/** The samples that are the encoder's delay and padding. A file far longer than its header says has been joined. */
function findCuts(file: AudioFile, { info, position }: TimedRun, frameSamples: number): [number, number][] {
  if (!info) return [];
  const isJoined = info.bytes > 0 && file.size - position > (17 / 16) * info.bytes;
  const end = isJoined ? 0 : info.frames * frameSamples;
  return [
    [0, info.delay],
    [end - info.padding, end],
  ];
}

/** The frames of one format. */
class Stream {
  readonly decoder: MpegDecoder;
  readonly kind: number;
  private readonly sampleRate: number;
  private readonly cuts: number[][];
  private readonly mix?: (channels: Float32Array[]) => Float32Array;
  private position = 0;

  constructor(arena: Arena, file: AudioFile, run: TimedRun, needs: Needs, reservoir: Uint8Array, isFirst: boolean) {
    const format = formatAt(run.bytes, 0);
    const band = bandFor(format.sampleRate, needs.sampleRate);
    const cuts = isFirst ? findCuts(file, run, format.granules * GRANULE_SAMPLES) : [];
    this.kind = run.kind;
    this.decoder = new MpegDecoder(arena, format, band, reservoir);
    this.sampleRate = format.sampleRate / band.decimation;
    this.cuts = cuts.map((cut) => cut.map((sample) => Math.round(sample / band.decimation)));
    if (needs.mono && format.channels > 1) {
      const mixer = new Mixer(arena);
      this.mix = (channels) => mixer.mix(channels);
    }
  }

  *drain(): Generator<AudioBlock> {
    const planes = this.decoder.drain(this.mix);
    const { position, sampleRate } = this;
    this.position += planes[0].length;
    let from = position;
    for (const [cutFrom, cutTo] of [...this.cuts, [Infinity, Infinity]]) {
      const to = Math.min(cutFrom, this.position);
      if (to > from) yield { sampleRate, channels: planes.map((x) => x.subarray(from - position, to - position)) };
      from = Math.max(from, cutTo);
    }
  }
}

/** Adds frames from `at` on until the decoder is full, and returns where it stopped. */
function addFrames(decoder: MpegDecoder, { bytes, freeLength }: TimedRun, at: number): number {
  while (at < bytes.length && !decoder.isFull) {
    const length = frameLength(bytes, at, freeLength);
    decoder.add(bytes, at, length);
    at += length;
  }
  return at;
}

export function* decodeMpeg(arena: Arena, file: AudioFile, start: number, needs: Needs): Generator<AudioBlock> {
  const window = arena.u8(Math.min(WINDOW_BYTES, file.size - start));
  const reservoir = createReservoir(arena);
  const scratch = arena.child();
  let stream: Stream | undefined;
  try {
    for (const run of timedRuns(file, start, window)) {
      if (run.count === 0 || isAdts(run.kind)) continue;
      if (stream?.kind !== run.kind) {
        if (stream) yield* stream.drain();
        scratch.release();
        stream = new Stream(scratch, file, run, needs, reservoir, !stream);
      }
      for (let lost = run.lost, at = 0; at < run.bytes.length; ) {
        if (lost-- > 0) stream.decoder.addLost();
        else at = addFrames(stream.decoder, run, at);
        if (stream.decoder.isFull) yield* stream.drain();
      }
    }
    if (stream) yield* stream.drain();
  } finally {
    scratch.release();
  }
}
