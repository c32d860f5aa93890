import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { audit } from '../../src/index.js';
import { voiceFiles, voicesort } from '../support/cli.js';
import { folderWith } from '../support/files.js';

const files = voiceFiles(6, 8, 5);
const at = folderWith({
  ...files,
  'copy.wav': files['audio/5-0.wav'],
  'faulty.csv': [
    'path,speaker',
    ...Object.keys(files).map((path) => {
      const [voice, clip] = [path[6], Number(path[8])];
      const name = {
        0: clip === 0 ? 'Eve' : 'Ann',
        1: 'Bob',
        2: 'Bob',
        3: clip < 4 ? 'Dan' : 'Daniel',
        4: 'Eve',
        5: 'Fay',
      };
      return `${path},${name[voice]}`;
    }),
    'copy.wav,Fay',
    'gone.wav,Fay',
  ].join('\n'),
});
const model = 'ivector';
const table = (voices, clips, prefix) =>
  voices.flatMap((voice) =>
    clips.map((clip) => ({ path: at(`audio/${voice}-${clip}.wav`), speaker: `${prefix}${voice}` })),
  );

test('the command finds each kind of fault, and lists the clips that it could not check', async () => {
  const { status, stdout } = await voicesort(['audit', 'faulty.csv', '--report', 'audit.html', '--model', model], {
    cwd: at(),
  });
  expect(status).toBe(0);
  expect(
    stdout
      .replace(/,[\d.]+$/gm, '')
      .trim()
      .split('\n'),
  ).toEqual([
    'finding,path,speaker,other,probability',
    'shared-name,,Bob,',
    'same-person,,Dan,Daniel',
    'wrong-name,audio/0-0.wav,Eve,Ann',
    'duplicate,copy.wav,Fay,audio/5-0.wav',
    'unchecked,gone.wav,Fay,file not found',
  ]);
  expect(readFileSync(at('audit.html'), 'utf8')).toContain('"finding":"wrong-name"');
});

test('a clean table has no findings', async () => {
  expect((await audit(table([0, 1, 2, 3, 4, 5], [0, 1, 2, 3, 4, 5], 'v'), { model })).rows).toEqual([]);
});

test('a person is found in two tables under different names', async () => {
  const { rows } = await audit([table([0, 1, 2], [0, 1, 2, 3], 'train'), table([2, 3, 4], [4, 5, 6, 7], 'test')], {
    model,
  });
  expect(rows.slice(0, 1)).toMatchObject([
    {
      finding: 'in-several-tables',
      path: '',
      speaker: 'train2',
      other: 'test2',
      table: 'table 1',
      otherTable: 'table 2',
    },
  ]);
});

test('a table with no usable clip is an error, and the table is never overwritten', async () => {
  await expect(audit([{ path: at('gone.wav'), speaker: 'Ann' }])).rejects.toThrow('gone.wav: file not found');
  await expect(audit(at('faulty.csv'), { output: at('faulty.csv') })).rejects.toThrow('faulty.csv');
});
