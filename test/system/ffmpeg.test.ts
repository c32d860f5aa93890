import { readFileSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { AudioError } from '../../src/audio/block.js';
import { encodeWav } from '../../src/audio/encode.js';
import { synthesise, VOICES } from '../../src/demo/synthesiser.js';
import { Random } from '../../src/random.js';
import { expectClose } from '../support/arrays.js';
import { audioFolder, mutate, readAudio, scan } from '../support/audio.js';
import { converter } from '../support/ffmpeg.js';

const { folder, save } = audioFolder();
const convert = converter(folder);
const voices = [1, 2].map((i) => synthesise(VOICES[i], i, 4));
const mono = save('mono.wav', encodeWav(voices[0], 16000));
const stereo = save('stereo.wav', encodeWav(voices, 16000));
afterEach(() => vi.unstubAllEnvs());

test.each([
  ['ms.wav', '-c:a adpcm_ms', 0.01],
  ['ima.wav', '-c:a adpcm_ima_wav', 0.01],
  ['best.flac', '-compression_level 12', 0],
  ['fast.flac', '-compression_level 0', 0],
  ['deep.flac', '-sample_fmt s32 -ar 96000', 0],
  ['flac.oga', '-c:a flac', 0],
  ['ulaw.aiff', '-c:a pcm_mulaw', 0],
  ['deep.aiff', '-c:a pcm_s24be', 0],
  ['alaw.wav', '-c:a pcm_alaw', 0],
  ['layer3.mp3', '-ar 44100', 1e-3],
  ['layer2.mp2', '-ar 32000', 1e-3],
  ['vorbis.ogg', '-c:a libvorbis', 1e-3],
])('%s decodes without ffmpeg to what ffmpeg reads', async (name, options, tolerance) => {
  const path = convert(stereo, name, options);
  const expected = await readAudio(convert(path, 'reference.wav', '-c:a pcm_f32le'));
  vi.stubEnv('PATH', '');
  const { sampleRate, channels } = await readAudio(path);
  expect([sampleRate, channels.length]).toEqual([expected.sampleRate, 2]);
  const length = 3.9 * sampleRate;
  for (const i of [0, 1])
    expectClose(channels[i].subarray(0, length), expected.channels[i].subarray(0, length), tolerance);
});

test('copies at other rates and in lossy formats give nearly the same frames', async () => {
  const copies = [
    convert(mono, 'a.wav', '-ar 44100 -ac 2'),
    convert(mono, 'b.wav', '-ar 48000 -c:a pcm_s24le'),
    convert(mono, 'c.mp3', '-ar 44100'),
    convert(mono, 'd.opus'),
    convert(mono, 'e.ogg', '-ar 44100 -q:a 5'),
    convert(mono, '-odd: "name" %d.m4a', '-ar 44100'),
    convert(mono, 'g.webm'),
    convert(mono, 'h.avi', '-f lavfi -i color=s=32x32:d=4 -ar 44100 -c:a mp3'),
  ];
  const { outputs } = await scan([mono, ...copies]);
  expect(outputs.length).toBe(9);
  for (const { mean, frames } of outputs) {
    expectClose(mean, outputs[0].mean, 0.5);
    expect(Math.abs(frames - outputs[0].frames)).toBeLessThan(10);
  }
});

test.each(['mp3', 'opus', 'ogg'])(
  '%s: no state passes between files, and joined or cut files are read',
  async (type) => {
    const first = readFileSync(convert(mono, `first.${type}`, '-ar 48000'));
    const second = readFileSync(convert(stereo, `second.${type}`));
    const before = await readAudio(save('before', first));
    const cut = await readAudio(save('cut', second.subarray(0, 0.7 * second.length)));
    expect(cut.channels[0].length / cut.sampleRate).toBeGreaterThan(1.5);
    expect(await readAudio(save('after', first))).toEqual(before);
    const { clips } = await scan([
      save('both', Buffer.concat([first, second])),
      save('twice', Buffer.concat([first, first])),
    ]);
    for (const { duration } of clips) expect(Math.abs(duration - 8)).toBeLessThan(0.2);
  },
);

test.each(['mp3', 'opus', 'ogg'])('damaged %s gives audio or a reason, and prints nothing', async (type) => {
  const original = readFileSync(convert(stereo, `whole.${type}`, '-t 1'));
  const printed = [vi.spyOn(console, 'log'), vi.spyOn(console, 'error')];
  const random = new Random(1);
  vi.stubEnv('PATH', '');
  for (let run = 0; run < 200; run++) {
    const outcome = await readAudio(save('damaged', mutate(random, original))).catch((error) => error);
    if (outcome instanceof Error) expect(outcome).toBeInstanceOf(AudioError);
  }
  for (const spy of printed) expect(spy).not.toHaveBeenCalled();
});

test('playlists do not lead ffmpeg to other files, even when they do not look like text', async () => {
  convert(mono, 'part.ts');
  const binary = `#${'\x01'.repeat(99)}\n`;
  const lists = [
    save('list.m4a', `ffconcat version 1.0\nfile mono.wav\n${binary}`),
    save('list.m3u8', `#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\npart.ts\n#EXT-X-ENDLIST\n${binary}`),
  ];
  expect((await scan(lists)).clips.map(({ status }) => status)).toEqual(['not audio', 'not audio']);
});

test('what ffmpeg cannot read gets its reason', async () => {
  const video = convert(mono, 'video.mp4', '-f lavfi -i color=s=32x32:d=1 -map 1 -c:v mpeg4');
  const cut = save('cut.m4a', readFileSync(convert(mono, 'whole.m4a')).subarray(0, 9000));
  const { clips } = await scan([video, cut]);
  expect(clips.map(({ status }) => status)).toEqual([
    'has no audio track',
    'not audio, or damaged (ffmpeg: moov atom not found)',
  ]);
});
