// Whatever happens to the middle of a file, its last seconds stay where they were.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { encodeWav } from '../../src/audio/encode.js';
import { pageChecksum } from '../../src/audio/ogg.js';
import { synthesise, VOICES } from '../../src/demo/synthesiser.js';
import { audioFolder, readAudio, rms, scan } from '../support/audio.js';
import { converter } from '../support/ffmpeg.js';

const { folder, save } = audioFolder();
const convert = converter(folder);
const RATE = 16000;
const voice = save('voice.wav', encodeWav(synthesise(VOICES[1], 1, 40), RATE));

async function samplesOf(path) {
  const { sampleRate, channels } = await readAudio(path);
  return {
    seconds: channels[0].length / sampleRate,
    at: (from, to) => channels[0].subarray(from * sampleRate, to * sampleRate),
  };
}

/** The loudness of each tenth of a second, which shows where the sound is. */
const contour = ({ at }, from, seconds) =>
  Array.from({ length: 10 * seconds }, (_, i) => rms(at(from + i / 10, from + (i + 1) / 10)));

function expectSameSound(actual, expected) {
  const error = rms(actual.map((x, i) => x - expected[i]));
  expect(error / rms(expected)).toBeLessThan(0.1);
}

test.each([
  ['cbr.mp3', '-ar 44100 -write_xing 0'],
  ['vbr.mp3', '-q:a 4'],
  ['a.mp2', '-ar 44100'],
  ['a.flac', ''],
  ['a.oga', '-c:a flac'],
  ['a.opus', ''],
  ['a.ogg', '-c:a libvorbis'],
  ['a.m4a', ''],
  ['alac.m4a', '-c:a alac'],
  ['a.webm', '-cluster_time_limit 500'],
  ['a.ts', ''],
])('%s keeps its times past a damaged stretch', async (name, options) => {
  const path = convert(voice, name, options);
  const bytes = readFileSync(path);
  const whole = await samplesOf(path);
  const damaged = await samplesOf(
    save(`damaged-${name}`, bytes.fill(0, bytes.length >> 2, Math.floor(0.6 * bytes.length))),
  );
  // WebM's timestamps include the 7 ms that Opus skips at the start.
  expect(Math.abs(damaged.seconds - whole.seconds)).toBeLessThan(name === 'a.webm' ? 0.01 : 0.001);
  expect(rms(damaged.at(14, 20))).toBe(0);
  expectSameSound(contour(damaged, 33, 6), contour(whole, 33, 6));
});

test.each(['a.opus', 'a.ogg'])('%s keeps its times when its first sound is damaged', async (name) => {
  const path = convert(voice, name);
  const bytes = readFileSync(path);
  const third = bytes.indexOf('OggS', bytes.indexOf('OggS', 4) + 4);
  const damaged = await samplesOf(save(`damaged-${name}`, bytes.fill(0, third + 99, third + 8000)));
  expectSameSound(contour(damaged, 33, 6), contour(await samplesOf(path), 33, 6));
});

test.each(['gap.webm', 'gap.opus', 'gap.ogg', 'gap.mka', 'gap.m4a', 'gap.ts'])(
  '%s keeps a gap in its timestamps',
  async (name) => {
    const source = convert(
      voice,
      'source.nut',
      `-t 22 -af asetpts=PTS+gte(T\\,5)*12/TB -c:a ${/m4a|ts/.test(name) ? 'aac' : name.endsWith('ogg') ? 'libvorbis' : 'libopus'}`,
    );
    const gapped = await samplesOf(convert(source, name, '-c copy'));
    expect(Math.abs(gapped.seconds - 22)).toBeLessThan(0.2);
    expect(rms(gapped.at(6, 16))).toBe(0);
    expect(rms(gapped.at(17.3, 18))).toBeGreaterThan(0.01);
  },
);

/** An Ogg file with other sample counts on its pages of sound. */
function recounted(path, change) {
  const bytes = readFileSync(path);
  for (let at = 0; at < bytes.length; ) {
    const next = bytes.indexOf('OggS\0', at + 4);
    const page = bytes.subarray(at, next < 0 ? undefined : next);
    if (page.readBigInt64LE(6) > 0n) page.writeBigInt64LE(change(page.readBigInt64LE(6), next < 0), 6);
    page.writeInt32LE(pageChecksum(page), 22);
    at += page.length;
  }
  return save('recounted', bytes);
}

test.each(['a.opus', 'a.ogg'])('%s may start at any count, and end at an impossible one', async (name) => {
  const path = convert(voice, name, '-t 5');
  expect((await samplesOf(path)).seconds).toBe(5);
  expect((await samplesOf(recounted(path, (count) => count + 48_000_000n))).seconds).toBe(5);
  for (const wrong of [1n, 2n ** 50n]) {
    expect((await samplesOf(recounted(path, (count, isLast) => (isLast ? wrong : count)))).seconds).toBeCloseTo(5, 1);
  }
});

test('a WAV file for ffmpeg is read past a size that is too small', async () => {
  const bytes = readFileSync(convert(voice, 'g722.wav', '-c:a g722'));
  bytes.writeUInt32LE(8000, bytes.indexOf('data') + 4);
  expect((await samplesOf(save('short.wav', bytes))).seconds).toBe(40);
});

test.each(['g722', 'gsm', 'sln'])('a raw .%s file is read', async (extension) => {
  const [{ status, duration }] = (
    await scan([
      convert(
        voice,
        `raw.${extension}`,
        extension === 'g722' ? '' : `-ar 8000 ${extension === 'sln' ? '-f s16le' : ''}`,
      ),
    ])
  ).clips;
  expect([status, duration]).toEqual(['ok', 40]);
});

test.each([3, 6])('Opus with %i channels keeps each in its place', async (count) => {
  const delays = Array.from({ length: count }, (_, i) => `c${i}=${(i + 1) / count}*c0`).join('|');
  const options =
    count === 3 ? '-mapping_family 255 -frame_duration 120' : '-mapping_family 255 -frame_duration 40 -vbr off';
  const { channels } = await readAudio(convert(voice, 'many.opus', `-t 3 -af pan=${count}c|${delays} ${options}`));
  const whole = rms((await samplesOf(voice)).at(0, 3));
  expect(channels.map((channel) => Math.round((count * rms(channel)) / whole))).toEqual(channels.map((_, i) => i + 1));
});

test('surround Opus, whose streams are pairs, is as in ffmpeg', async () => {
  const path = convert(voice, 'surround.opus', '-t 3 -af pan=quad|c0=c0|c1=0.5*c0|c2=0.25*c0|c3=0.75*c0');
  const expected = await readAudio(convert(path, 'surround.wav', '-ar 16000'));
  for (const [i, channel] of (await readAudio(path)).channels.entries()) {
    expect(rms(channel) / rms(expected.channels[i])).toBeCloseTo(1, 1);
  }
});

test.each([
  ['a.caf', '', 'data', 9],
  ['a.w64', '', 'data', 18],
  ['a.aifc', '-c:a adpcm_ima_qt', 'SSND', 5],
])('%s is refused if ffmpeg would stop early at its size', async (name, options, chunk, byte) => {
  const path = convert(voice, name, options);
  expect((await samplesOf(path)).seconds).toBe(40);
  const bytes = readFileSync(path);
  bytes[bytes.indexOf(chunk) + byte] = 1;
  await expect(readAudio(save('short', bytes))).rejects.toThrow('more audio follows than it declares');
});
