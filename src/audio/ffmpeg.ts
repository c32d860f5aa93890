// Everything else goes through ffmpeg, which pipes it back as Sun AU: a 24-byte header and big-endian floats.
import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { deinterleave } from '../numeric/pcm.js';
import type { Arena } from '../runtime/arena.js';
import { type AudioBlock, AudioError, blockOf, checkLayout, createPlanes } from './block.js';

/** Containers that hold their own audio. Playlists and scripts, which name other files and URLs, are left out. */
const CONTAINERS = (
  'aac ac3 aiff amr amrnb amrwb ape asf au avi caf dsf dss dts eac3 flac flv g722 g729 gsm iff ircam loas matroska ' +
  'mov mp3 mpc mpc8 mpeg mpegts mxf nistsphere nut ogg oma qcp rm shn sln sox tak truehd tta voc w64 wav wv xwma'
).replaceAll(' ', ',');
/** Shorter than the watchdog of a scan, which would end the thread and leave the process behind. */
const STALL_SECONDS = 20;
const HEADER_BYTES = 24;
const FLOATS = { width: 4, float: true, bigEndian: true };

function commandLine(path: string): string[] {
  const input = ['-protocol_whitelist', 'file', '-format_whitelist', CONTAINERS, '-threads', '1'];
  const output = ['-map', '0:a:0', '-map_metadata', '-1', '-c:a', 'pcm_f32be', '-f', 'au', 'pipe:1'];
  return ['-nostdin', '-v', 'error', ...input, '-i', `file:${resolve(path)}`, ...output];
}

/** The cause in ffmpeg's first complaint, without the paths and addresses that differ between runs. */
function explain(complaints: string, path: string): string {
  if (complaints.includes('matches no streams')) return 'has no audio track';
  if (complaints.includes('not on whitelist')) return 'not audio';
  const [line] = complaints
    .replaceAll(`file:${resolve(path)}: `, '')
    .trim()
    .split(/\r?\n/);
  return `not audio, or damaged (ffmpeg: ${line.replace(/^\[.*?\] /, '').slice(0, 120) || 'no output'})`;
}

async function* readAu(arena: Arena, chunks: AsyncIterable<Buffer>): AsyncGenerator<AudioBlock> {
  let held = Buffer.alloc(0);
  let layout: { sampleRate: number; channels: number } | undefined;
  for await (const chunk of chunks) {
    held = Buffer.concat([held, chunk]);
    if (!layout) {
      if (held.length < HEADER_BYTES || held.length < held.readUInt32BE(4)) continue;
      layout = { sampleRate: held.readUInt32BE(16), channels: held.readUInt32BE(20) };
      checkLayout(layout.sampleRate, layout.channels);
      held = held.subarray(held.readUInt32BE(4));
    }
    const frames = Math.floor(held.length / (4 * layout.channels));
    const scratch = arena.child();
    try {
      const bytes = scratch.u8(4 * layout.channels * frames);
      const planes = createPlanes(scratch, layout.channels, frames);
      bytes.set(held.subarray(0, bytes.length));
      held = held.subarray(bytes.length);
      deinterleave(scratch, bytes, frames, FLOATS, planes);
      if (frames > 0) yield blockOf(layout.sampleRate, planes, frames);
    } finally {
      scratch.release();
    }
  }
}

/** `format` names what was found, for the message if there is no ffmpeg. */
export async function* decodeWithFfmpeg(arena: Arena, path: string, format: string): AsyncGenerator<AudioBlock> {
  const child = spawn('ffmpeg', commandLine(path), { stdio: ['ignore', 'pipe', 'pipe'], windowsHide: true });
  const ended = new Promise<{ code?: number | null; error?: NodeJS.ErrnoException }>((settle) => {
    child.on('error', (error) => settle({ error })).on('close', (code) => settle({ code }));
  });
  const started = new Promise((settle) => child.on('spawn', settle));
  const failure = (await Promise.race([started.then(() => undefined), ended]))?.error;
  if (failure?.code === 'ENOENT') throw new AudioError(`${format}: install ffmpeg to read it`);
  if (failure) throw new AudioError(`${format}: ffmpeg did not start (${failure.code})`);

  let complaints = '';
  child.stderr.on('data', (text: Buffer) => {
    if (complaints.length < 8192) complaints += text;
  });
  const watchdog = setTimeout(() => child.kill('SIGKILL'), 1000 * STALL_SECONDS);
  try {
    let heard = false;
    for await (const block of readAu(arena, child.stdout)) {
      heard = true;
      yield block;
      watchdog.refresh();
    }
    const { code } = await ended;
    if (code === null) throw new AudioError('ffmpeg crashed or hung on it');
    // An error after some audio means a file that was cut off, which is used as far as it goes.
    if (code !== 0 && !heard) throw new AudioError(explain(complaints, path));
  } finally {
    clearTimeout(watchdog);
    if (child.exitCode === null && child.signalCode === null) child.kill('SIGKILL');
  }
}
