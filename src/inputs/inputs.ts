import { existsSync } from 'node:fs';
import { extname, join, resolve } from 'node:path';
import { type Clip, MISNAMED, UNDECODED } from '../clip.js';
import { UsageError, VoicesortError } from '../errors.js';
import { readText, statOf, type TextFile, textFile } from '../files/files.js';
import { canonicalClips } from '../files/identity.js';
import { hasMediaExtension, headOf, isAudio, isVectorFile } from '../files/media.js';
import { archiveEntry, realPathCache } from '../files/paths.js';
import { misnamedFinder } from '../files/spellings.js';
import { carriedOf, withoutTranscript } from '../formats/carried.js';
import { audioFilesIn, vectorFilesIn } from './folders.js';
import { type AudioInput, audioOf, type EmbeddedInput, type Held, heldOf, type VectorInput } from './memory.js';

/** A file, folder, glob, list, `.npy` or `-` for a list on standard input; a part of a file; or audio or vectors in memory. */
export type Input = string | Omit<Clip, 'audio'> | AudioInput | VectorInput | EmbeddedInput;

export interface Inputs {
  /** In the canonical order, without repeats. Audio in memory is named by its place among the inputs. */
  clips: Clip[];
  vectorFiles: string[];
  /** The rows that lists gave to vector files. */
  vectorRows?: Map<string, Clip>;
  /** Vectors in memory. */
  held?: Held[];
  /** The lists that were read. */
  tables: string[];
}

interface Found extends Inputs {
  /** What walking folders has shown, which saves asking the system about each file again. */
  realPaths: Map<string, string>;
  misnamed(path: string): string[];
  /** Whether the caller asked for lists to be read. */
  lists: boolean;
}

const LIST = /^\.(txt|text|lst|list|csv|tsv|tab|jsonl|ndjson|json|manifest|gz)$/;
const SPREADSHEET = /^\.(xlsx?|ods|numbers)$/;
const OTHER_ARRAYS = /^\.(npz|pt|pth|ark|pkl|h5)$/;

interface ReadOptions {
  signal?: AbortSignal;
  onNotice?: (message: string) => void;
  segment?: number;
  lists?: boolean;
}

export async function readInputs(
  inputs: readonly Input[],
  { signal, onNotice, segment, lists = false }: ReadOptions = {},
  takesHeld = false,
): Promise<Inputs> {
  if (inputs.length === 0) throw new UsageError('no input was given');
  const found: Found = {
    clips: [],
    vectorFiles: [],
    tables: [],
    realPaths: new Map(),
    misnamed: misnamedFinder(),
    lists,
  };
  const held: Held[] = [];
  for (const [index, input] of inputs.entries()) {
    const vectors = typeof input === 'object' && input !== null && heldOf(input, index);
    if (vectors && !takesHeld) throw new UsageError(`input ${index} holds vectors, and this needs audio`);
    if (vectors) held.push(vectors);
    else if (input === '-') await addList(found, await readStandardInput(signal));
    else if (typeof input === 'string') await addPath(found, input);
    else found.clips.push({ path: String(index), ...inputClip(input, `input ${index}`) });
  }
  if (found.clips.length + found.vectorFiles.length + held.length === 0) {
    throw new VoicesortError(`found no audio in ${inputs.join(', ').replace(/^-$/, 'standard input')}`);
  }
  const { vectorFiles, vectorRows, tables, realPaths } = found;
  const clips = canonicalClips(found.clips, realPathCache(realPaths));
  const ids = new Set(clips.map(({ id }) => id));
  const lost = found.clips.filter(({ id }) => id && !ids.has(id));
  if (lost.length > 0) {
    onNotice?.(`${lost.length} of the ids name the same audio as another clip and get no row, such as "${lost[0].id}"`);
  }
  return {
    clips: segment ? clips.map(withoutTranscript) : clips,
    vectorFiles,
    vectorRows,
    tables,
    ...(held.length > 0 && { held }),
  };
}

/** Audio in memory comes back without a path. `name` is what errors call the input. */
export function inputClip(input: Exclude<Input, string>, name: string): Partial<Clip> {
  const isObject = typeof input === 'object' && input !== null;
  const audio = isObject ? audioOf(input) : undefined;
  if (!audio && !(isObject && 'path' in input && typeof input.path === 'string'))
    throw new UsageError(`${name} needs a path, or a Float32Array or Int16Array of samples, or the bytes of a file`);
  const { path, start, end, channel, id, extra } = input as Clip;
  const times = [start, end].every((time) => time === undefined || (Number.isFinite(time) && time >= 0));
  if (!times || !(channel === undefined || (Number.isInteger(channel) && channel >= 1))) {
    throw new UsageError(`${name} needs its start and end in seconds from 0, and its channel from 1`);
  }
  return {
    ...(audio ? { audio } : { path: resolve(path) }),
    start,
    end,
    channel,
    id,
    extra: extra && carriedOf(extra),
  };
}

async function addPath(found: Found, name: string): Promise<void> {
  const stats = statOf(name);
  const [path, extension] = [resolve(name), extname(name).toLowerCase()];
  if (!stats && archiveEntry(path)) found.clips.push({ path });
  else if (!stats) await addMissing(found, name);
  else if (stats.isDirectory()) {
    if (existsSync(join(path, 'wav.scp'))) await addKaldi(found, join(name, 'wav.scp'));
    else addFolder(found, path);
  } else if (hasMediaExtension(name) || (stats.isFile() && isAudio(name))) found.clips.push({ path });
  else if (isVectorFile(name)) found.vectorFiles.push(name);
  else if (extension === '.rttm')
    throw new VoicesortError(`${name} holds labels, not clips; give it to --known, eval or export`);
  else if (extension === '.scp') await addKaldi(found, name);
  else if (SPREADSHEET.test(extension)) throw new VoicesortError(`${name} is a spreadsheet; save it as CSV UTF-8`);
  else if (OTHER_ARRAYS.test(extension))
    throw new VoicesortError(`cannot read ${name}: vectors must be one array in a .npy file, as numpy.save writes`);
  else if (!stats.isFile() || LIST.test(extension) || (!extension && found.lists && isText(name)))
    await addList(found, readText(allowed(found, name)));
  else found.clips.push({ path });
}

/** A list can name any file on this machine, so one that came as an upload must not be followed. */
function allowed({ lists }: Found, list: string): string {
  if (lists) return list;
  throw new UsageError(`${list} is not audio; to read it as a list of files on this machine, pass lists: true`);
}

function isText(path: string): boolean {
  const head = headOf(path, 512);
  return head.length > 0 && head.every((byte) => byte >= 9);
}

async function addMissing(found: Found, name: string): Promise<void> {
  const isPattern = /[*?[{]/.test(name);
  const matches = isPattern ? (await import('./globs.js')).matchesOf(name) : [];
  // `*` stands for audio and folders. Lists and vectors are taken only when the pattern spells their extension.
  const spelled = (path: string): boolean => extname(name) !== '' && extname(path) === extname(name);
  const wanted = (path: string): boolean => {
    const stats = statOf(path);
    return !!stats && (stats.isDirectory() || (stats.isFile() && (spelled(path) || isAudio(path))));
  };
  const paths = matches.filter(wanted).sort();
  for (const path of paths) await addPath(found, path);
  const misnamed = [...new Set([resolve(name), ...matches])].flatMap(found.misnamed);
  for (const path of misnamed) found.clips.push({ path });
  if (paths.length + misnamed.length > 0) return;
  if (name.includes(UNDECODED) && !hasMediaExtension(name))
    throw new VoicesortError(`cannot read ${name}: ${MISNAMED}`);
  // One lost recording must not stop a run, but a mistyped folder or list would lose many clips unnoticed.
  if (hasMediaExtension(name) && !name.includes('*')) found.clips.push({ path: resolve(name) });
  else throw new VoicesortError(isPattern ? `nothing matches ${name}` : `cannot read ${name}: no such file or folder`);
}

function addFolder(found: Found, folder: string): void {
  const audio = audioFilesIn(folder);
  if (audio.size === 0) for (const path of vectorFilesIn(folder)) found.vectorFiles.push(path);
  for (const [path, real] of audio) {
    found.clips.push({ path });
    found.realPaths.set(path, real);
  }
}

async function addKaldi(found: Found, scp: string): Promise<void> {
  const { clips, tables } = (await import('../formats/kaldi-input.js')).readKaldi(allowed(found, scp));
  addClips(found, clips);
  found.tables.push(...tables);
}

async function addList(found: Found, file: TextFile): Promise<void> {
  addClips(found, (await import('../formats/lists.js')).readList(file));
  found.tables.push(file.name);
}

function addClips(found: Found, clips: Clip[]): void {
  for (const clip of clips) {
    if (!isVectorFile(clip.path)) found.clips.push(clip);
    else {
      found.vectorFiles.push(clip.path);
      found.vectorRows = (found.vectorRows ?? new Map()).set(clip.path, clip);
    }
  }
}

async function readStandardInput(signal?: AbortSignal): Promise<TextFile> {
  const [{ addAbortSignal }, { buffer }] = await Promise.all([import('node:stream'), import('node:stream/consumers')]);
  const bytes = await buffer(signal ? addAbortSignal(signal, process.stdin) : process.stdin);
  return textFile('/dev/stdin', resolve(), bytes);
}
