import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { encodeWav } from '../../src/audio/encode.js';
import { synthesise, VOICES } from '../../src/demo/synthesiser.js';
import { audioFolder, readAudio, scan } from '../support/audio.js';
import { converter } from '../support/ffmpeg.js';

const { folder, save } = audioFolder();
const plain = save('plain.wav', encodeWav(synthesise(VOICES[1], 1, 4), 16000));
const clip = converter(folder)(plain, 'clip.wma');
const real = `${execFileSync('sh', ['-c', 'command -v ffmpeg'], { encoding: 'utf8' }).trim()} "$@"`;
const PART = `${real} 2>/dev/null | head -c 90000`;
afterEach(() => vi.unstubAllEnvs());

/** Puts a script in ffmpeg's place, which goes on to the real one unless it exits. */
function standIn(script) {
  chmodSync(save('ffmpeg', `#!/bin/sh\n${script}\nexec ${real}\n`), 0o755);
  vi.stubEnv('PATH', `${folder}:${process.env.PATH}`);
}

const TROUBLES = [
  [`${PART}; exit 255`, 'it was stopped by a signal'],
  [`${PART}; kill -KILL $$`, 'it was killed'],
  ['kill -HUP $$', 'it was stopped by SIGHUP'],
  [`${PART}; echo 'Error while filtering: Cannot allocate memory' >&2; exit 1`, 'Cannot allocate memory'],
  ['echo "ffmpeg: error while loading shared libraries: libx.so" >&2; exit 127', 'shared libraries'],
  ['kill -SEGV $$', 'SIGSEGV'],
  ['exit 1', 'exit status 1'],
];

test.each([...TROUBLES, ['kill -STOP $$']])('an ffmpeg that does `%s` once loses nothing', async (script) => {
  const expected = await readAudio(clip);
  standIn(`if mkdir ${join(folder, 'ran')} 2>/dev/null; then ${script}; fi`);
  const actual = await readAudio(clip);
  rmSync(join(folder, 'ran'), { recursive: true });
  expect(actual).toEqual(expected);
});

test.each([...TROUBLES, ['echo "Unknown encoder" >&2; exit 1', 'Unknown encoder']])(
  'an ffmpeg that always does `%s` stops the run',
  async (script, cause) => {
    standIn(script);
    await expect(scan([clip, plain])).rejects.toThrow(
      new RegExp(`ffmpeg keeps failing, last on .*clip.wma: .*${cause}`),
    );
  },
);

test('an ffmpeg that cannot be started stops the run', async () => {
  chmodSync(save('ffmpeg', ''), 0o644);
  vi.stubEnv('PATH', folder);
  await expect(scan([clip, plain])).rejects.toThrow('it did not start (EACCES)');
});

test.each([`${PART}; kill -SEGV $$`, 'exec sleep 60'])(
  'an ffmpeg that does `%s` on one file alone costs that file',
  async (script) => {
    standIn(`case "$*" in *clip.wma*) ${script};; esac`);
    expect((await scan([clip, plain])).clips.map(({ status }) => status)).toEqual([
      'ffmpeg crashed or hung on it',
      'ok',
    ]);
  },
  120_000,
);
