import { basename } from 'node:path';
import { readResult } from '../../src/index.js';
import { download, open, page } from './chromium.js';
import { folderWith } from './files.js';
import { reportOf, rowOf, tone } from './report.js';

export const text = (selector) => page.locator(selector).first().textContent();
export const choices = () => page.locator('#picker-choices .label').allTextContents();

/** Opens a report of `[file, speaker, more]` rows. The first file is a minute of sound, unless `files` are given. */
export async function show(clips, { findings, files = { [clips[0][0]]: tone(60) } } = {}) {
  const at = folderWith(files);
  const rows = clips.map(([file, speaker, more]) => rowOf(at(file), speaker, more));
  await reportOf(at('r.html'), rows, { findings: findings?.(at) });
  await open(at('r.html'));
}

/** So many clips of each person, in files that start with the person's letter. */
export const people = (speaker, sizes) =>
  Object.entries(sizes).flatMap(([person, size]) =>
    Array.from({ length: size }, (_, i) => [`${person}${10 + i}.wav`, speaker, { person }]),
  );

/** The first letters of each speaker's files in the downloaded table. */
export async function table() {
  const speakers = {};
  for (const { path, speaker } of readResult(await download()))
    speakers[speaker] = (speakers[speaker] ?? '') + basename(path)[0];
  return speakers;
}
