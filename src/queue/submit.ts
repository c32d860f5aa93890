// Redis is trusted with nothing: the run looks at each job that it waits for, and adds it if it is not there. That one
// rule covers the first submission, a server that restarted empty, and another run that collected the same job.
import { setTimeout as sleep } from 'node:timers/promises';
import type { JobsOptions, Queue } from 'bullmq';
import type { Embedded } from '../clip.js';
import { messageOf, VoicesortError } from '../errors.js';
import { deserialise, type Serialised } from '../store/journal.js';
import { type Job, type JobData, LOCK_MS, queueName } from './job.js';
import { type Connection, connect } from './redis.js';

const POLL_MS = 100;
const COMMAND_MS = 10_000;
/** How long a run waits for its first worker, and later for Redis or workers to come back. */
const START_SECONDS = 6;
const OUTAGE_SECONDS = 120;
/** Jobs that wait in Redis ahead of the workers, at least. */
const AHEAD = 16;
/** How many workers may die with one job before it is blamed. BullMQ allows one. */
const MOST_STALLS = 5;
/** The results of a run that was killed and never repeated go after a day. */
const KEEP = { age: 24 * 3600 };
const JOB_OPTIONS: JobsOptions = {
  attempts: 4,
  backoff: { type: 'exponential', delay: 500 },
  removeOnComplete: KEEP,
  removeOnFail: KEEP,
};

/** Deletes a queue's bookkeeping unless one of the first ARGV[1] keys holds a job. `obliterate` would pause other runs. */
const DELETE_IF_IDLE = `if redis.call('EXISTS', unpack(KEYS, 1, ARGV[1])) == 0 then redis.call('DEL', unpack(KEYS)) end`;
const JOB_KEYS = ['wait', 'active', 'delayed', 'completed', 'failed', 'paused'];

export interface SubmitOptions {
  signal?: AbortSignal;
  onBatch(batch: Embedded): Promise<void>;
  onNotice?(message: string): void;
}

/** Has workers do the jobs, and removes every trace of them afterwards, also after an error or an abort. */
export async function submit(url: string, model: string, jobs: Job[], options: SubmitOptions): Promise<void> {
  const connection = await connect(url, { enableOfflineQueue: false, commandTimeout: COMMAND_MS });
  const { bullmq, redis, settings } = connection;
  const queue = new bullmq.Queue<JobData, Serialised>(queueName(model), settings).on('error', () => {});
  // The run, not the workers, looks for stalled jobs, so that idle workers write nothing to Redis.
  const watcher = new bullmq.Worker(queue.name, null, {
    ...settings,
    stalledInterval: LOCK_MS / 2,
    maxStalledCount: MOST_STALLS,
  }).on('error', () => {});
  const run = new Run(connection, queue, jobs, options);
  try {
    await watcher.startStalledCheckTimer();
    await run.finish(model);
  } finally {
    await watcher.close(true);
    await run.clear().catch((error: unknown) => options.onNotice?.(`could not clear Redis: ${messageOf(error)}`));
    await queue.close();
    redis.disconnect();
  }
}

class Run {
  private readonly open = new Set<Job>();
  private readonly added = new Set<Job>();
  private next = 0;

  constructor(
    private readonly connection: Connection,
    private readonly queue: Queue<JobData, Serialised>,
    private readonly jobs: Job[],
    private readonly options: SubmitOptions,
  ) {}

  async finish(model: string): Promise<void> {
    const { address } = this.connection;
    const noWorker = `no worker for the model ${model} is connected to ${address}`;
    let waited = 0;
    let reported: string | undefined;
    while (this.open.size > 0 || this.next < this.jobs.length) {
      const started = performance.now();
      const problem = await this.poll().then(
        (served) => (served ? undefined : noWorker),
        (error: unknown) => {
          if (error instanceof VoicesortError) throw error;
          return `Redis at ${address} is not serving: ${messageOf(error)}`;
        },
      );
      // A longer gap means that this process was stopped or the machine slept, which is no outage.
      waited += Math.min(performance.now() - started + POLL_MS, COMMAND_MS) / 1000;
      if (!problem) [waited, reported] = [0, undefined];
      else if (waited > (this.next === 0 ? START_SECONDS : OUTAGE_SECONDS)) {
        const remedy = '; start one with the same --model: voicesort worker --queue URL --root DIR';
        throw new VoicesortError(problem + (problem === noWorker ? remedy : ''));
      } else if (waited > 2 && this.next > 0 && !reported) {
        reported = problem;
        this.options.onNotice?.(`${problem}; waiting up to ${OUTAGE_SECONDS} s`);
      }
      await sleep(POLL_MS);
      this.options.signal?.throwIfAborted();
    }
  }

  /** Collects what is done and tops the queue up. False when no worker is connected. */
  private async poll(): Promise<boolean> {
    const open = [...this.open];
    const states = await Promise.all(open.map(({ id }) => this.queue.getJobState(id)));
    for (const [i, job] of open.entries()) await this.tend(job, states[i]);
    const connected = await this.hasWorker();
    if (connected === false) return false;
    const count = (wanted: string): number => states.filter((state) => state === wanted).length;
    const room = Math.max(AHEAD, count('active')) - count('waiting') - count('unknown');
    for (let i = 0; i < room && this.next < this.jobs.length; i++) this.open.add(this.jobs[this.next++]);
    // Where the server hides its clients, workers show by having a job in hand, this run's or another's.
    return connected ?? (count('completed') > 0 || (await this.queue.getActiveCount()) > 0);
  }

  private async tend(job: Job, state: string): Promise<void> {
    if (state === 'unknown') {
      this.added.add(job);
      await this.queue.add('embed', job.data, { ...JOB_OPTIONS, jobId: job.id });
    }
    if (state !== 'completed' && state !== 'failed') return;
    const stored = await this.queue.getJob(job.id);
    await this.queue.remove(job.id);
    if (state === 'completed' && stored?.returnvalue) {
      this.open.delete(job);
      await this.options.onBatch(deserialise(stored.returnvalue));
    } else if (state === 'failed' && stored && this.added.has(job)) {
      throw new VoicesortError(`the batch from ${job.data.clips[0].path} on failed: ${stored.failedReason}`);
    }
  }

  /** Undefined when the server has no `CLIENT LIST`, or does not let this user call it. */
  private async hasWorker(): Promise<boolean | undefined> {
    const db = String(this.connection.redis.options.db ?? 0);
    const clients = await this.queue.getWorkers().catch((error: Error) => {
      if (error.name !== 'ReplyError') throw error;
    });
    // BullMQ turns some refusals into one entry with no `rawname`. Real workers have a name.
    if (!clients || clients.some(({ rawname }) => rawname === undefined)) return undefined;
    return clients.some(({ rawname, db: own }) => rawname.includes(':w:') && own === db);
  }

  /** Finished jobs are removed again too, since a server that restarts from its disk brings them back. */
  async clear(): Promise<void> {
    const { queue, connection } = this;
    for (const { id } of this.jobs.slice(0, this.next)) {
      // BullMQ does not remove a job that is locked. Its worker then finds it gone, and moves on.
      await connection.redis.del(queue.toKey(`${id}:lock`));
      await queue.remove(id);
    }
    const keys = [...JOB_KEYS.map((key) => queue.toKey(key)), ...Object.values(queue.keys)];
    await connection.redis.eval(DELETE_IF_IDLE, keys.length, ...keys, JOB_KEYS.length);
  }
}
