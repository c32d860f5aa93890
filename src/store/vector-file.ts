// FILE.npy has one row per row of FILE.csv. The heading of the table's last column is the stamp:
// `voicesort=1 model=… shard=2/8 inputs=… sha256=…`. A heading is there even when a shard has no rows.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import type { Clip, CutOptions, Embedded } from '../clip.js';
import { OK, type ScannedClip } from '../clip.js';
import { VoicesortError } from '../errors.js';
import { readText, type TextFile, tableFolder } from '../files/files.js';
import { pathWriter, tableBeside } from '../files/paths.js';
import { inChunks } from '../formats/chunks.js';
import { type Columns, csvOf, partColumns, TURN_COLUMNS, withCarried } from '../formats/columns.js';
import { readList } from '../formats/lists.js';
import { type NpyFile, npyHeader, openNpy, readNpy } from '../formats/npy.js';
import { scannedClip, turnCells } from '../formats/read-results.js';
import type { Row } from '../formats/row.js';
import { findHeader, readTable } from '../formats/table.js';
import { row } from '../numeric/matrix.js';
import { type Change, changedLengths, StampCheck } from './file-stamps.js';
import { writeTogether } from './output.js';

/** Raise it when an older release could not use a new table correctly. */
const VERSION = 1;

/** Where voicesort's own vectors came from. */
export interface Origin {
  model: string;
  /** `I/N`. */
  shard: string;
  /** The same in all shards of one collection. */
  inputs: string;
  /** The `--segment` with which whole recordings were cut, so that one that changes can be cut again. */
  segment?: number;
  /** The same for `--turns`. */
  turns?: CutOptions['turns'];
}

export interface Stamp extends Origin {
  /** Of the values in the .npy. */
  sha256: string;
}

export interface VectorFile extends NpyFile {
  /** One per row, or none when there is no table. */
  clips?: ScannedClip[];
  /** Missing from other programs' vectors. */
  stamp?: Stamp;
  /** The recordings that are no longer what they were, by path. */
  changes?: Map<string, Change>;
}

/** `listed` is the row of a list that named the file. */
export async function openVectorFile(path: string, listed?: Clip): Promise<VectorFile> {
  const file = await openNpy(path);
  if (listed && file.rows === 1 && !existsSync(tableBeside(path))) return { ...file, clips: [withoutAudio(listed)] };
  if (!existsSync(tableBeside(path))) return file;
  const table = readText(tableBeside(path));
  const stamp = stampOf(table);
  const files = new StampCheck();
  const clips = stamp ? ownClips(table, files) : readList(table).map(withoutAudio);
  if (clips.length !== file.rows) {
    throw new VoicesortError(
      `${path} has ${file.rows} rows but ${table.name} has ${clips.length}: one is half-written, or they are not a pair`,
    );
  }
  const changes = stamp && (files.changes() ?? changedLengths(clips, path));
  return { ...file, clips, stamp, changes };
}

/** A clip of which only the vector is known. */
export function withoutAudio(clip: Omit<ScannedClip, 'status' | 'duration' | 'speech'>): ScannedClip {
  return Object.assign(clip, { status: clip.fault ?? OK, duration: 0, speech: 0 });
}

function stampOf(table: TextFile): Stamp | undefined {
  const heading = findHeader(table)?.headings.find((text) => text.startsWith('voicesort='));
  if (!heading) return undefined;
  const { voicesort, model, shard, inputs, segment, turns, sha256 } = Object.fromEntries(
    heading.split(' ').map((pair) => pair.split('=')),
  );
  if (Number(voicesort) > VERSION)
    throw new VoicesortError(`${table.name} is from a newer voicesort; upgrade to use it`);
  if (!model || !inputs || !sha256 || !/^[1-9]\d*\/[1-9]\d*$/.test(shard)) {
    throw new VoicesortError(`${table.name} has a damaged or cut-off header; run embed again`);
  }
  const count = Number(turns) || undefined;
  const cut = { ...(segment && { segment: Number(segment) }), ...(turns && { turns: { least: count, most: count } }) };
  return { model, shard, inputs, sha256, ...cut };
}

const STORED_TURN: Columns<ScannedClip> = {
  ...TURN_COLUMNS,
  local_recording: (clip) => clip.local?.recording,
  local_speaker: (clip) => clip.local?.speaker,
  local_posterior: (clip) => clip.local?.posterior,
};

function turnOf(cells: Row): Pick<ScannedClip, 'overlap' | 'possibleChanges' | 'local'> {
  const speaker = cells.number('localSpeaker');
  if (speaker === undefined) return {};
  const [recording = 0, posterior = 1] = [cells.number('localRecording'), cells.number('localPosterior')];
  return { ...turnCells(cells), local: { recording, speaker, posterior } };
}

function ownClips(table: TextFile, files: StampCheck): ScannedClip[] {
  let next = 0;
  return readTable(table, ['status', 'speech', 'row'], (cells) => {
    if (cells.number('row') !== next++) throw new Error('the table is cut off, or its rows were moved or removed');
    const [clip, bandwidth, fileStamp] = [scannedClip(cells), cells.text('bandwidth'), cells.text('fileStamp')];
    if (bandwidth === 'narrow' || bandwidth === 'wide') clip.bandwidth = bandwidth === 'wide' ? 'wide' : 'narrow';
    if (fileStamp) files.add(clip.path, fileStamp);
    return cells.has('localSpeaker') ? Object.assign(clip, turnOf(cells)) : clip;
  });
}

/** Reads every row into `out`. */
export async function readVectors(file: VectorFile, out: Float32Array): Promise<void> {
  const hash = file.stamp && createHash('sha256');
  await readNpy(file, out, (bytes) => hash?.update(bytes));
  if (hash?.digest('hex') !== file.stamp?.sha256) {
    throw new VoicesortError(
      `${file.path} does not match the checksum in ${tableBeside(file.path)}: it is half-written or was changed`,
    );
  }
  if (file.stamp) inferBandwidths(file, out);
}

/** Tables of release 0.1 have no bandwidth. Their i-vectors hold only zeros after the telephone band's 80 columns. */
function inferBandwidths({ clips = [], cols }: VectorFile, values: Float32Array): void {
  for (const [i, clip] of clips.entries()) {
    if (clip.status === OK)
      clip.bandwidth ??= values.subarray(i * cols + 80, (i + 1) * cols).some(Boolean) ? 'wide' : 'narrow';
  }
}

/** Refuses to replace a table that `embed` did not write: the user never named it as an output. */
export function checkTableIsOurs(npy: string): void {
  const path = tableBeside(npy);
  if (existsSync(path) && !stampOf(readText(path))) {
    throw new VoicesortError(`cannot write ${npy}: its table would replace ${path}; choose another name`);
  }
}

/** Writes the vectors, with a row of zeros for each skipped clip, and the table beside them. */
export async function writeVectorFile(
  path: string,
  embedded: Embedded,
  { model, shard, inputs, segment, turns, fileStamps }: Origin & { fileStamps?: ReadonlyMap<string, string> },
  signal?: AbortSignal,
): Promise<void> {
  const { clips, vectors } = embedded;
  const hash = createHash('sha256');
  function* npy(): Generator<Uint8Array> {
    yield npyHeader(clips.length, vectors.cols);
    for (const bytes of valueChunks(embedded)) {
      hash.update(bytes);
      yield bytes;
    }
  }
  // This runs once the vectors are written, so their hash is complete.
  function* table(): Generator<string> {
    const cut = turns ? ` turns=${turns.most ?? 'any'}` : segment ? ` segment=${segment}` : '';
    const stamp = `voicesort=${VERSION} model=${model} shard=${shard} inputs=${inputs}${cut} sha256=${hash.digest('hex')}`;
    const written = pathWriter(tableFolder(path));
    let next = 0;
    const columns = withCarried<ScannedClip>(
      {
        path: (clip) => written(clip.path),
        status: (clip) => clip.status,
        ...partColumns(clips),
        duration: (clip) => clip.duration,
        speech: (clip) => clip.speech,
        bandwidth: (clip) => clip.bandwidth,
        ...(turns && STORED_TURN),
        file_stamp: (clip) => fileStamps?.get(clip.path),
        row: () => next++,
      },
      clips,
    );
    yield* csvOf({ ...columns, [stamp]: () => undefined }, clips);
  }
  await writeTogether(
    [
      [path, npy()],
      [tableBeside(path), table()],
    ],
    signal,
  );
}

function valueChunks({ clips, vectors }: Embedded): Generator<Uint8Array> {
  return inChunks(clips, (chunk) => {
    const values = new Float32Array(chunk.length * vectors.cols);
    for (const [i, clip] of chunk.entries())
      if (clip.row !== undefined) values.set(row(vectors, clip.row), i * vectors.cols);
    return new Uint8Array(values.buffer);
  });
}
