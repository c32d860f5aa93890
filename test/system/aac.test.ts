import { readFileSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { AudioError } from '../../src/audio/block.js';
import { Random } from '../../src/random.js';
import { audioFolder, mutate, readAudio } from '../support/audio.js';
import { converter, expectLikeFfmpeg, livelyStereo } from '../support/ffmpeg.js';

const { folder, save } = audioFolder();
const convert = converter(folder);
const stereo = save('stereo.wav', livelyStereo());
afterEach(() => vi.unstubAllEnvs());

test.each([8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000])(
  'AAC at %i Hz is as in ffmpeg',
  async (rate) => {
    await expectLikeFfmpeg(convert, convert(stereo, 'a.m4a', `-ar ${rate} -b:a 32k`));
    await expectLikeFfmpeg(convert, convert(stereo, 'a.aac', `-ar ${rate} -ac 1 -b:a 200k`));
  },
);

test.each([
  ['a.mp4', '-f lavfi -i color=s=32x32:d=2 -c:v mpeg4 -movflags faststart'],
  ['a.mov', '-aac_ms 1'],
  ['a.m4a', '-use_editlist 0'],
  ['a.aac', '-write_id3v2 1'],
])('%s with %s is as in ffmpeg', async (name, options) => {
  await expectLikeFfmpeg(convert, convert(stereo, name, options));
});

test.each(['-c:a alac', '-ac 6', '-ar 96000', '-profile:a aac_main', '-movflags frag_keyframe+empty_moov'])(
  'an M4A file with %s goes to ffmpeg',
  async (options) => {
    const path = convert(stereo, 'a.m4a', options);
    const { sampleRate, channels } = await readAudio(path);
    expect(channels[0].length / sampleRate).toBeCloseTo(2, 0);
    vi.stubEnv('PATH', '');
    await expect(readAudio(path)).rejects.toThrow('MP4 or M4A: install ffmpeg');
  },
);

test('an M4A file that was cut off is used as far as it goes', async () => {
  const bytes = readFileSync(convert(stereo, 'a.m4a', '-movflags faststart'));
  const [whole] = (await readAudio(save('whole', bytes))).channels;
  const [cut] = (await readAudio(save('cut', bytes.subarray(0, bytes.length >> 1)))).channels;
  expect(cut.length / whole.length).toBeCloseTo(0.5, 0);
  expect(cut.every((x, i) => x === whole[i])).toBe(true);
});

test('bare AAC keeps about its length past a damaged stretch', async () => {
  const bytes = readFileSync(convert(stereo, 'a.aac', '-af aloop=9:64000'));
  const { sampleRate, channels } = await readAudio(
    save('damaged', bytes.fill(0, bytes.length >> 2, bytes.length >> 1)),
  );
  expect(channels[0].length / sampleRate).toBeCloseTo(20, 0);
});

test('a damaged index gives audio or a reason', async () => {
  const bytes = readFileSync(convert(stereo, 'a.m4a', '-t 0.5'));
  const index = bytes.indexOf('moov');
  const random = new Random(1);
  vi.stubEnv('PATH', '');
  for (let run = 0; run < 300; run++) {
    const at = index + random.below(bytes.length - index);
    const damaged = Buffer.concat([bytes.subarray(0, at), mutate(random, bytes.subarray(at))]);
    const outcome = await readAudio(save('damaged', damaged)).catch((error) => error);
    if (outcome instanceof Error) expect(outcome).toBeInstanceOf(AudioError);
    else expect(outcome.channels[0].length).toBeLessThan(60 * outcome.sampleRate);
  }
});
