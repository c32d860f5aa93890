import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cluster, evaluate, evaluateDiarization, readResult, UsageError } from '../../src/index.js';
import { scoreTurns } from '../../src/metrics/diarization.js';
import { voiceFiles, voicesort } from '../support/cli.js';
import { folderWith } from '../support/files.js';

const rttm = (...turns) =>
  turns
    .map(([file, start, end, speaker]) => `SPEAKER ${file} 1 ${start} ${end - start} <NA> <NA> ${speaker} <NA> <NA>\n`)
    .join('');

test('the error equals a count of whole seconds under the best of all matches', () => {
  const NAMES = ['a', 'b', 'c'];
  const MATCHES = ['abc', 'acb', 'bac', 'bca', 'cab', 'cba'];
  // No speaker overlaps their own turns: each has one in each half.
  const span = fc.tuple(fc.nat(10), fc.nat(10));
  const turns = fc.array(span, { minLength: 6, maxLength: 6 }).map((spans) =>
    spans.map(([start, length], i) => ({
      speaker: NAMES[i % 3],
      start: start + (i < 3 ? 0 : 20),
      end: start + length + (i < 3 ? 0 : 20),
    })),
  );
  const property = fc.property(turns, turns, fc.constantFrom(0, 2), (found, truth, collar) => {
    const edges = truth.flatMap(({ start, end }) => (end > start ? [start, end] : []));
    const times = Array.from({ length: 40 }, (_, i) => i + 0.5).filter((time) =>
      edges.every((edge) => Math.abs(edge - time) > collar / 2),
    );
    const at = (some, time) =>
      some.filter(({ start, end }) => start < time && time < end).map(({ speaker }) => speaker);
    const total = (count) => times.reduce((sum, time) => sum + count(at(found, time), at(truth, time)), 0);
    const wrong = MATCHES.map((match) =>
      total(
        (ours, theirs) =>
          Math.max(ours.length, theirs.length) -
          ours.filter((name) => theirs.includes(match[NAMES.indexOf(name)])).length,
      ),
    );
    const scores = scoreTurns([{ found, truth }], collar);
    fc.pre(scores.speech > 0);
    expect(scores.speech).toBe(total((_, theirs) => theirs.length));
    expect(scores.diarizationErrorRate * scores.speech).toBeCloseTo(Math.min(...wrong), 9);
    expect(scores.missedSpeech * scores.speech).toBeCloseTo(
      total((ours, theirs) => Math.max(0, theirs.length - ours.length)),
      9,
    );
    expect(scores.missedSpeech + scores.falseAlarm + scores.confusion).toBeCloseTo(scores.diarizationErrorRate, 9);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

describe('eval', () => {
  const at = folderWith({
    'ref.rttm': `;; a comment\nSPKR-INFO my_call 1 <NA> <NA> <NA> unknown Ann <NA>\n${rttm(['my_call', 0, 6, 'Ann'], ['my_call', 4, 8, 'Bo'], ['b', 0, 10, 'Bo'])}`,
    'result.rttm': rttm(['my_call', 0, 7, 'x'], ['my_call', 7, 9, 'y'], ['b', 0, 10, 'x'], ['other', 0, 1, 'x']),
    'result.csv':
      'path,start,end,speaker\nin/my call.wav,0,7,x\nin/my call.wav,7,9,y\nin/b.flac,0,10,x\nother.wav,0,1,x\nin/b.flac,10,12,',
    'half.rttm': rttm(['b', 0, 10, 'x']),
    'wrong.rttm': rttm(['c', 0, 10, 'x']),
    'bad.rttm': 'SPEAKER b 1 0 soon <NA> <NA> x <NA> <NA>',
  });
  const SCORES = {
    speech: 20,
    missedSpeech: 0.1,
    falseAlarm: 0.05,
    confusion: 0.05,
    diarizationErrorRate: 0.2,
    linkedErrorRate: 0.4,
  };

  test.each(['result.rttm', 'result.csv'])('scores %s against RTTM', async (name) => {
    for (const score of [evaluate, evaluateDiarization])
      expect(await score(at(name), at('ref.rttm'))).toEqual({ ...SCORES, recordings: 2, missing: 0, unlabelled: 1 });
  });

  test('prints the parts, with a collar that is the whole width', async () => {
    const { stdout } = await voicesort(['eval', 'result.rttm', 'ref.rttm', '--collar', '1'], { cwd: at() });
    expect(stdout).toMatch(/speech scored +15.00 s\ndiarization error rate +13.33%\n +missed speech +6.67%\n/);
  });

  test('counts a lost recording as missed, and refuses tables that do not belong together', async () => {
    expect(await evaluate(at('half.rttm'), at('ref.rttm'))).toMatchObject({ missedSpeech: 0.5, missing: 1 });
    await expect(evaluate(at('wrong.rttm'), at('ref.rttm'))).rejects.toThrow('no recording is in both');
    await expect(evaluate(at('bad.rttm'), at('ref.rttm'))).rejects.toThrow(/bad.rttm, line 1: .*"soon"/);
    await expect(evaluate(at('half.rttm'), at('ref.rttm'), { collar: -1 })).rejects.toThrow(UsageError);
  });
});

test('RTTM finds its recordings near it or among the inputs', async () => {
  const turns = rttm(['0-0', 0, 5, 'Ann'], ['1-0', 1, 4, 'Bo']);
  const at = folderWith({ ...voiceFiles(2, 3, 5), 'rttm/k.rttm': turns });
  expect(readResult(at('rttm/k.rttm')).map(({ path }) => path)).toEqual([at('audio/0-0.wav'), at('audio/1-0.wav')]);
  const { rows } = await cluster(at('audio'), { threads: 1, known: folderWith({ 'k.rttm': turns })('k.rttm') });
  expect(rows.map(({ speaker }) => speaker)).toEqual(['Ann', 'Ann', 'Ann', 'Bo', 'Bo', 'Bo']);
  const twice = folderWith({ 'k.rttm': turns, 'audio/a/0-0.wav': '', 'audio/b/0-0.wav': '', '1-0.wav': '' });
  expect(() => readResult(twice('k.rttm'))).toThrow(/"0-0" .* could be/);
});
