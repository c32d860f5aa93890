// Stored vectors give way to recordings that have changed since.
import { type Clip, type CutOptions, type Embedded, OK } from '../clip.js';
import { VoicesortError } from '../errors.js';
import { canonicalClips, groupBy } from '../files/identity.js';
import { OUTDATED } from './collect.js';
import type { StoredFile } from './stored.js';

export interface Refresher {
  /** Unset when the model that made the vectors is not at hand. */
  embed?: (clips: Clip[], how: CutOptions) => Promise<Embedded[]>;
  onNotice?: (message: string) => void;
}

/** Marks the rows of changed recordings as outdated, and reads those again that no other file has newer rows for. */
export async function refresh(files: readonly StoredFile[], { embed, onNotice }: Refresher): Promise<Embedded[]> {
  const stale = files.filter(({ changes }) => changes.size > 0);
  if (stale.length === 0) return [];
  const current = new Set(
    files.flatMap(({ clips, changes }) =>
      clips.flatMap(({ path, status }) => (status === OK && !changes.has(path) ? path : [])),
    ),
  );
  const wanted: (Clip & CutOptions & { channel?: number })[] = [];
  let doubted: string | undefined;
  for (const { path: npy, clips, changes, segment, turns } of stale) {
    for (const clip of clips.filter(({ path }) => changes.has(path))) {
      const { path, start, end, channel, id, extra } = clip;
      if (!current.has(path) && !embed) {
        if (clip.status === OK && changes.get(path) === 'changed') {
          throw new VoicesortError(
            `${path} has changed since ${npy} was made; give --model so that it can be read again`,
          );
        }
        doubted ??= path;
        continue;
      }
      clip.status = OUTDATED;
      const part = turns ? { turns } : segment ? { id, segment } : { id, start, end };
      if (!current.has(path)) wanted.push({ path, channel, extra, ...part });
    }
  }
  if (doubted)
    onNotice?.(`files such as ${doubted} were copied or changed since they were embedded; --model reads them again`);
  if (!embed || wanted.length === 0) return [];
  const count = new Set(wanted.map(({ path }) => path)).size;
  onNotice?.(
    `${count} of the files have changed since they were embedded and are read again, such as ${wanted[0].path}`,
  );
  const parts: Embedded[] = [];
  for (const clips of groupBy(canonicalClips(wanted), ({ segment, turns }) => turns ?? segment).values()) {
    const [{ segment, turns }] = clips;
    for (const part of await embed(clips, { segment, turns })) parts.push(part);
  }
  return parts;
}
