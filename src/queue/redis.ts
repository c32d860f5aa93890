import type * as BullMq from 'bullmq';
import type { Redis, RedisOptions } from 'ioredis';
import { messageOf, UsageError, VoicesortError } from '../errors.js';
import { PREFIX } from './job.js';

const CONNECT_MS = 4000;
const RECONNECT_MS = 500;

export interface Connection {
  bullmq: typeof BullMq;
  redis: Redis;
  /** The server without its user and password, for messages. */
  address: string;
  /** For every BullMQ queue and worker. */
  settings: Pick<BullMq.QueueOptions, 'connection' | 'prefix' | 'skipVersionCheck'>;
}

export function addressOf(url: string): string {
  const parts = URL.canParse(url) ? new URL(url) : undefined;
  // An unescaped / ? or # in a password would move the rest of it into these parts.
  if (
    parts?.hostname &&
    canDecode(url) &&
    /^rediss?:$/.test(parts.protocol) &&
    /^\/?\d*$/.test(parts.pathname + parts.search + parts.hash)
  ) {
    return `${parts.protocol}//${parts.host}${parts.pathname}`;
  }
  throw new UsageError(
    '--queue must be a URL such as redis://HOST:6379/0, with any password in it percent-encoded (% as %25)',
  );
}

function canDecode(url: string): boolean {
  try {
    decodeURIComponent(url);
    return true;
  } catch {
    return false;
  }
}

/** The client takes a URL with a user to have an empty password, whatever its options say. */
function withPassword(url: string): string {
  const parts = new URL(url);
  parts.password ||= encodeURIComponent(process.env.REDISCLI_AUTH ?? '');
  return parts.href;
}

/** BullMQ reads the server's version from INFO, which the usual ACL rule `-@dangerous` forbids. */
async function allowsInfo(redis: Redis): Promise<boolean> {
  try {
    await redis.info('server');
    return true;
  } catch (error) {
    if (/^NOPERM|unknown command/.test(messageOf(error))) return false;
    throw error;
  }
}

/** Fails within seconds when the server is not there. Once connected, it reconnects by itself. */
export async function connect(
  url: string,
  options: Pick<RedisOptions, 'enableOfflineQueue' | 'commandTimeout'>,
): Promise<Connection> {
  const address = addressOf(url);
  const [bullmq, { Redis }] = await Promise.all([import('bullmq'), import('ioredis')]).catch((cause: unknown) => {
    throw new VoicesortError('the queue needs two more packages beside voicesort: npm install bullmq ioredis', {
      cause,
    });
  });
  const redis = new Redis(withPassword(url), {
    // How long a server that does not answer may hold up the exit.
    disconnectTimeout: 100,
    retryStrategy: () => RECONNECT_MS,
    // BullMQ's workers need commands to outlast an outage.
    maxRetriesPerRequest: null,
    // It would print a warning for a user who may not call INFO.
    enableReadyCheck: false,
    ...options,
  });
  redis.on('error', () => {});
  let timer: NodeJS.Timeout | undefined;
  try {
    const allowed = await new Promise<boolean>((resolve, reject) => {
      redis.once('ready', () => allowsInfo(redis).then(resolve, reject)).once('error', reject);
      timer = setTimeout(() => reject(new Error('it does not answer')), CONNECT_MS);
    });
    return { bullmq, redis, address, settings: { connection: redis, prefix: PREFIX, skipVersionCheck: !allowed } };
  } catch (error) {
    redis.disconnect();
    // No `cause`: the client's errors carry the arguments of the command that logs in.
    throw new VoicesortError(
      `cannot reach Redis at ${address}: ${messageOf(error) || (error as NodeJS.ErrnoException).code}`,
    );
  } finally {
    clearTimeout(timer);
  }
}
