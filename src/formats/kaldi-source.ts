// An entry of `wav.scp`. Kaldi reads only mono 16-bit WAV, so anything else goes through a command that makes that.
import { probe } from '../audio/probe.js';
import type { Clip } from '../clip.js';
import { VoicesortError } from '../errors.js';
import { archiveEntry } from '../files/paths.js';

export type Source = Pick<Clip, 'path' | 'channel'>;

const [BEFORE, AFTER] = ['ffmpeg -nostdin -v error', '-c:a pcm_s16le -f wav - |'];
const OWN_COMMAND = new RegExp(
  `^${BEFORE}(?: -skip_initial_bytes (\\d+))? -i 'file:((?:[^']|'\\\\'')*)' -map 0:a:0 (?:-ac 1|-af 'pan=mono\\|c0=c(\\d+)') ${AFTER.replace('|', '\\|')}$`,
);

export function entryOf({ path, channel }: Source): string {
  if (/[\n\r]/.test(path)) {
    throw new VoicesortError(`Kaldi would not read ${JSON.stringify(path)} as a file name; rename it`);
  }
  const entry = archiveEntry(path);
  // Of a recording that is on another machine, only the name is known.
  const { plainWav, channels } = probe(path) ?? { plainWav: /\.wav$/i.test(path), channels: channel ? 2 : 1 };
  if (plainWav && channels === 1 && (entry || !/([|\s\]]|:\d+)$/.test(path))) return path;
  const skip = entry ? ` -skip_initial_bytes ${entry.offset}` : '';
  const quoted = `'file:${(entry?.file ?? path).replaceAll("'", "'\\''")}'`;
  return `${BEFORE}${skip} -i ${quoted} -map 0:a:0 ${channel ? `-af 'pan=mono|c0=c${channel - 1}'` : '-ac 1'} ${AFTER}`;
}

/** Undoes `entryOf`, without running anything. Undefined for any other command. */
export function sourceOf(entry: string): Source | undefined {
  if (!entry.endsWith('|')) return { path: entry };
  const [, offset, quoted, channel] = OWN_COMMAND.exec(entry) ?? [];
  if (!quoted) return undefined;
  const path = quoted.replaceAll("'\\''", "'") + (offset ? `:${offset}` : '');
  return channel ? { path, channel: Number(channel) + 1 } : { path };
}
