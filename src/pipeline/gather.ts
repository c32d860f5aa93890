// One matrix from everything that the default method takes: audio, stored vectors and the examples of known speakers.
import type { Embedded } from '../clip.js';
import { type Clip, type CutOptions, OK, type ScannedClip } from '../clip.js';
import type { Calibration, Embedder } from '../embedding/embedder.js';
import { bundledName, calibrationOf, loadEmbedder } from '../embedding/models.js';
import { VoicesortError } from '../errors.js';
import { clipKey, describeClip, groupBy, holds } from '../files/identity.js';
import { realPathCache } from '../files/paths.js';
import type { Inputs } from '../inputs/inputs.js';
import type { Engine } from '../runtime/engine.js';
import { missingChannel } from '../speech/scan/samples.js';
import { collect, OUTDATED } from './collect.js';
import { embedAudio } from './embed-audio.js';
import type { Known } from './known.js';
import type { AudioOptions } from './options.js';
import { refresh } from './refresh.js';

export interface Gathered {
  embedded: Embedded;
  calibration: Calibration;
  /** The model's id. Other programs' vectors have none. */
  model?: string;
  /** The known clips that were not among the inputs. */
  examples: Set<Clip>;
}

export async function gather(
  engine: Engine,
  { clips, vectorFiles, vectorRows, held }: Inputs,
  options: AudioOptions,
  known?: Known,
): Promise<Gathered> {
  const files =
    vectorFiles.length > 0 || held
      ? await engine.stage('read tables', async () =>
          (await import('./stored.js')).openStored(vectorFiles, clips, vectorRows, held),
        )
      : [];
  const uncut = options.turns && files.find(({ turns }) => !turns);
  if (uncut) throw new VoicesortError(`${uncut.path} holds vectors of clips, not of turns; make it with embed --turns`);
  const own = files.every(({ model }) => model !== undefined);
  let model: Embedder | undefined;
  const embedClips = async (wanted: Clip[], how: AudioOptions): Promise<Embedded[]> => {
    model ??= await loadEmbedder(engine, options.model ?? bundledName(files[0]?.model));
    if (files.length > 0 && files[0].model !== model.id) {
      const maker = own ? `the model ${files[0].model}` : 'another program, or has lost its table,';
      throw new VoicesortError(
        `${files[0].path} was made by ${maker} and cannot be compared with vectors of the model ${model.id}` +
          (own ? `; give --model ${bundledName(files[0].model) ?? "with that model's file"}` : ''),
      );
    }
    if (files.length > 0 && files[0].cols !== model.dimension)
      throw new VoicesortError(
        `${files[0].path} has ${files[0].cols} values a vector, and its model gives ${model.dimension}`,
      );
    return embedAudio(engine, wanted, model, how);
  };
  const atHand = options.model !== undefined || bundledName(files[0]?.model) !== undefined;
  const embed = (wanted: Clip[], how: CutOptions): Promise<Embedded[]> =>
    embedClips(wanted, { ...options, channel: undefined, ...how });
  const refreshed = await refresh(files, { embed: atHand ? embed : undefined, onNotice: options.onNotice });
  const stored = [...files, ...refreshed].flatMap((part) => part.clips).filter(({ status }) => status !== OUTDATED);
  const fresh = clips.length > 0 || options.model ? await embedClips(notStored(clips, stored, options), options) : [];
  const parts = [...refreshed, ...fresh];

  const absent = known?.examples(stored.concat(fresh.flatMap((part) => part.clips))) ?? [];
  const extra = own && absent.length > 0 ? await embedExamples(absent, options, embedClips) : [];
  const examples = extra.flatMap((part) => part.clips);
  const unused = own
    ? examples.filter(({ status }) => status !== OK)
    : absent.map((clip) => ({ ...clip, status: 'it has no vector' }));
  if (unused.length > 0) {
    options.onNotice?.(
      `${unused.length} of the known clips cannot be used, such as ${describeClip(unused[0])}: ${unused[0].status}`,
    );
  }
  const embedded = await engine.stage('gather vectors', () =>
    collect(engine.arena, files, [...parts, ...extra], { unique: own, anonymous: true, onNotice: options.onNotice }),
  );
  const calibration = model?.calibration ?? calibrationOf(files[0]?.model);
  return { embedded, calibration, model: model?.id ?? files[0]?.model, examples: new Set(examples) };
}

/** An example stays whole, and both sides of a call are not one person. A mono example serves for any channel. */
async function embedExamples(
  examples: Clip[],
  { channel }: AudioOptions,
  embedClips: (wanted: Clip[], how: AudioOptions) => Promise<Embedded[]>,
): Promise<Embedded[]> {
  if (typeof channel !== 'number') return embedClips(examples, {});
  const parts = await embedClips(examples, { channel });
  const isMono = ({ status }: ScannedClip): boolean => status === missingChannel(channel, 1);
  const mono = new Set(parts.flatMap(({ clips }) => clips.filter(isMono)).map(({ path }) => path));
  const again = examples.filter(({ path }) => mono.has(path));
  return [
    ...parts.map((part) => ({ ...part, clips: part.clips.filter((clip) => !isMono(clip)) })),
    ...(again.length > 0 ? await embedClips(again, {}) : []),
  ];
}

/** The clips that have no stored vector, whole or in parts, under the names that the stored tables give their files. */
function notStored(clips: Clip[], stored: ScannedClip[], { segment, channel, onNotice }: AudioOptions): Clip[] {
  if (stored.length === 0) return clips;
  const real = realPathCache();
  const names = new Map(stored.map(({ path }) => [real(path), path]));
  const usable = stored.filter(({ status }) => status === OK);
  const [keys, byFile] = [new Map(usable.map((clip) => [clipKey(clip), clip])), groupBy(usable, ({ path }) => path)];
  const fresh: Clip[] = [];
  const keptAsCut: Clip[] = [];
  for (const clip of clips) {
    const path = names.get(real(clip.path)) ?? clip.path;
    const wanted = { ...clip, path, channel: clip.channel ?? (typeof channel === 'number' ? channel : undefined) };
    const same = keys.get(clipKey(wanted));
    if (same && clip.extra) same.extra = { ...same.extra, ...clip.extra };
    // A stored mix has every channel in it.
    const isInside = (part: Clip): boolean => holds(wanted, { ...part, channel: part.channel ?? wanted.channel });
    if (!same && !byFile.get(path)?.some(isInside)) fresh.push({ ...clip, path });
    else if (!same || segment || channel === 'each') keptAsCut.push(clip);
  }
  if (keptAsCut.length > 0) {
    const first = describeClip(keptAsCut[0]);
    onNotice?.(
      `${keptAsCut.length} of the clips keep the segments and channels of their stored vectors, such as ${first}`,
    );
  }
  return fresh;
}
