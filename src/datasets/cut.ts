// Parts of one recording as WAV files, from one pass over it and without holding it in memory.
import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AudioBlock, AudioError } from '../audio/block.js';
import { decode } from '../audio/decode.js';
import { encodeWav } from '../audio/encode.js';
import { Resampler } from '../audio/resampler.js';
import { OK } from '../clip.js';
import { fileError } from '../files/files.js';
import type { Arena } from '../runtime/arena.js';
import { defineTask } from '../runtime/task.js';
import { missingChannel } from '../speech/scan/samples.js';
import type { Planned } from './plan.js';

const HEADER_BYTES = 44;
const MOST_BYTES = 2 ** 32 - 1;

/** A WAV file that grows. */
class Cut {
  /** `ok` or a reason, once it is finished. */
  status?: string;
  private header?: Buffer;
  private bytes = HEADER_BYTES;

  /** One for each channel, while the recording has another rate than the one asked for. */
  private resampling?: { from: number; arena: Arena; resamplers: Resampler[]; output: Float32Array[][] };

  constructor(
    readonly planned: Planned,
    private readonly arena: Arena,
    private readonly rate?: number,
  ) {}

  /** Takes its share of a block that begins `seconds` into the recording. */
  push({ sampleRate, channels }: AudioBlock, seconds: number): void {
    const { start = 0, end = Infinity, channel } = this.planned.row;
    const [from, to] = [start, end].map((time) => Math.max(0, Math.round((time - seconds) * sampleRate)));
    const chosen = channel ? channels.slice(channel - 1, channel) : channels;
    const share = chosen.map((samples) => samples.subarray(from, to));
    if (channel && share.length === 0) this.finish(missingChannel(channel, channels.length));
    else if (share[0].length > 0) this.take(share, sampleRate);
    if (to <= channels[0].length) this.finish();
  }

  finish(failure?: string): void {
    this.drain();
    if (this.status) return;
    const status = failure ?? (this.header ? OK : 'the recording has no audio at that time');
    this.status = status;
    const { header } = this;
    if (!header) return;
    header.writeUInt32LE(this.bytes - 8, 4);
    header.writeUInt32LE(this.bytes - HEADER_BYTES, 40);
    this.write((target) => (status === OK ? writeFileSync(target, header, { flag: 'r+' }) : rmSync(target)));
  }

  private take(channels: Float32Array[], sampleRate: number): void {
    const { rate = sampleRate } = this;
    if (this.resampling?.from !== sampleRate || this.resampling.output.length !== channels.length) this.drain();
    if (rate === sampleRate) {
      this.append(channels, rate);
      return;
    }
    if (!this.resampling) {
      const [arena, output] = [this.arena.child(), channels.map((): Float32Array[] => [])];
      const resamplers = output.map((runs) => new Resampler(arena, sampleRate, rate, (run) => runs.push(run.slice())));
      this.resampling = { from: sampleRate, arena, resamplers, output };
    }
    for (const [i, resampler] of this.resampling.resamplers.entries()) resampler.push(channels[i]);
    this.appendRuns(this.resampling.output);
  }

  /** Writes what the resamplers still hold. */
  private drain(): void {
    const { resampling } = this;
    this.resampling = undefined;
    for (const resampler of resampling?.resamplers ?? []) resampler.finish();
    if (resampling) this.appendRuns(resampling.output);
    resampling?.arena.release();
  }

  private appendRuns(output: Float32Array[][]): void {
    while (output[0].length > 0)
      this.append(
        output.map((runs) => runs.shift() as Float32Array),
        this.rate as number,
      );
  }

  private append(channels: Float32Array[], sampleRate: number): void {
    if (this.status) return;
    const wav = Buffer.from(encodeWav(channels, sampleRate));
    const [header, samples] = [wav.subarray(0, HEADER_BYTES), wav.subarray(HEADER_BYTES)];
    if (!this.header) this.write((target) => writeFileSync(target, header, { flag: 'wx' }));
    this.header ??= header;
    // Bytes 20 to 36 of a header describe the samples.
    if (header.compare(this.header, 20, 36, 20, 36) !== 0) this.finish('its sample rate or channels change midway');
    else if (this.bytes + samples.length > MOST_BYTES) this.finish('too long for a WAV file');
    else {
      this.write((target) => appendFileSync(target, samples));
      this.bytes += samples.length;
    }
  }

  private write(action: (target: string) => void): void {
    try {
      action(this.planned.target);
    } catch (error) {
      throw fileError('write', this.planned.target, error);
    }
  }
}

const startOf = ({ planned }: Cut): number => planned.row.start ?? 0;

/** Writes parts of one recording at `rate` or its own, and returns the status of each. */
export const cutRecording = defineTask<{ parts: Planned[]; rate?: number }, string[]>(
  'cutRecording',
  async ({ scratch, heartbeat }, { parts, rate }) => {
    const cuts = parts.map((part) => new Cut(part, scratch, rate));
    const waiting = cuts.toSorted((a, b) => startOf(b) - startOf(a));
    let open: Cut[] = [];
    let seconds = 0;
    let failure: string | undefined;
    try {
      for await (const block of decode(scratch, parts[0].row, heartbeat)) {
        const end = seconds + block.channels[0].length / block.sampleRate;
        while (waiting.length > 0 && startOf(waiting[waiting.length - 1]) < end) open.push(waiting.pop() as Cut);
        for (const cut of open) cut.push(block, seconds);
        open = open.filter(({ status }) => !status);
        if (open.length + waiting.length === 0) break;
        seconds = end;
      }
    } catch (error) {
      if (!(error instanceof AudioError)) throw error;
      failure = error.message;
    }
    for (const cut of cuts) cut.finish(failure);
    return cuts.map(({ status }) => status as string);
  },
);
