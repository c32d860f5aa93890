import { describe, expect, test } from 'vitest';
import { AudioError } from '../../src/audio/block.js';
import { encodeWav } from '../../src/audio/encode.js';
import { Random } from '../../src/random.js';
import { expectClose } from '../support/arrays.js';
import { audioFolder, mutate, readAudio } from '../support/audio.js';
import { aiff, chunk, id3, ogg, packed, silentMp3, silentOpus, sphere, wav } from '../support/containers.js';
import { encodeFlac, randomIntegers } from '../support/flac-encoder.js';

const { save } = audioFolder();
const read = (bytes) => readAudio(save('clip.TXT', bytes));
const lengthOf = async (bytes) => (await read(bytes)).channels[0]?.length ?? 0;
// These tests must not depend on ffmpeg, whether or not it is installed.
process.env.PATH = '';

const VALUES = Array.from({ length: 42 }, (_, i) => (((i * 37) % 256) - 128) / 128);
const integers = (width, big) => packed(big, ...VALUES.map((value) => [value * 2 ** (8 * width - 1), width]));
const floats = Buffer.from(new Float32Array(VALUES).buffer);
const doubles = Buffer.from(new Float64Array(VALUES).buffer);
const pcm16 = integers(2, false);
const sizes64 = chunk('ds64', packed(false, [0, 8], [pcm16.length, 8], [0, 8], [0, 4]));
const note = chunk('LIST', Buffer.from('some notes'));

const SOX_TAG = Buffer.from([0, 1, 0, 0]);

const LOSSLESS = {
  'WAV of 8 bits': wav(Buffer.from(VALUES.map((value) => 128 * value + 128)), { bits: 8 }),
  'WAV of 16 bits with a chunk after the data': wav(pcm16, { after: note }),
  'stereo WAV': wav(pcm16, { channels: 2 }),
  'WAV of 24 bits in three channels': wav(integers(3, false), { bits: 24, channels: 3 }),
  'extensible WAV of 32 bits': wav(integers(4, false), { bits: 32, extensible: true }),
  'WAV of 64 bits': wav(integers(8, false), { bits: 64 }),
  'float WAV': wav(floats, { tag: 3, bits: 32 }),
  'double WAV': wav(doubles, { tag: 3, bits: 64, channels: 2 }),
  RIFX: wav(integers(3, true), { bits: 24, magic: 'RIFX' }),
  'extensible RIFX': wav(integers(3, true), { bits: 24, magic: 'RIFX', extensible: true }),
  'extensible RIFX from SoX': wav(integers(3, true), { bits: 24, magic: 'RIFX', extensible: true }).fill(
    SOX_TAG,
    44,
    48,
  ),
  'WAV with a size from early in the recording': wav(pcm16, { size: 10 }),
  'RF64 with a size of zero': wav(pcm16, { magic: 'RF64', size: 0xffffffff, before: chunk('ds64', Buffer.alloc(28)) }),
  'AIFF with a size from early in the recording': aiff(integers(2, true)).fill(Buffer.from([0, 0, 0, 20]), 42, 46),
  'WAV with padding after it': packed(false, wav(pcm16), Buffer.alloc(3000)),
  'WAV with a tag after it': packed(false, wav(pcm16, { after: note }), id3(900)),
  'WAV with an unknown chunk after it': wav(pcm16, { after: chunk('minf', Buffer.alloc(901, 7)) }),
  'two WAV files joined': packed(false, wav(pcm16.subarray(0, 30), { after: note }), wav(pcm16.subarray(30))),
  'two AIFF files joined': packed(
    true,
    ...[[0, 9], [9]].map((range) => aiff(integers(1, true).subarray(...range), { bits: 8 })),
  ),
  RF64: wav(pcm16, { magic: 'RF64', size: 0xffffffff, before: sizes64, after: note }),
  'WAV with an odd chunk': wav(pcm16, { before: chunk('junk', Buffer.from('odd')) }),
  'WAV with an odd chunk and no padding': wav(pcm16, { before: packed(false, 'junk', [3, 4], 'odd') }).subarray(0, -1),
  'streamed WAV with a size of zero': wav(pcm16, { size: 0 }),
  'streamed WAV with the largest size': wav(pcm16, { size: 0xffffffff }),
  'WAV behind an ID3 tag': packed(false, id3(300), wav(pcm16)),
  'WAV from the encoder': encodeWav(new Float32Array(VALUES), 8000),
  'AIFF of 8 bits': aiff(integers(1, true), { bits: 8 }),
  'stereo AIFF': aiff(integers(2, true), { channels: 2 }),
  'little-endian AIFF-C': aiff(pcm16, { coding: 'sowt' }),
  'float AIFF-C': aiff(Buffer.from(floats).swap32(), { bits: 32, coding: 'FL32' }),
  'double AIFF-C': aiff(Buffer.from(doubles).swap64(), { bits: 64, coding: 'fl64' }),
  SPHERE: sphere(pcm16, 'channel_count -i 2', 'sample_byte_format -s2 01'),
  'big-endian SPHERE': sphere(integers(2, true), 'sample_n_bytes -i 2', 'sample_byte_format -s2 10'),
};

test.each(Object.keys(LOSSLESS))('%s reads exactly', async (name) => {
  const { sampleRate, channels } = await read(LOSSLESS[name]);
  expect(sampleRate).toBe(8000);
  expect(Array.from(channels[0]).flatMap((_, i) => channels.map((channel) => channel[i]))).toEqual(VALUES);
});

test('μ-law and A-law reach the ends of their scales', async () => {
  const scaled = async (bytes) => (await read(bytes)).channels[0].map((value) => 32768 * value);
  const mu = Buffer.from([0x00, 0x80, 0xff, 0xfe]);
  expectClose(await scaled(wav(mu, { tag: 7, bits: 8 })), [-32124, 32124, 0, 8], 0);
  expectClose(await scaled(sphere(mu, 'sample_coding -s4 ulaw')), [-32124, 32124, 0, 8], 0);
  expectClose(await scaled(wav(Buffer.from([0x2a, 0xaa, 0x55, 0xd5]), { tag: 6, bits: 8 })), [-32256, 32256, -8, 8], 0);
});

describe('FLAC', () => {
  const random = new Random(1);
  const samples = randomIntegers(random, 6000, 16);
  const { head, frames } = encodeFlac(random, [samples], 16, 200);
  const expected = samples.map((sample) => sample / 32768);

  test('is lossless for any depth, channel count, block size and predictor', async () => {
    for (let run = 0; run < 60; run++) {
      const bits = [8, 12, 16, 16, 16, 24, 32][random.below(7)];
      const length = 1 + random.below(700);
      const channels = Array.from({ length: [1, 1, 2, 2, 5][random.below(5)] }, () => {
        const step = [1, 1, 4, 2 ** bits][random.below(4)];
        return randomIntegers(random, length, Math.min(bits, 1 + random.below(2 * bits))).map(
          (x) => Math.trunc(x / step) * step,
        );
      });
      const flac = encodeFlac(random, channels, bits, 4 * (4 + random.below(40)));
      const result = await read(Buffer.concat([flac.head, ...flac.frames]));
      expect(result.channels.length).toBe(channels.length);
      for (const [i, channel] of channels.entries()) {
        expectClose(result.channels[i], new Float32Array(channel.map((x) => x / 2 ** (bits - 1))), 0);
      }
    }
  });

  test('reads the same from Ogg, with packets that span pages', async () => {
    const first = packed(true, '\x7fFLAC\x01\0', [0, 2], head);
    expectClose((await read(ogg([first, ...frames], 7, 3))).channels[0], expected, 0);
  });

  test('puts silence in place of a damaged frame', async () => {
    const damaged = frames.map((frame, i) => (i === 3 ? Buffer.from(frame).fill(1, 40, 44) : frame));
    expectClose((await read(Buffer.concat([head, ...damaged]))).channels[0], [...expected].fill(0, 600, 800), 0);
  });

  test.each([
    [0, 3],
    [4, 17],
  ])('keeps its times when frames %i to %i are overwritten or missing', async (from, to) => {
    const silenced = [...expected].fill(0, 200 * from, 200 * to);
    const zeroed = frames.map((frame, i) => (i >= from && i < to ? Buffer.alloc(frame.length) : frame));
    expectClose((await read(Buffer.concat([head, ...zeroed]))).channels[0], silenced, 0);
    const dropped = await read(Buffer.concat([head, ...frames.toSpliced(from, to - from)]));
    expectClose(dropped.channels[0], from === 0 ? expected.slice(200 * to) : silenced, 0);
  });

  test.each([3000, 0xffffff])('is read whole behind a block of metadata that claims %i bytes', async (size) => {
    const bytes = packed(true, Buffer.from(head).fill(0, 4, 5), [0x81, 1], [size, 3], ...frames);
    expectClose((await read(bytes)).channels[0], expected, 0);
  });

  test('is used up to the frame where it was cut off', async () => {
    const bytes = Buffer.concat([head, ...frames.slice(0, 10)]).subarray(0, -5);
    expectClose((await read(bytes)).channels[0], expected.slice(0, 1800), 0);
  });
});

test('Ogg Opus drops its pre-skip, and goes on through a chain and through damage', async () => {
  expect(await lengthOf(silentOpus(50))).toBe(50 * 320 - 104);
  expect(await lengthOf(packed(true, silentOpus(50), 'junk', silentOpus(10, 2)))).toBe(60 * 320 - 2 * 104);
});

test('MP3 is found behind tags and padding, and goes on after junk', async () => {
  const { sampleRate, channels } = await read(silentMp3(100));
  expect([sampleRate, channels.length, channels[0].length]).toEqual([48000, 1, 115200]);
  const messy = packed(
    true,
    id3(900),
    Buffer.alloc(3000),
    silentMp3(60),
    Buffer.alloc(99_000, 0xff),
    id3(50),
    silentMp3(40),
    'TAG',
  );
  expect(await lengthOf(messy)).toBe(115200);
});

test('a WAV file cut off in its data is used as far as it goes', async () => {
  expect(await lengthOf(wav(pcm16, { channels: 2 }).subarray(0, 44 + 23))).toBe(5);
});

test.each([
  ['empty file', ''],
  ['cut off in its header', wav(pcm16).subarray(0, 30)],
  ['cut off in its header', 'RIFF'],
  ['cut off in its header', id3(900).subarray(0, 500)],
  ['not audio: a web page', '\n<!DOCTYPE html><html><body>404</body></html>'],
  ['not audio: text', '#EXTM3U\nother.wav\n'],
  ['MP4 or M4A: install ffmpeg to read it', packed(true, [24, 4], 'ftypM4A ', Buffer.alloc(99))],
  ['WAV coding 0x31 with 0 bits: install ffmpeg to read it', wav(pcm16, { tag: 0x31, bits: 0 })],
  ['sample rate of 4000000000 Hz is outside 1000 to 768000', wav(pcm16, { rate: 4e9 })],
  ['channel count of 0 is outside 1 to 64', wav(pcm16, { channels: 0 })],
  ['channel count of 30000 is outside 1 to 64', wav(pcm16, { channels: 30000 })],
  ['longer than 100 hours', encodeFlac(new Random(1), [[0]], 16, 16).head.fill(0xff, 21, 26)],
])('refuses with "%s"', async (reason, bytes) => {
  await expect(read(bytes)).rejects.toThrow(reason);
});

describe('damaged files give audio or a reason', () => {
  const random = new Random(2);
  const noise = Buffer.from(randomIntegers(random, 600, 8));
  const { head, frames } = encodeFlac(
    random,
    [0, 1].map(() => randomIntegers(random, 256, 9)),
    16,
    64,
  );
  const originals = {
    WAV: LOSSLESS['extensible WAV of 32 bits'],
    RF64: LOSSLESS.RF64,
    'IMA ADPCM': wav(noise, { tag: 0x11, bits: 4, channels: 2, blockBytes: 128 }),
    'Microsoft ADPCM': wav(noise, { tag: 2, bits: 4, channels: 2, blockBytes: 128 }),
    AIFF: LOSSLESS['little-endian AIFF-C'],
    SPHERE: LOSSLESS.SPHERE,
    FLAC: Buffer.concat([head, ...frames]),
    'Ogg FLAC': ogg([packed(true, '\x7fFLAC\x01\0', [0, 2], head), ...frames]),
    Opus: silentOpus(30),
    MP3: packed(true, id3(20), silentMp3(8)),
  };

  test.each(Object.keys(originals))('%s', async (name) => {
    for (let run = 0; run < 100; run++) {
      const outcome = await read(mutate(random, originals[name])).catch((error) => error);
      if (outcome instanceof Error) expect(outcome).toBeInstanceOf(AudioError);
      else expect(outcome.channels[0]?.length ?? 0).toBeLessThan(200_000);
    }
  });
});
