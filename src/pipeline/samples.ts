// The few clips that `search` and `compare` start from.
import { OK, type ScannedClip } from '../clip.js';
import { bundledName } from '../embedding/models.js';
import { VoicesortError } from '../errors.js';
import { clipKey, describeClip } from '../files/identity.js';
import { isNumbered } from '../files/paths.js';
import type { Inputs } from '../inputs/inputs.js';
import { row } from '../numeric/matrix.js';
import type { Engine } from '../runtime/engine.js';
import type { Voices } from '../search/scoring.js';
import { type Gathered, gather } from './gather.js';
import type { AudioOptions } from './options.js';

export const hasVectors = ({ vectorFiles, held }: Inputs): boolean => vectorFiles.length > 0 || held !== undefined;

export function voicesOf({ embedded: { clips, vectors } }: Gathered): Voices<ScannedClip> {
  return { vectors, clips: clips.filter(({ status }) => status === OK) };
}

/** Embeds whole clips, with the model of `beside` if that is given. Every one must be usable. `name` is what errors call them. */
export async function gatherSamples(
  engine: Engine,
  inputs: Inputs,
  { model, onNotice }: AudioOptions,
  name: string,
  beside?: Gathered,
): Promise<Gathered> {
  const own = model ?? (hasVectors(inputs) ? undefined : bundledName(beside?.model));
  const samples = await gather(engine, inputs, { model: own, onNotice });
  const { clips, vectors } = samples.embedded;
  const unusable = clips.find(({ status }) => status !== OK);
  if (unusable) {
    const which = unusable.id ?? (isNumbered(unusable.path) && clips.length === 1 ? '' : describeClip(unusable));
    throw new VoicesortError(`cannot use ${name}${which && `, ${which}`}: ${unusable.status}`);
  }
  if (clips.length === 0) throw new VoicesortError(`${name} holds no clip`);
  if (beside && (beside.model !== samples.model || beside.embedded.vectors.cols !== vectors.cols)) {
    const maker = ({ model, embedded }: Gathered): string =>
      model ? `the model ${bundledName(model) ?? model}` : `another program, with ${embedded.vectors.cols} values`;
    throw new VoicesortError(
      `${name} has a vector of ${maker(samples)}, which cannot be compared with those of ${maker(beside)}; ` +
        (beside.model ? 'give that model as --model' : "give one of that program's vectors"),
    );
  }
  return samples;
}

/** The samples' vectors. One that is a clip of the collection needs no audio. */
export async function readSamples(
  engine: Engine,
  inputs: Inputs,
  options: AudioOptions,
  collection: Gathered,
): Promise<Voices<ScannedClip>> {
  const paths = new Set(inputs.clips.flatMap(({ path, audio }) => (audio ? [] : path)));
  const stored = collection.embedded.clips.filter(({ path, status }) => paths.has(path) && status === OK);
  const byKey = new Map(stored.map((clip) => [clipKey(clip), clip]));
  const rest = { ...inputs, clips: inputs.clips.filter((clip) => !byKey.has(clipKey(clip))) };
  const parts = [{ ...collection.embedded, clips: inputs.clips.flatMap((clip) => byKey.get(clipKey(clip)) ?? []) }];
  if (rest.clips.length > 0 || hasVectors(rest))
    parts.push((await gatherSamples(engine, rest, options, 'the sample', collection)).embedded);
  // A sample is no turn of the collection's recordings, even where it was cut from one.
  const clips = parts.flatMap((part) => part.clips.map((clip) => ({ ...clip, local: undefined })));
  const vectors = engine.arena.matrix(clips.length, collection.embedded.vectors.cols);
  const rows = parts.flatMap((part) => part.clips.map((clip) => row(part.vectors, clip.row ?? 0)));
  for (const [i, values] of rows.entries()) row(vectors, i).set(values);
  return { vectors, clips };
}
