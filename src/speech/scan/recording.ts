// One recording, decoded once for all the clips that are wanted from it.
import { type AudioBlock, AudioError } from '../../audio/block.js';
import { decode } from '../../audio/decode.js';
import { Track } from '../../audio/track.js';
import type { ScanOptions } from '../../clip.js';
import type { Arena } from '../../runtime/arena.js';
import { Crosstalk } from '../crosstalk.js';
import { SAMPLE_RATE } from '../settings.js';
import { ClipReader, type Session, skipped, type Wanted } from './clip-reader.js';
import type { Scanned } from './collector.js';
import { missingChannel, sampleRange } from './samples.js';

/** Each open clip holds a window of samples. Where more overlap than this, the file is decoded again for the rest. */
const MOST_OPEN = 16;
const EMPTY = 'empty: it holds no samples';

interface Span extends Wanted {
  from: number;
  to: number;
}

/** Routes one track's samples to the clips that cover them. */
class Router<Output> {
  readonly track: Track;
  /** Latest first. */
  private readonly waiting: Span[];
  private readonly open = new Map<Span, ClipReader<Output>>();
  private position = 0;

  constructor(
    arena: Arena,
    private readonly session: Session<Output>,
    spans: Span[],
    private readonly results: Scanned<Output>[],
    private readonly crosstalk?: Crosstalk,
  ) {
    this.waiting = spans.toReversed();
    this.track = new Track(arena, SAMPLE_RATE, spans[0].clip.channel, (samples) => this.route(samples));
  }

  get done(): boolean {
    return this.waiting.length === 0 && this.open.size === 0;
  }

  /** The recording has ended. */
  finish(): void {
    this.track.finish();
    for (const span of this.open.keys()) this.close(span);
    this.abandon(this.position === 0 ? EMPTY : 'starts after the end of the recording');
  }

  /** Gives every unfinished clip this status. */
  abandon(status: string): void {
    for (const span of [...this.open.keys(), ...this.waiting.splice(0)]) this.results.push(skipped(span, status));
    for (const reader of this.open.values()) reader.release();
    this.open.clear();
    this.track.release();
  }

  private route(samples: Float32Array): void {
    const { position, waiting } = this;
    const end = position + samples.length;
    const feed = (span: Span, reader: ClipReader<Output>): void => {
      reader.push(samples.subarray(Math.max(0, span.from - position), Math.min(end, span.to) - position));
      if (span.to <= end) this.close(span);
    };
    for (const [span, reader] of this.open) feed(span, reader);
    while (waiting.length > 0 && waiting[waiting.length - 1].from < end) {
      const span = waiting.pop() as Span;
      const reader = new ClipReader(this.session, span, this.crosstalk);
      this.open.set(span, reader);
      feed(span, reader);
    }
    this.position = end;
  }

  private close(span: Span): void {
    for (const scanned of this.open.get(span)?.finish() ?? []) this.results.push(scanned);
    this.open.delete(span);
  }
}

/** Sorts clips by their start, and deals them into as few passes over the file as `MOST_OPEN` allows. */
function planPasses(clips: Wanted[]): Span[][] {
  const spans = clips.map((wanted): Span => {
    const [from, to] = sampleRange(wanted.clip);
    return { ...wanted, from, to };
  });
  const passes: { spans: Span[]; ends: number[] }[] = [];
  for (const span of spans.sort((a, b) => a.from - b.from)) {
    const hasRoom = (ends: number[]): boolean => ends.length < MOST_OPEN || Math.min(...ends) <= span.from;
    const pass = passes.find(({ ends }) => hasRoom(ends)) ?? passes[passes.push({ spans: [], ends: [] }) - 1];
    pass.spans.push(span);
    pass.ends = [...pass.ends.filter((end) => end > span.from), span.to];
  }
  return passes.map((pass) => pass.spans);
}

/** The clips by channel, with the mix, numbered 0, last. */
function byChannel(spans: Span[], choice: ScanOptions['channel'], count: number): [number, Span[]][] {
  const chosen = choice === 'each' ? Array.from({ length: count }, (_, i) => i + 1) : [Number(choice) || 0];
  const groups = new Map<number, Span[]>();
  for (const span of spans) {
    for (const channel of span.clip.channel ? [span.clip.channel] : chosen) {
      if (!groups.has(channel)) groups.set(channel, []);
      groups.get(channel)?.push(channel === 0 ? span : { ...span, clip: { ...span.clip, channel } });
    }
  }
  return [...groups].sort(([a], [b]) => b - a);
}

async function scanPass<Output>(
  arena: Arena,
  session: Session<Output>,
  spans: Span[],
  choice: ScanOptions['channel'],
): Promise<Scanned<Output>[]> {
  const results: Scanned<Output>[] = [];
  let crosstalk: Crosstalk | undefined;
  const createRouters = ({ channels }: AudioBlock): Router<Output>[] =>
    byChannel(spans, choice, channels.length).map(([channel, group]) => {
      const router = new Router(arena, session, group, results, crosstalk);
      if (channel > channels.length) router.abandon(missingChannel(channel, channels.length));
      return router;
    });
  const mono = choice !== 'each' && !Number(choice) && spans.every(({ clip }) => !clip.channel);
  let routers: Router<Output>[] | undefined;
  let status = EMPTY;
  try {
    for await (const block of decode(arena, spans[0].clip, session.heartbeat, { sampleRate: SAMPLE_RATE, mono })) {
      if (!routers && !mono && block.channels.length > 1) crosstalk = new Crosstalk(arena, block.channels.length);
      routers ??= createRouters(block);
      crosstalk?.push(block);
      for (const router of routers) if (!router.done) router.track.push(block);
      await session.backlog.clear();
      if (routers.every((router) => router.done)) break;
    }
    for (const router of routers ?? []) router.finish();
  } catch (error) {
    if (!(error instanceof AudioError)) throw error;
    status = error.message;
    for (const router of routers ?? []) router.abandon(status);
  }
  return routers ? results : spans.map((span) => skipped(span, status));
}

/** Scans clips of one recording. The rows come in input order, then by channel, then by time. */
export async function scanRecording<Output>(
  session: Session<Output>,
  clips: Wanted[],
  choice: ScanOptions['channel'],
): Promise<Scanned<Output>[]> {
  const { fault } = clips[0].clip;
  if (fault) return clips.map((wanted) => skipped<Output>(wanted, fault));
  const backwards = ({ clip: { start = 0, end = Infinity } }: Wanted): boolean => end < start;
  const passes = [clips.filter(backwards).map((wanted) => skipped<Output>(wanted, 'ends before it starts'))];
  for (const spans of planPasses(clips.filter((wanted) => !backwards(wanted)))) {
    passes.push(await session.arena.scopeAsync((scratch) => scanPass(scratch, session, spans, choice)));
  }
  return passes.flat().sort((a, b) => a.index - b.index || (a.clip.channel ?? 0) - (b.clip.channel ?? 0));
}
