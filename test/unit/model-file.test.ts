import { expect, test } from 'vitest';
import { decodeModel, encodeModel, readModel } from '../../src/formats/safetensors.js';

const tensors = {
  odd: { shape: [3], data: Int16Array.of(1, -2, 3) },
  means: { shape: [2, 2], data: Float32Array.of(9, 0.5, 1, 2, -3).subarray(1) },
};
const bytes = Buffer.from(encodeModel({ kind: 'supervector', settings: { note: 'µ-law', rate: 8000 }, tensors }));
const edited = (from, to) => Buffer.from(bytes.toString('latin1').replace(from, to), 'latin1');

test('a model comes back as it went in', () => {
  const model = decodeModel(bytes, 'supervector', 'm');
  expect(model.settings).toEqual({ note: 'µ-law', rate: 8000 });
  expect(model.f32('means')).toEqual(tensors.means);
  expect(model.i16('odd')).toEqual(tensors.odd);
  expect(() => model.f32('odd')).toThrow(/m has no F32 tensor "odd"/);
});

test('the layout is safetensors: aligned, without gaps, with text metadata', () => {
  const length = Number(bytes.readBigUInt64LE());
  const { __metadata__, ...entries } = JSON.parse(bytes.toString('utf8', 8, 8 + length));
  expect(length % 8).toBe(0);
  expect(bytes.length).toBe(8 + length + 22);
  expect(entries).toEqual({
    means: { dtype: 'F32', shape: [2, 2], data_offsets: [0, 16] },
    odd: { dtype: 'I16', shape: [3], data_offsets: [16, 22] },
  });
  expect(Object.values(__metadata__).every((value) => typeof value === 'string')).toBe(true);
});

test.each([
  ['empty', Buffer.alloc(0), /not a model file/],
  ['text', Buffer.from('path,speaker\na.wav,ann\n'), /not a model file/],
  ['cut short', bytes.subarray(0, -1), /damaged/],
  ['changed in its weights', Buffer.concat([bytes.subarray(0, -1), Buffer.of(7)]), /damaged/],
  ['changed in its settings', edited('8000', '9000'), /damaged/],
  ['changed in a shape', edited('[2,2]', '[1,4]'), /damaged/],
  ['foreign', edited('voicesort', 'otherwise'), /not a voicesort model/],
  ['newer', edited('"version":"1"', '"version":"2"'), /newer voicesort/],
])('a file that is %s is refused by name', (_, file, message) => {
  expect(() => decodeModel(file, 'supervector', 'my.model')).toThrow(message);
  expect(() => decodeModel(file, 'supervector', 'my.model')).toThrow(/^my\.model /);
});

test('a model of another method, or a missing one, is refused', async () => {
  expect(() => decodeModel(bytes, 'auto', 'm')).toThrow(/for --method supervector, not for --method auto/);
  await expect(readModel('no-such.model', 'auto')).rejects.toThrow(/cannot read the model no-such\.model/);
});
