// MPEG audio has no timestamps, so the time that a stretch without frames stood for is worked out from its size.
import type { AudioFile } from '../file.js';
import { type FrameRun, frameRuns, WINDOW_BYTES } from './frames.js';
import { frameLength, meanLength } from './header.js';
import { type Info, readInfo } from './info.js';

const TAG = /^(ID3|TAG|APETAGEX|LYRICSBEGIN)/;
const SHORTEST_FRAME = 24;

/** The frames of one encoder's run. Joined files have several parts. */
class Part {
  private frames = 0;
  private bytes = 0;
  private shortest = Infinity;
  private longest = 0;
  private isFree = false;
  private lostPerByte?: number;

  constructor(
    private readonly file: AudioFile,
    private readonly start: number,
    private readonly info?: Info,
  ) {}

  add({ bytes, count, freeLength }: FrameRun): void {
    this.frames += count;
    this.isFree = freeLength > 0;
    this.bytes += bytes.length;
    // The first frames are enough to show that the bit rate varies.
    for (let at = 0; at < bytes.length && this.longest <= this.shortest; at += frameLength(bytes, at, freeLength)) {
      const length = meanLength(bytes, at) || freeLength;
      this.shortest = Math.min(this.shortest, length);
      this.longest = Math.max(this.longest, length);
    }
  }

  /** How many frames `gap` bytes were before they were overwritten. Bytes that were put in between stand for none. */
  framesIn(gap: number): number {
    if (this.frames === 0) return 0;
    const mean = this.bytes / this.frames;
    const isConstant = this.longest === this.shortest;
    // At a constant rate the frames after damage are still on their grid. Not every encoder pads to the mean length,
    // and the free format's is known only as well as it has been measured.
    for (const length of isConstant ? [this.longest, mean] : []) {
      const count = Math.round(gap / length);
      if (Math.abs(gap - count * length) <= 1.5 + (this.isFree && length !== this.longest ? count / this.frames : 0))
        return count;
    }
    const { info } = this;
    if (!info?.frames || !info.bytes || this.start + info.bytes > this.file.size) {
      return isConstant && !info ? 0 : Math.round(gap / mean);
    }
    this.lostPerByte ??= this.measureLoss(info);
    return Math.round(gap * this.lostPerByte);
  }

  /** The frames that the header declares and the file lacks, spread over the bytes of all gaps. */
  private measureLoss({ frames, bytes }: Info): number {
    let missing = frames + 1;
    let gaps = 0;
    let end = this.start;
    for (const run of frameRuns(this.file, end, new Uint8Array(WINDOW_BYTES))) {
      if (missing <= 0 || (run.position > end && readInfo(run.bytes))) break;
      gaps += run.position - end;
      missing -= run.count;
      end = run.position + run.bytes.length;
    }
    gaps += Math.max(0, this.start + bytes - end);
    return Math.min(Math.max(0, missing) / Math.max(1, gaps), 1 / SHORTEST_FRAME);
  }
}

export interface TimedRun extends FrameRun {
  /** Frames that are missing before this run. */
  lost: number;
  /** The header that stood before this run. */
  info?: Info;
}

/**
 * The runs of frames that hold sound. As in ffmpeg, an info frame is left out at the start and after a tag, and is a
 * frame of silence anywhere else.
 */
export function* timedRuns(file: AudioFile, start: number, window: Uint8Array): Generator<TimedRun> {
  let part: Part | undefined;
  let end = -1;
  let kind = -1;
  for (let run of frameRuns(file, start, window)) {
    const gap = run.position - end;
    const info = gap > 0 ? readInfo(run.bytes) : undefined;
    if (!part || info || run.kind !== kind || (gap > 0 && TAG.test(file.text(end, 11)))) {
      part = new Part(file, run.position, info);
    }
    const lost = gap > 0 ? part.framesIn(gap) : 0;
    end = run.position + run.bytes.length;
    kind = run.kind;
    if (info)
      run = { ...run, count: run.count - 1, bytes: run.bytes.subarray(frameLength(run.bytes, 0, run.freeLength)) };
    part.add(run);
    yield { ...run, lost, info };
  }
}
