// Writes the lists of a split.
import { lstatSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { ResultRow } from '../clip.js';
import { VoicesortError } from '../errors.js';
import { compareClips, describeClip } from '../files/identity.js';
import type { Assigned } from '../inputs/results.js';
import type { EngineOptions } from '../runtime/engine.js';
import { checkOutputs, makeFolder, writeTogether } from '../store/output.js';
import type { DatasetFormat } from './formats.js';
import { listManifests } from './manifests.js';
import { turnsOf } from './turns.js';

export async function writeLists(
  parts: Record<string, { rows: ResultRow[] }>,
  unplaced: ResultRow[],
  folder: string,
  inputs: string[],
  { format = 'csv', force, signal }: { format?: DatasetFormat; force?: boolean; signal?: AbortSignal },
): Promise<void> {
  const files = Object.entries(parts).flatMap(([name, { rows }]) => listManifests(rows, folder, name, format));
  const aside = listManifests(unplaced, folder, 'unplaced', 'csv');
  // An earlier split's list would be out of date.
  if (unplaced.length > 0 || (force && lstatSync(aside[0][0], { throwIfNoEntry: false }))) files.push(...aside);
  const paths = files.map(([path]) => path);
  for (const home of new Set(paths.map(dirname))) makeFolder(home);
  checkOutputs(paths, inputs);
  // The user named only the folder, and many data sets come with lists of these names.
  const existing = paths.find((path) => lstatSync(path, { throwIfNoEntry: false }));
  if (existing && !force) throw new VoicesortError(`${existing} exists; name another folder with -o, or add --force`);
  await writeTogether(files, signal);
}

/** Hugging Face's loader knows a clip's part by the folder that it lies in. */
export async function writeAudiofolder(
  parts: Record<string, { rows: ResultRow[] }>,
  folder: string,
  assigned: Assigned,
  options: EngineOptions & { onNotice?: (message: string) => void },
): Promise<void> {
  const [{ writeExport }, { withEngine }] = await Promise.all([import('./export.js'), import('../runtime/engine.js')]);
  const homes = new Map(
    Object.entries(parts).flatMap(([name, { rows }]) => rows.map(({ speaker }) => [speaker, name])),
  );
  const placed = Object.values(parts)
    .flatMap(({ rows }) => rows)
    .sort(compareClips);
  const partOf = ({ speaker }: ResultRow): string => homes.get(speaker) as string;
  const { failed } = await withEngine(options, (engine) =>
    writeExport(engine, placed, resolve(folder), { format: 'audiofolder', turns: turnsOf(assigned), partOf }),
  );
  const [first] = failed;
  if (first)
    options.onNotice?.(`${failed.length} of the clips are left out, such as ${describeClip(first)}: ${first.status}`);
}
