import { once } from 'node:events';
import { isAbsolute } from 'node:path';
import type { Clip, CutOptions } from '../clip.js';
import { messageOf } from '../errors.js';
import { statOf } from '../files/files.js';
import { isInside, realPath } from '../files/paths.js';
import type { Serialised } from '../store/journal.js';
import { type JobData, LOCK_MS, queueName } from './job.js';
import { connect } from './redis.js';

export interface Service {
  /** The real path of the folder that holds everything that may be read. */
  root: string;
  model: string;
  version: string;
  concurrency: number;
  embed(clips: Clip[], options: CutOptions): Promise<Serialised>;
  signal?: AbortSignal;
  onNotice?(message: string): void;
}

/** Why a job is not for this worker, if it is not. */
export function refusal(
  job: JobData,
  { root, model, version }: Pick<Service, 'root' | 'model' | 'version'>,
): string | undefined {
  if (job.model !== model) return `the job is for the model ${job.model}, and the worker has ${model}`;
  if (job.version !== version) return `the job is from voicesort ${job.version}, and the worker runs ${version}`;
  // One answer for both cases, so that a job learns nothing about files elsewhere.
  const foreign = job.clips.find(({ path }) => !isAbsolute(path) || !statOf(path) || !isInside(root, realPath(path)));
  return foreign && `${foreign.path} is outside the worker's --root ${root}, or its machine does not see the file`;
}

/** Takes jobs until the signal aborts. Jobs in hand are finished first, unless Redis is away. */
export async function serve(url: string, service: Service): Promise<void> {
  const { signal = new AbortController().signal, onNotice = () => {} } = service;
  const { bullmq, redis, address, settings } = await connect(url, {});
  const work = async ({ data }: { data: JobData }): Promise<Serialised> => {
    const reason = refusal(data, service);
    if (reason) throw new Error(reason);
    const clips = data.clips.map(({ path, start, end, channel, id }) => ({ path, start, end, channel, id }));
    return service.embed(clips, { segment: data.segment, turns: data.turns, channel: data.channel });
  };
  const worker = new bullmq.Worker<JobData, Serialised>(queueName(service.model), work, {
    ...settings,
    name: 'worker',
    concurrency: service.concurrency,
    lockDuration: LOCK_MS,
    skipStalledCheck: true,
  });
  let last = '';
  const notify = (message: string): void => {
    if (message !== last) onNotice(message);
    last = message;
  };
  worker.on('error', (error) => notify(`Redis at ${address}: ${messageOf(error)}`));
  worker.on('failed', (_, error) => notify(`a job failed: ${error.message}`));
  worker.on('active', ({ data }) => notify(`started ${data.clips?.length} clips from ${data.clips?.[0]?.path} on`));
  worker.on('ready', () => notify(`ready for jobs from ${address}, model ${service.model}, under ${service.root}`));
  if (!signal.aborted) await once(signal, 'abort');
  await worker.close(redis.status !== 'ready');
  redis.disconnect();
}
