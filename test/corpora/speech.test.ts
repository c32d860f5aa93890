import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { decodeClip } from '../../bench/decode.js';
import { Random } from '../../src/random.js';
import { Arena } from '../../src/runtime/arena.js';
import { rms, scan } from '../support/audio.js';
import { shared } from '../support/shared.js';

const pathsOf = (set) =>
  readdirSync(shared(`corpora/${set}/audio`)).map((name) => shared(`corpora/${set}/audio/${name}`));
const refused = ({ clips }) => clips.filter(({ status }) => status !== 'ok').map(({ path, status }) => [path, status]);

test.each(['telephone', 'audiobooks', 'crowd', 'singing', 'acted'])('no voice in %s is refused', async (set) => {
  // This one clip holds nothing above one step of 16-bit audio.
  const expected = set === 'crowd' ? [[shared('corpora/crowd/audio/00617.opus'), 'silent']] : [];
  expect(refused(await scan(pathsOf(set), {}, 2))).toEqual(expected);
});

/** Every tenth clip of a set, changed. */
async function changedClips(set, change) {
  const arena = Arena.create();
  const clips = [];
  for (const path of pathsOf(set).filter((_, i) => i % 10 === 0)) {
    const samples = await arena.scopeAsync(async (scratch) => change((await decodeClip(scratch, { path })).slice()));
    clips.push({ path, audio: { samples, sampleRate: 16000 } });
  }
  return clips;
}

test.each(['audiobooks', 'singing', 'acted'])('%s is still speech with white noise 5 dB below it', async (set) => {
  const random = new Random(1);
  const clips = await changedClips(set, (samples) => {
    const level = rms(samples) * 10 ** (-5 / 20);
    return samples.map((x) => x + level * random.normal());
  });
  expect(refused(await scan(clips))).toEqual([]);
});

test('the 0.3 s around the loudest moment of read speech is accepted', async () => {
  const clips = await changedClips('audiobooks', (samples) => {
    const loudest = samples.reduce((best, x, i) => (x > samples[best] ? i : best), 0);
    const start = Math.max(0, Math.min(loudest - 2400, samples.length - 4800));
    return samples.slice(start, start + 4800);
  });
  expect(refused(await scan(clips))).toEqual([]);
});

test('a copy in the telephone band has about the same amount of speech', async () => {
  const lowPass = (hz, i) => (i === 0 ? hz / 8000 : Math.sin((Math.PI * hz * i) / 8000) / (Math.PI * i));
  const taps = Array.from(
    { length: 129 },
    (_, i) => (lowPass(3400, i - 64) - lowPass(300, i - 64)) * Math.sin((Math.PI * i) / 128) ** 2,
  );
  const narrow = (samples) =>
    samples.map((_, n) => {
      let sum = 0;
      for (let i = Math.max(0, 64 - n); i < 129 && n + i - 64 < samples.length; i++)
        sum += taps[i] * samples[n + i - 64];
      return sum;
    });
  const wide = await scan(await changedClips('audiobooks', (samples) => samples));
  const { clips } = await scan(await changedClips('audiobooks', narrow));
  const changes = clips.map(({ speech }, i) => Math.abs(speech / wide.clips[i].speech - 1));
  expect(changes.reduce((sum, change) => sum + change) / changes.length).toBeLessThan(0.02);
  expect(Math.max(...changes)).toBeLessThan(0.1);
});
