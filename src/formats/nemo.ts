// NeMo's manifests on their way out. `json-lines.ts` reads them.
import type { ResultRow } from '../clip.js';
import { VoicesortError } from '../errors.js';
import { describeClip } from '../files/identity.js';
import { archiveEntry } from '../files/paths.js';
import { transcriptOf, withoutText } from './carried.js';
import { jsonLinesOf, withCarried } from './columns.js';
import { lengthOf } from './spans.js';

/** Paths are absolute, as NeMo would try a relative one in its working directory first. */
export function nemoManifest(clips: readonly ResultRow[]): Generator<string> {
  const rows = clips.map((row) => {
    const duration = lengthOf(row);
    const lack = row.channel
      ? 'is one channel of a file'
      : archiveEntry(row.path)
        ? 'is in an archive'
        : !duration && 'has no length';
    if (lack) throw new VoicesortError(`${describeClip(row)} ${lack}, which NeMo cannot take; export the clips first`);
    return { ...withoutText(row), duration, text: transcriptOf(row) };
  });
  const columns = withCarried<(typeof rows)[number]>(
    {
      audio_filepath: (row) => row.path,
      offset: (row) => row.start,
      duration: (row) => row.duration,
      text: (row) => row.text,
      // The speaker models read `label`, and the others `speaker`.
      label: (row) => row.speaker,
      speaker: (row) => row.speaker,
      confidence: (row) => row.confidence,
      runner_up: (row) => row.runnerUp || undefined,
      id: (row) => row.id,
    },
    rows,
  );
  return jsonLinesOf(columns, rows);
}
