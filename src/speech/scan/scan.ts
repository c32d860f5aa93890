import { type Clip, contentOf, OK, type ScannedClip, type ScanOptions } from '../../clip.js';
import type { Engine } from '../../runtime/engine.js';
import { TaskFailure } from '../../runtime/thread.js';
import { scanBatch } from './batch.js';
import { skipped, type Wanted } from './clip-reader.js';
import type { Scanned } from './collector.js';
import type { ExtractorRequest } from './extractor.js';

export type { Scanned };

const LARGEST_BATCH = 32;
const STALL_SECONDS = 30;

/** The clips' indices, grouped by the recording that they are parts of. */
export function groupByRecording(clips: readonly Clip[]): number[][] {
  const groups = new Map<unknown, number[]>();
  for (const [index, { path, audio }] of clips.entries()) {
    const group = groups.get(audio ?? path);
    if (group) group.push(index);
    else groups.set(audio ?? path, [index]);
  }
  return [...groups.values()];
}

/** Batches shrink toward the end, so that threads finish together. No output depends on its batch. */
function planBatches(recordings: number[][], threads: number): number[][][] {
  const batches: number[][][] = [];
  for (let from = 0; from < recordings.length; ) {
    const size = Math.min(LARGEST_BATCH, Math.ceil((recordings.length - from) / (2 * threads)));
    batches.push(recordings.slice(from, from + size));
    from += size;
  }
  return batches;
}

/** A view takes its whole buffer along to a worker, so a view of part of one is copied first. */
function portable(clip: Clip): Clip {
  const { audio } = clip;
  if (!audio || contentOf(audio).byteLength === contentOf(audio).buffer.byteLength) return clip;
  const own =
    'bytes' in audio ? { bytes: new Uint8Array(audio.bytes) } : { ...audio, samples: new Float32Array(audio.samples) };
  return { ...clip, audio: own };
}

/** Scans some recordings on one thread. */
export async function scanRecordings<Output>(
  engine: Engine,
  recordings: Wanted[][],
  { segment, channel }: ScanOptions,
  request: ExtractorRequest,
  stallSeconds = request.stallSeconds ?? STALL_SECONDS,
): Promise<Scanned<Output>[]> {
  const scan = async (some: Wanted[][], isRetry = false): Promise<Scanned<Output>[]> => {
    try {
      const batch = { recordings: some, options: { segment, channel }, request };
      return (await engine.run(scanBatch, batch, stallSeconds)) as Scanned<Output>[];
    } catch (error) {
      if (!(error instanceof TaskFailure)) throw error;
      if (isRetry) return some[0].map((clip) => skipped(clip, `decoder failed: ${error.message}`));
      // One of the files took its thread down. Going through them one by one finds it and saves the others,
      // and no file is blamed for what happens only once.
      const results: Scanned<Output>[][] = [];
      for (const recording of some) results.push(await scan([recording], true));
      return results.flat();
    }
  };
  return scan(recordings.map((wanted) => wanted.map(({ index, clip }) => ({ index, clip: portable(clip) }))));
}

/**
 * Scans clips on all threads and hands over each batch as it finishes, in no fixed order. All the rows of one input
 * clip come in one batch, in order. Reports progress in input clips.
 */
export async function streamClips<Output>(
  engine: Engine,
  clips: readonly Clip[],
  options: ScanOptions,
  request: ExtractorRequest,
  onBatch: (batch: Scanned<Output>[]) => void | Promise<void>,
  stallSeconds?: number,
): Promise<void> {
  let done = 0;
  await engine.forEach(planBatches(groupByRecording(clips), engine.threads), async (batch) => {
    const recordings = batch.map((indices) => indices.map((index) => ({ index, clip: clips[index] })));
    await onBatch(await scanRecordings(engine, recordings, options, request, stallSeconds));
    done += batch.flat().length;
    engine.progress(done, clips.length);
  });
}

/** Scans clips on all threads. The rows come in input order, with one output for each whose status is `ok`. */
export async function scanClips<Output>(
  engine: Engine,
  clips: readonly Clip[],
  options: ScanOptions,
  request: ExtractorRequest,
): Promise<{ clips: ScannedClip[]; outputs: Output[] }> {
  const batches: Scanned<Output>[][] = [];
  await streamClips<Output>(engine, clips, options, request, (batch) => void batches.push(batch));
  const all = batches.flat().sort((a, b) => a.index - b.index);
  return {
    clips: all.map(({ clip }) => clip),
    outputs: all.filter(({ clip }) => clip.status === OK).map(({ output }) => output as Output),
  };
}
