import { Application, createDecoder, createEncoder, DecoderCtl, Signal } from 'libopus-wasm';
import { expect, test } from 'vitest';
import { synthesise, VOICES } from '../../src/demo/synthesiser.js';
import { SilkDecoder } from '../../src/numeric/silk/decoder.js';
import { Random } from '../../src/random.js';
import { Arena } from '../../src/runtime/arena.js';
import { audioFolder, joined, melody, readAudio } from '../support/audio.js';
import { ogg, packed } from '../support/containers.js';

const arena = Arena.create();
const { save } = audioFolder();
const FORMAT = { sampleRate: 16000, channels: 1 };
const SPEECH = joined(...VOICES.slice(0, 3).map((voice, i) => synthesise(voice, i, 1.2)));

/** `change` may retune the encoder before each packet. */
async function encoded(samples, options = {}, change = () => {}) {
  const settings = { application: Application.Voip, signal: Signal.Voice, bitrate: 24000, frameSize: 320, ...options };
  const encoder = await createEncoder({ ...FORMAT, ...settings });
  const { frameSize } = settings;
  return Array.from({ length: Math.floor(samples.length / frameSize) }, (_, i) => {
    change(encoder, i);
    return encoder.encodeFloat(samples.subarray(i * frameSize, (i + 1) * frameSize));
  });
}

async function byLibopus(packets, gain = 0) {
  const decoder = await createDecoder(FORMAT);
  decoder.decoderCtl(DecoderCtl.SetGain, gain);
  return joined(...packets.map((packet) => decoder.decodeFloat(packet)));
}

/** How far the error lies under the sound, in decibels. The codec's own noise is at about 15. */
function clearance(samples, expected) {
  expect(samples.length).toBe(expected.length);
  const energy = (values) => values.reduce((sum, value) => sum + value * value, 0);
  return 10 * Math.log10(energy(expected) / energy(samples.map((value, i) => value - expected[i])));
}

const random = new Random(0);
const SOUNDS = {
  speech: SPEECH,
  'clipped speech': SPEECH.map((value) => Math.max(-1, Math.min(1, 12 * value))),
  noise: Float32Array.from({ length: 32000 }, (_, i) => 0.3 * random.normal() * Math.sin(i / 900) ** 4),
  music: melody(3),
};

test.each(Object.keys(SOUNDS))(
  "the SILK kernel gives libopus's samples on %s, at any rate and packet length",
  async (name) => {
    for (const [frameSize, bitrate] of [
      [320, 12000],
      [320, 40000],
      [640, 16000],
      [960, 24000],
    ]) {
      const packets = await encoded(SOUNDS[name], { frameSize, bitrate });
      const { samples, lastPacket } = new SilkDecoder(arena, 1).decode(packets);
      expect(lastPacket).toBe(frameSize);
      expect(clearance(samples, await byLibopus(packets))).toBe(Infinity);
    }
  },
);

test('any bytes give bounded sound, or are declined', () => {
  let taken = 0;
  for (let i = 0, decoder = new SilkDecoder(arena, 1); i < 3000; i++) {
    const packet = Uint8Array.from({ length: random.below(40) }, (_, k) =>
      k === 0 ? 8 * (9 + (i % 3)) : random.below(256),
    );
    const sound = decoder.decode([packet]);
    if (!sound) decoder = new SilkDecoder(arena, 1);
    else if (sound.samples.every((value) => Math.abs(value) <= 1)) taken++;
    else expect.unreachable(`packet ${i} is out of range`);
  }
  expect(taken).toBeGreaterThan(500);
});

test.each([
  ['never', () => {}],
  ['to the transform codec', (encoder) => [encoder.setSignal(Signal.Music), encoder.setBitrate(96000)]],
  ['to padded packets', (encoder) => encoder.setVbr(false)],
  ['to repeating its frames', (encoder) => [encoder.setFec(true), encoder.setPacketLossPercent(20)]],
])('a file whose encoder changes %s sounds as in libopus, at its gain', async (name, change) => {
  const packets = await encoded(SPEECH, {}, (encoder, i) => i === 70 && change(encoder));
  expect(new SilkDecoder(arena, 1).decode(packets) !== undefined).toBe(name === 'never');
  const head = packed(false, 'OpusHead', [1, 1], [1, 1], [0, 2], [16000, 4], [-1000, 2], [0, 1]);
  const { channels } = await readAudio(save('a.opus', ogg([head, packed(false, 'OpusTags'), ...packets], 1, 3)));
  expect(clearance(channels[0], await byLibopus(packets, -1000))).toBeGreaterThan(30);
});
