import { basename } from 'node:path';
import { describe, expect, test } from 'vitest';
import { doubtsOf } from '../../src/report/page/doubts.js';
import { History } from '../../src/report/page/history.js';
import { clipFinder, matching } from '../../src/report/page/names.js';
import { proposeSplit } from '../../src/report/page/parts.js';
import { clock } from '../../src/report/page/words.js';
import { folderWith } from '../support/files.js';
import { editedModel, editFor, reportOf, rowOf } from '../support/report.js';

const at = folderWith();

describe('a split', () => {
  /** Files are named after their person. */
  const peopleOf = (sizes, speaker = 'A') =>
    Object.entries(sizes).flatMap(([person, size]) =>
      Array.from({ length: size }, (_, i) => rowOf(at(`${person}${i}.wav`), speaker, { person })),
    );
  const proposed = (data, model, name) => {
    const proposal = proposeSplit(
      data,
      model.speakers.find((speaker) => speaker.name === name),
    );
    return proposal
      .parts(proposal.count)
      .map((clips) => `${[...new Set(clips.map(({ file }) => file[0]))].sort().join('')}${clips.length}`);
  };

  test.each([
    [{ a: 20, b: 20 }],
    [{ a: 30, b: 4 }],
    [{ a: 12, b: 12, c: 12, d: 12, e: 12, f: 12 }],
    [{ a: 900, b: 500, c: 100 }],
    [{ a: 1, b: 1 }],
  ])('finds the people %j', async (sizes) => {
    const data = await reportOf(at('split.html'), peopleOf(sizes));
    const people = Object.entries(sizes).map(([person, size]) => person + size);
    expect(proposed(data, editedModel(data, []), 'A').sort()).toEqual(people);
  });

  test('takes a merge apart first, leaves a moved clip with the largest part, and goes on inside a new speaker', async () => {
    const data = await reportOf(at('split.html'), [
      ...peopleOf({ a: 20, b: 10 }),
      ...peopleOf({ c: 15 }, 'B'),
      ...peopleOf({ d: 5 }, 'C'),
    ]);
    const merged = editedModel(data, [
      { rename: 'B', to: 'A' },
      { move: 45, to: 'A' },
    ]);
    expect(proposed(data, merged, 'A')).toEqual(['abd31', 'c15']);
    const moved = editedModel(data, [{ move: Array.from({ length: 25 }, (_, i) => 5 + i), to: 'New' }]);
    expect(proposed(data, moved, 'New')).toEqual(['a15', 'b10']);
  });
});

describe('edits in another result', () => {
  /** A run is given its speakers' files, one letter each. The runs share one storage. */
  function runs() {
    const stored = new Map();
    const storage = { getItem: (key) => stored.get(key) ?? null, setItem: (key, value) => stored.set(key, value) };
    return async (speakers) => {
      const named = Array.isArray(speakers)
        ? speakers.map((files, i) => [`speaker-00${i + 1}`, files])
        : Object.entries(speakers);
      const rows = named.flatMap(([name, files]) => [...files].map((file) => rowOf(at(file), name)));
      const history = new History(await reportOf(at('again.html'), rows), () => storage);
      const indices = (files) => [...files].map((file) => history.model.clips.findIndex((clip) => clip.file === file));
      const edit = (wish) => history.add(editFor(history.model, { ...wish, move: wish.move && indices(wish.move) }));
      /** Confirmed clips are in capitals. */
      const state = () =>
        Object.fromEntries(
          history.model.speakers.map(({ name, clips }) => [
            name,
            clips.map(({ file, checked }) => (checked ? file.toUpperCase() : file)).join(''),
          ]),
        );
      return { history, edit, state };
    };
  }

  test('names, merges, moves and left-out clips follow their clips when the numbers change', async () => {
    const run = runs();
    const { edit } = await run(['abcd', 'efg', 'hi', 'jk']);
    edit({ rename: 'speaker-001', to: 'Ann' });
    edit({ rename: 'speaker-003', to: 'speaker-002' });
    edit({ move: 'a', to: 'speaker-004' });
    edit({ move: 'b', to: '' });
    edit({ move: 'c', to: 'Ann' });
    const { state, history } = await run(['jkxyz', 'efg', 'abcdw', 'hi']);
    expect(state()).toEqual({ 'speaker-001': 'Ajkxyz', 'speaker-002': 'efghi', Ann: 'Cdw' });
    expect(history.isDownloaded).toBe(false);
    history.step(-1);
    expect(Object.values(state())).toEqual(['jkxyz', 'abcdw', 'efg', 'hi']);
  });

  test('named people stay apart where clustering joins them, and whole where it parts them', async () => {
    const run = runs();
    const { edit } = await run(['abc', 'de', 'fghi', 'j']);
    for (const [i, to] of ['Ann', 'Bo', undefined, 'Cy'].entries()) if (to) edit({ rename: `speaker-00${i + 1}`, to });
    expect((await run(['abcde', 'fghij'])).state()).toEqual({ Ann: 'abc', Bo: 'de', 'speaker-002': 'fghi', Cy: 'j' });
    expect((await run(['ab', 'cx', 'de', 'fg', 'hi', 'j'])).state()).toMatchObject({
      Ann: 'abcx',
      'speaker-005': 'hi',
    });
  });

  test('most of a speaker can be moved away without its name taking the rest', async () => {
    const run = runs();
    (await run(['abcde'])).edit({ move: 'abc', to: 'Bo' });
    expect((await run(['abcdex'])).state()).toEqual({ Bo: 'ABC', 'speaker-001': 'dex' });
    expect((await run(['abcx', 'de'])).state()).toEqual({ Bo: 'ABCx', 'speaker-002': 'de' });
  });

  test('a numbered part of a split does not fall in with whoever has its number now', async () => {
    const run = runs();
    const { edit } = await run(['abcde']);
    edit({ move: 'de', to: 'speaker-002', checked: false });
    expect((await run(['abcde', 'xy'])).state()).toEqual({
      'speaker-001': 'abc',
      'speaker-002': 'xy',
      'speaker-003': 'de',
    });
  });

  test('edits outlast a result that lacks their clips, even one that is edited too', async () => {
    const run = runs();
    const { edit } = await run(['abc', 'de']);
    edit({ rename: 'speaker-001', to: 'Ann' });
    edit({ move: 'd', to: '' });
    const other = await run(['xy']);
    expect(other.history.count).toBe(0);
    other.edit({ rename: 'speaker-001', to: 'Zed' });
    expect((await run(['abc', 'de', 'xy'])).state()).toEqual({ Ann: 'abc', 'speaker-002': 'e', Zed: 'xy' });
  });

  test('swapped names swap again, and a name changed in the downloaded table wins', async () => {
    const run = runs();
    const { edit, history } = await run({ Ann: 'abc', Bo: 'de' });
    for (const [rename, to] of [
      ['Ann', 'x'],
      ['Bo', 'Ann'],
      ['x', 'Bo'],
    ])
      edit({ rename, to });
    expect((await run({ Ann: 'abcx', Bo: 'de' })).state()).toEqual({ Bo: 'abcx', Ann: 'de' });
    history.markDownloaded();
    const later = await run({ Bob: 'abcx', Ann: 'de' });
    expect([later.state(), later.history.isDownloaded]).toEqual([{ Bob: 'abcx', Ann: 'de' }, true]);
  });

  test('a download counts until the edits differ from it', async () => {
    const { edit, history } = await runs()(['ab']);
    const states = [];
    const rename = (to) => () => edit({ rename: history.model.speakers[0].name, to });
    for (const act of [
      rename('A'),
      () => history.markDownloaded(),
      () => history.step(-1),
      () => history.step(1),
      () => history.step(-1),
      rename('B'),
    ]) {
      act();
      states.push(history.isDownloaded);
    }
    expect(states).toEqual([false, true, false, true, false, false]);
  });
});

test('doubts: findings by probability, then clips by doubt and length, until an edit answers them', async () => {
  const rows = [
    rowOf(at('0'), 'A', { confidence: 0.3, speech: 0.2 }),
    rowOf(at('1'), 'A', { confidence: 0.5, speech: 6, runnerUp: 'B' }),
    rowOf(at('2'), 'A', { start: 1, end: 2 }),
    rowOf(at('3'), 'B', { confidence: undefined }),
    rowOf(at('4'), 'C'),
  ];
  const findings = [
    { finding: 'same-person', path: '', speaker: 'A', other: 'B', probability: 0.7 },
    { finding: 'wrong-name', path: at('2'), start: 1, end: 2, speaker: 'A', other: 'C', probability: 0.9 },
    { finding: 'duplicate', path: at('4'), speaker: 'C', other: at('3'), probability: 0.8 },
  ];
  const data = await reportOf(at('doubts.html'), rows, { findings });
  const open = (...wishes) =>
    doubtsOf(data, editedModel(data, wishes)).map(({ finding, clip }) => finding?.finding ?? clip.file);
  expect(open()).toEqual(['wrong-name', 'duplicate', 'same-person', '1', '0']);
  expect(open({ rename: 'B', to: 'A' }, { move: 3, to: '' })).toEqual(['wrong-name', '0']);
  expect(open({ move: [0, 2], to: 'C' })).toEqual(['duplicate', 'same-person', '1']);
});

test('search ignores case and accents, and puts whole names first', async () => {
  const files = ['x/Großes Café.wav', 'x/ØRSTED.wav', 'y/cafe\u0301.wav', 'y/İzmir.wav'];
  const rows = files.map((file, i) => rowOf(at(file), ['Joanna', 'Anna', 'ÁNN', 'Łukasz'][i], { id: `utt${i}` }));
  const { clips, speakers } = editedModel(await reportOf(at('find.html'), rows), []);
  const find = (typed) => clipFinder(clips)(typed).map(({ file }) => basename(file, '.wav').normalize());
  expect(['grosses', 'orsted', 'izmir', 'UTT1', 'y\\IZ', at('x/ØRSTED.wav')].flatMap(find)).toEqual([
    'Großes Café',
    'ØRSTED',
    'İzmir',
    'ØRSTED',
    'İzmir',
    'ØRSTED',
  ]);
  expect(find('CAFÉ')).toEqual(['café', 'Großes Café']);
  expect(['ann', 'lukasz'].flatMap((typed) => matching(speakers, typed).map(({ name }) => name))).toEqual([
    'ÁNN',
    'Anna',
    'Joanna',
    'Łukasz',
  ]);
});

test('times read as on a player', () => {
  expect([0, 59.96, 61.25, 3599.99, 10_803.4].map((time) => clock(time))).toEqual([
    '0:00.0',
    '1:00.0',
    '1:01.3',
    '1:00:00.0',
    '3:00:03.4',
  ]);
});
