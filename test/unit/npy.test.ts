import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { VoicesortError } from '../../src/errors.js';
import { openNpy, readNpy } from '../../src/formats/npy.js';
import { readInputs } from '../../src/inputs/inputs.js';
import { Random } from '../../src/random.js';
import { folderWith, npy } from '../support/files.js';

const at = folderWith();

async function read(bytes) {
  writeFileSync(at('x.npy'), bytes);
  const file = await openNpy(at('x.npy'));
  const values = new Float32Array(file.rows * file.cols);
  await readNpy(file, values);
  return { rows: file.rows, values };
}

const VALUES = [1, -2, 0.5, 65504, 2 ** -24, Number.NEGATIVE_INFINITY];
const STORED = {
  2: Uint16Array.of(0x3c00, 0xc000, 0x3800, 0x7bff, 0x0001, 0xfc00),
  4: Float32Array.from(VALUES),
  8: Float64Array.from(VALUES),
};

test.each([2, 4, 8])('%i-byte floats read in either byte order and either layout', async (size) => {
  for (const endian of '<>') {
    for (const columnMajor of [false, true]) {
      const values = STORED[size].map((_, i) => STORED[size][columnMajor ? [0, 3, 1, 4, 2, 5][i] : i]);
      const bytes = Buffer.from(values.buffer);
      if (endian === '>') bytes[`swap${8 * size}`]();
      expect(await read(npy(`${endian}f${size}`, [2, 3], bytes, columnMajor))).toEqual({ rows: 2, values: STORED[4] });
    }
  }
});

test('a column-major file of several chunks, with an axis of length 1, comes back by rows', async () => {
  const stored = Float64Array.from({ length: 600_003 }, (_, i) => 3 * (i % 200_001) + Math.floor(i / 200_001));
  const { rows, values } = await read(npy('<f8', [200_001, 1, 3], stored.buffer, true));
  expect(rows).toBe(200_001);
  expect(values.every((value, i) => value === i)).toBe(true);
});

test.each([
  [Buffer.from('path,speaker'), /not a .npy file/],
  [npy('<i4', [2, 3], new ArrayBuffer(24)), /float16, float32 or float64/],
  [npy('|O', [2, 3], new ArrayBuffer(24)), /float16, float32 or float64/],
  [npy('<f4', [6, 1], new ArrayBuffer(24)), /one row per clip/],
  [npy('<f4', [2, 3], new ArrayBuffer(23)), /cut off/],
  [npy('<f4', [1e15, 3], new ArrayBuffer(24)), /cut off/],
  [npy('<f4', [2, 3], new ArrayBuffer(48)), /one array per file/],
])('a bad file is refused with the cause (%#)', async (bytes, message) => {
  await expect(read(bytes)).rejects.toThrow(message);
});

test.each([
  ['x.npy', npy('<f4', [2, 3], STORED[4].buffer), () => openNpy(at('x.npy'))],
  ['x.csv', 'Title\npath;start;end;channel\n"a;b.wav";0,5;1:02;1\nc.wav;;;\n'],
  ['x.jsonl', '{"audio_filepath": "a.wav", "offset": 1, "duration": 2}\n{"path": "b.wav"}'],
  ['x.txt', '# list\n"a.wav"\nb\\c.wav\n'],
  ['x.scp', 'one a.wav\ntwo b c.wav\n'],
])(
  'a mutated %s gives a result or a plain error',
  async (name, sample, open = () => readInputs([at(name)], { lists: true })) => {
    const random = new Random(1);
    const outcomes = new Set();
    for (let run = 0; run < 150; run++) {
      const bytes = Buffer.from(sample);
      for (let i = random.below(4); i > 0; i--)
        bytes[random.below(bytes.length)] = random.below(random.below(8) ? 128 : 256);
      writeFileSync(at(name), random.below(4) ? bytes : bytes.subarray(0, random.below(bytes.length)));
      outcomes.add(
        await open().then(
          () => 'result',
          (error) => (error instanceof VoicesortError ? 'error' : error),
        ),
      );
    }
    expect(outcomes).toEqual(new Set(['result', 'error']));
  },
);
