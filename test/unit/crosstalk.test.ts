import { expect, test } from 'vitest';
import { encodeWav } from '../../src/audio/encode.js';
import { synthesise, VOICES } from '../../src/demo/synthesiser.js';
import { Random } from '../../src/random.js';
import { ECHO } from '../../src/speech/frames.js';
import { expectClose } from '../support/arrays.js';
import { audioFolder, joined, scan } from '../support/audio.js';

const { save } = audioFolder();
const random = new Random(1);
const pause = (seconds) => new Float32Array(16000 * seconds);
const agent = joined(synthesise(VOICES[0], 1, 12), pause(5), synthesise(VOICES[0], 2, 3));
const caller = joined(pause(12.6), synthesise(VOICES[3], 3, 4), pause(3.4));
const sum = (a, b) => a.map((x, i) => x + b[i]);
const file = (name, ...channels) =>
  save(
    `${name}.wav`,
    encodeWav(
      channels.map((x) => x.map((v) => v + 5e-5 * random.normal())),
      16000,
    ),
  );

/** A copy through a line or a room. */
function leak(samples, { decibels, delay = 0, dullness = 0, thinness = 0, ringing = 0 }) {
  const out = new Float32Array(samples.length);
  let smooth = 0;
  for (let i = 16000 * delay + 1; i < out.length; i++) {
    const at = i - 16000 * delay;
    smooth = dullness * smooth + (1 - dullness) * (samples[at] - thinness * samples[at - 1]);
    out[i] = 10 ** (decibels / 20) * smooth + ringing * (out[i - 431] ?? 0);
  }
  return out;
}

test.each([
  { decibels: -30 },
  { decibels: -10 },
  { decibels: -20, delay: 0.25 },
  { decibels: -20, delay: 0.04, dullness: 0.9 },
  { decibels: -10, delay: 0.5, thinness: 0.95 },
  { decibels: -25, delay: 0.01, ringing: 0.6 },
])('an echo with %j is not speech', async (path) => {
  const leaky = file('leaky', sum(agent, leak(caller, path)), sum(caller, leak(agent, path)));
  const { clips, outputs } = await scan([file('left', agent), file('right', caller), leaky], { channel: 'each' });
  for (const side of [0, 1]) {
    expect(Math.abs(clips[2 + side].speech - clips[side].speech)).toBeLessThan(0.3);
    expectClose(outputs[2 + side].mean, outputs[side].mean, 0.3);
  }
});

test('a channel or a part of one that holds only an echo is skipped', async () => {
  const echo = leak(agent, { decibels: -25, delay: 0.1 });
  const call = file('call', agent, sum(caller, echo));
  const parts = [
    { path: file('unanswered', agent, echo) },
    { path: call, start: 5, end: 7 },
    { path: call, start: 13, end: 15 },
  ];
  expect((await scan(parts, { channel: 2 })).clips.map(({ status }) => status)).toEqual([ECHO, ECHO, 'ok']);
});

test.each([
  ['the same voice', agent],
  ['the same voice, quieter and later', leak(agent, { decibels: -10, delay: 0.01, dullness: 0.3 })],
  ['the same voice in a ringing room', leak(agent, { decibels: -10, delay: 0.01, dullness: 0.6, ringing: 0.6 })],
  ['the same voice through a thin microphone', leak(agent, { decibels: 3, thinness: 0.9 })],
  ['a faint voice that talks at the same time', leak(synthesise(VOICES[3], 4, 20), { decibels: -30 })],
])('a second channel with %s loses nothing', async (_, second) => {
  const { clips } = await scan([file('left', agent), file('right', second), file('both', agent, second)], {
    channel: 'each',
  });
  for (const side of [0, 1]) expect(Math.abs(clips[2 + side].speech - clips[side].speech)).toBeLessThan(0.1);
});

test('segments of a long call lie where the channel speaks', async () => {
  const repeated = (samples) => joined(...Array(22).fill(samples));
  const path = file('long', repeated(agent), repeated(sum(caller, leak(agent, { decibels: -20, delay: 0.1 }))));
  const { clips } = await scan([path], { channel: 2, segment: 1 });
  expect(clips.length).toBeGreaterThan(50);
  for (const { start, end } of clips)
    for (const time of [start, end]) expect(Math.abs((time % 20) - 14.6)).toBeLessThan(2.1);
});
