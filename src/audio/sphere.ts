// NIST SPHERE: a text header of `name -type value` lines, then the samples.

import type { SampleCoding } from '../numeric/pcm.js';
import type { Arena } from '../runtime/arena.js';
import { AudioError, type Blocks, Unsupported } from './block.js';
import type { AudioFile } from './file.js';
import { A_LAW, MU_LAW, pcmBlocks } from './pcm.js';

const LARGEST_HEADER = 65536;

function codingOf(fields: Map<string, string>): SampleCoding {
  const name = fields.get('sample_coding') ?? 'pcm';
  const order = fields.get('sample_byte_format') ?? '01';
  const width = Number(fields.get('sample_n_bytes') ?? 2);
  if (name === 'ulaw' || name === 'mu-law' || order === 'mu-law') return MU_LAW;
  if (name === 'alaw') return A_LAW;
  if (name !== 'pcm' || !/^\d+$/.test(order) || ![1, 2, 3, 4].includes(width))
    throw new Unsupported('compressed SPHERE');
  return { width, float: false, bigEndian: !order.startsWith('0') };
}

export function decodeSphere(arena: Arena, file: AudioFile, start: number): Blocks {
  file.header(start, 16);
  const size = Number.parseInt(file.text(start + 8, 8), 10);
  if (!(size >= 16 && size <= LARGEST_HEADER)) throw new AudioError('damaged SPHERE header: its size is wrong');
  file.header(start, size);
  const lines = file.text(start, size).matchAll(/^(\w+) -\w+ (\S+)/gm);
  const fields = new Map(Array.from(lines, ([, name, value]) => [name, value]));
  const data = {
    sampleRate: Math.round(Number(fields.get('sample_rate') ?? 0)),
    channels: Number(fields.get('channel_count') ?? 1),
    start: start + size,
    // Tools that cut or convert these files often leave `sample_count` as it was.
    end: file.size,
  };
  return pcmBlocks(arena, file, data, codingOf(fields));
}
