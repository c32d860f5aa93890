import type { Clip, ScannedClip, ScanOptions } from '../../clip.js';
import { type Matrix, row } from '../../numeric/matrix.js';
import type { Arena } from '../../runtime/arena.js';
import type { Engine } from '../../runtime/engine.js';
import type { ExtractorRequest } from '../../speech/scan/extractor.js';
import { type Scanned, streamClips } from '../../speech/scan/scan.js';

export interface LimitedScanOptions extends ScanOptions {
  /** Gets the number of usable clips so far, and may throw to stop the scan. */
  admit?(clips: number): void;
}

export interface ClipVectors {
  clips: ScannedClip[];
  /** A row for each clip whose status is `ok`. */
  vectors: Matrix;
}

/** Streams the clips through an extractor that keeps one vector of each. */
export function readVectors(
  engine: Engine,
  arena: Arena,
  clips: readonly Clip[],
  options: LimitedScanOptions,
  request: ExtractorRequest,
): Promise<ClipVectors> {
  return engine.stage('read', async () => {
    const all: Scanned<Float32Array>[] = [];
    let usable = 0;
    await streamClips<Float32Array>(engine, clips, options, request, (batch) => {
      for (const scanned of batch) {
        all.push(scanned);
        if (scanned.output) options.admit?.(++usable);
      }
    });
    const rows = all.sort((a, b) => a.index - b.index).flatMap(({ output }) => output ?? []);
    const vectors = arena.matrix(rows.length, rows[0]?.length ?? 0);
    for (const [i, values] of rows.entries()) row(vectors, i).set(values);
    return { clips: all.map(({ clip }) => clip), vectors };
  });
}
