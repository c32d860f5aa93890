import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Random } from '../../src/random.js';
import { audioFolder, readAudio, rms } from '../support/audio.js';
import { converter, errorLevel, expectLikeFfmpeg, livelyStereo } from '../support/ffmpeg.js';
import { randomMp3 } from '../support/mp3-writer.js';

const { folder, save } = audioFolder();
const convert = converter(folder);
const random = new Random(1);
const stereo = save('stereo.wav', livelyStereo());

test.each([8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000])(
  'MP3 at %i Hz is as in ffmpeg',
  async (rate) => {
    for (const mode of ['-ac 1 -b:a 32k', '-q:a 2', '-b:a 64k -joint_stereo 0 -write_xing 0']) {
      // At 24 kHz, ffmpeg ends the band under 6.9 kHz two lines earlier than the encoder and mpg123 do.
      await expectLikeFfmpeg(
        convert,
        convert(stereo, 'a.mp3', `-ar ${rate} ${mode} ${rate === 24000 ? '-cutoff 6000' : ''}`),
      );
    }
  },
);

test.each([
  '-ar 16000 -b:a 48k',
  '-ar 32000 -b:a 48k -ac 1',
  '-ar 44100 -b:a 64k',
  '-ar 44100 -b:a 384k',
  '-ar 48000 -b:a 128k',
  '-ar 48000 -b:a 112k -c:a libtwolame -mode joint_stereo -error_protection 1',
])('MP2 with %s is as in ffmpeg, whose decoder rounds to 16 bits', async (options) => {
  await expectLikeFfmpeg(convert, convert(stereo, 'a.mp2', options), -60);
});

test.each([0, 4, 5, 6, 7, 8, 12])('random frames in mode %i are as in ffmpeg', async (mode) => {
  for (const mixed of [false, true]) {
    await expectLikeFfmpeg(
      convert,
      save('random.mp3', randomMp3(random, { frames: 26, rate: 44100, mode, mixed }).bytes),
    );
  }
});

test.each(['', '-id3v2_version 0', '-write_xing 0 -id3v2_version 0'])(
  'joined files (%s) are as in ffmpeg',
  async (options) => {
    const parts = ['-t 1', '-ss 0.7'].map((cut) => readFileSync(convert(stereo, 'part.mp3', `${cut} ${options}`)));
    await expectLikeFfmpeg(convert, save('joined.mp3', Buffer.concat([...parts, ...parts])));
  },
);

test.each([32000, 48000])('MP3 at %i Hz gives 16 kHz with no resampler, and opposed channels add up', async (rate) => {
  const path = convert(stereo, 'a.mp3', `-af pan=stereo|c0=c0|c1=-1*c0,aresample=14000 -ar ${rate} -write_xing 0`);
  const expected = await readAudio(convert(path, 'left.wav', '-af pan=mono|c0=c0 -ar 16000 -c:a pcm_f32le'));
  const { sampleRate, channels } = await readAudio(path, { sampleRate: 16000, mono: true });
  expect([sampleRate, channels.length, rms(channels[0]) > 0.01]).toEqual([16000, 1, true]);
  expect(errorLevel(channels[0], expected.channels[0])).toBeLessThan(-45);
});

test('Layer I goes to ffmpeg', async () => {
  const frame = Buffer.concat([Buffer.from([0xff, 0xff, 0x44, 0xc0]), Buffer.alloc(124)]);
  const { channels } = await readAudio(save('a.mp1', Buffer.concat(Array(200).fill(frame))));
  expect(channels[0].length).toBe(200 * 384);
});
