import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { decode } from '../../src/audio/decode.js';
import { Arena } from '../../src/runtime/arena.js';
import { withEngine } from '../../src/runtime/engine.js';
import { scanClips } from '../../src/speech/scan/scan.js';
import { melEdges } from '../../src/speech/settings.js';

export const FILTERBANK = { windowMs: 25, hopMs: 10, preEmphasis: 0.97, edges: melEdges(24, 60, 7200) };
export const testExtractor = (name) => ({ url: new URL('extractor.js', import.meta.url).href, name });
export const MEAN_FRAME = { id: testExtractor('meanFrame'), settings: FILTERBANK };

const arena = Arena.create();

/** A folder that is removed after the test file, with a function that saves bytes in it and returns their path. */
export function audioFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'voicesort-audio-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  const save = (name, bytes) => {
    writeFileSync(join(folder, name), bytes);
    return join(folder, name);
  };
  return { folder, save };
}

export function joined(...pieces) {
  const all = new Float32Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let filled = 0;
  for (const piece of pieces) {
    all.set(piece, filled);
    filled += piece.length;
  }
  return all;
}

/** A whole file at its own rate, or as `needs` allow. */
export function readAudio(path, needs = {}) {
  return arena.scopeAsync(async (scratch) => {
    const pieces = [];
    let sampleRate = 0;
    for await (const block of decode(scratch, { path }, undefined, needs)) {
      sampleRate = block.sampleRate;
      for (const [i, channel] of block.channels.entries()) {
        pieces[i] ??= [];
        pieces[i].push(channel.slice());
      }
    }
    return { sampleRate, channels: pieces.map((channel) => joined(...channel)) };
  });
}

/** Scans paths or clips into their mean speech frames. */
export function scan(clips, options = {}, threads = 1) {
  const inputs = clips.map((clip) => (typeof clip === 'string' ? { path: clip } : clip));
  return withEngine({ threads }, (engine) => scanClips(engine, inputs, options, MEAN_FRAME));
}

export const rms = (samples) => Math.sqrt(samples.reduce((sum, x) => sum + x * x, 0) / samples.length);

/** A copy with a few bytes overwritten, mostly in the header, and sometimes cut off. */
export function mutate(random, original) {
  const bytes = Buffer.from(original);
  for (let edits = 1 + random.below(4); edits > 0; edits--) {
    const at = random.below(Math.min(bytes.length, random.next() < 0.6 ? 100 : Infinity));
    bytes.fill([0, 0xff, random.below(256)][random.below(3)], at, Math.min(bytes.length, at + 1 + random.below(4)));
  }
  return random.next() < 0.2 ? bytes.subarray(0, random.below(bytes.length)) : bytes;
}

/** Plucked chords at 16 kHz, three a second. */
export function melody(seconds) {
  return Float32Array.from({ length: 16000 * seconds }, (_, i) => {
    const [beat, t] = [Math.floor((3 * i) / 16000), (i % (16000 / 3)) / 16000];
    let value = 0;
    for (const interval of [0, 4, 7, 12]) {
      const hz = 196 * 2 ** ((((5 * beat) % 12) + interval) / 12);
      for (let k = 1; k <= 8; k++) value += (Math.exp(-(3 + k) * t) * Math.sin(2 * Math.PI * hz * k * t)) / k;
    }
    return 0.06 * value;
  });
}
