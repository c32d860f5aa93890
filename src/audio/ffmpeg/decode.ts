// Everything that has no decoder here goes through ffmpeg.
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { VoicesortError } from '../../errors.js';
import type { Arena } from '../../runtime/arena.js';
import { type AudioBlock, AudioError, type Unsupported } from '../block.js';
import { encodeWav } from '../encode.js';
import { fileTrouble, firstComplaint, machineTrouble } from './blame.js';
import { Child, type Ending } from './child.js';
import { readPipe } from './pipe.js';

/** Containers that hold their own audio. Playlists and scripts, which name other files and URLs, are left out. */
const CONTAINERS = (
  'aac ac3 aiff amr amrnb amrwb ape asf au avi caf dsf dss dts eac3 flac flv g722 g729 gsm iff ircam loas matroska ' +
  'mov mp3 mpc mpc8 mpeg mpegts mxf nistsphere nut ogg oma qcp rm shn sln sox tak truehd tta voc w64 wav wv xwma'
).replaceAll(' ', ',');
/** Milliseconds before each further attempt. */
const PAUSES = [0, 250, 1000];

function commandLine(input: string[]): string[] {
  // By default ffmpeg closes any gap of more than 10 s in a broadcast stream.
  const general = ['-nostdin', '-v', 'error', '-dts_delta_threshold', '3600', '-filter_threads', '1', '-threads', '1'];
  const bare = ['-map_metadata', '-1', '-map_chapters', '-1', '-write_crc32', '0'];
  return [...general, ...input, '-map', '0:a:0', ...bare, '-c:a', 'pcm_f32le', '-f', 'matroska', 'pipe:1'];
}

/** Why ffmpeg fails on a sound file, if it does. */
async function failsOnAnything(heartbeat: () => void): Promise<string | undefined> {
  const child = new Child(commandLine(['-f', 'wav', '-i', 'pipe:0']), heartbeat, encodeWav(new Float32Array(99), 8000));
  for await (const _ of child.output());
  const { ending } = child;
  return machineTrouble(ending) ?? (ending.code === 0 ? undefined : firstComplaint(ending, 'pipe:0'));
}

/** Whether ffmpeg ended of itself, and had said why. */
const hasRefused = ({ signal, complaints }: Ending): boolean => !signal && complaints !== '';

/**
 * A run that fails is taken up again where it stopped. A file gets the blame only if ffmpeg refuses it or fails twice at
 * one place, and works on another file. Any other lasting failure throws an error that ends the whole run.
 */
export async function* decodeWithFfmpeg(
  arena: Arena,
  path: string,
  { message: format, options }: Unsupported,
  heartbeat = (): void => {},
): AsyncGenerator<AudioBlock> {
  const url = `file:${resolve(path)}`;
  const args = commandLine(['-protocol_whitelist', 'file', '-format_whitelist', CONTAINERS, ...options, '-i', url]);
  let given = 0;
  let failedAt: number | undefined;
  for (let attempt = 0; ; attempt++) {
    const child = new Child(args, heartbeat);
    let position = 0;
    for await (const { sampleRate, channels } of readPipe(arena, child.output())) {
      const known = given - position;
      position += channels[0].length;
      if (position <= given) continue;
      given = position;
      yield { sampleRate, channels: channels.map((samples) => samples.subarray(known)) };
    }
    const { ending } = child;
    if (ending.unstarted === 'ENOENT' && attempt === 0) throw new AudioError(`${format}: install ffmpeg to read it`);
    let trouble = machineTrouble(ending);
    if (!trouble && ending.code === 0) return;
    if (!trouble && (failedAt === position || (given === 0 && hasRefused(ending)))) {
      trouble = await failsOnAnything(heartbeat);
      // An error after some audio means a file that was cut off, which is used as far as it goes.
      if (!trouble && given > 0 && hasRefused(ending)) return;
      if (!trouble) throw new AudioError(fileTrouble(ending, url));
    }
    if (attempt === PAUSES.length) {
      throw new VoicesortError(`ffmpeg keeps failing, last on ${path}: ${trouble ?? firstComplaint(ending, url)}`);
    }
    failedAt = trouble ? undefined : position;
    await sleep(PAUSES[attempt]);
  }
}
