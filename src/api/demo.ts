import { mkdir, mkdtemp, readdir, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { encodeWav } from '../audio/encode.js';
import { synthesise, VOICES } from '../demo/synthesiser.js';
import { VoicesortError } from '../errors.js';
import { fileError } from '../files/files.js';
import { csvTable } from '../formats/csv.js';
import { Random } from '../random.js';
import { SAMPLE_RATE } from '../speech/settings.js';
import { writeAtomically } from '../store/output.js';

const CLIPS_PER_VOICE = 8;

/** Writes synthetic voices to `audio/` in a new or empty folder, with their true labels in `labels.csv`. */
export async function writeDemo(chosen?: string): Promise<{ folder: string; voices: number; clips: number }> {
  const folder = chosen ?? (await mkdtemp(join(tmpdir(), 'voicesort-demo-')));
  const random = new Random(1);
  // Shuffled, so that the names say nothing about the voices.
  const clips = Array.from(random.permutation(VOICES.length * CLIPS_PER_VOICE), (drawn, index) => ({
    path: `audio/clip-${String(index + 1).padStart(2, '0')}.wav`,
    voice: drawn % VOICES.length,
  }));
  try {
    await mkdir(folder, { recursive: true });
    if ((await readdir(folder)).length > 0) throw new VoicesortError(`${folder} is not empty; name a new folder`);
    await mkdir(join(folder, 'audio'));
    for (const [seed, { path, voice }] of clips.entries()) {
      await writeFile(
        join(folder, path),
        encodeWav(synthesise(VOICES[voice], seed, random.between(4, 7)), SAMPLE_RATE),
      );
    }
  } catch (error) {
    throw fileError('write', folder, error);
  }
  const labels = csvTable(['path', 'speaker'], clips, ({ path, voice }) => [path, `synthetic-${voice + 1}`]);
  await writeAtomically(join(folder, 'labels.csv'), labels);
  return { folder, voices: VOICES.length, clips: clips.length };
}
