import { OK, type ResultRow, type ScannedClip } from '../clip.js';
import { readText } from '../files/files.js';
import type { LabelledClip } from '../files/identity.js';
import type { Row } from './columns.js';
import { readTable } from './table.js';

/** Reads a `path,speaker` table, rows with an empty speaker included. Paths come back absolute. */
export function readLabels(path: string): LabelledClip[] {
  const spell = speller();
  return readTable(readText(path), ['speaker'], (row) =>
    Object.assign(row.clip(), { speaker: spell(row.text('speaker')) }),
  );
}

/** Names that look the same are one speaker, in the spelling that comes first. */
function speller(): (name: string) => string {
  const spellings = new Map<string, string>();
  return (name) => {
    const look = name.normalize().replaceAll('\u00a0', ' ');
    const spelling = spellings.get(look) ?? name;
    spellings.set(look, spelling);
    return spelling;
  };
}

/** Reads a result as CSV or JSON Lines. Only `path` and `speaker` are needed; a row is `ok` when it has a speaker. */
export function readResult(path: string): ResultRow[] {
  const spell = speller();
  return readTable(readText(path), ['speaker'], (row) => {
    const speaker = spell(row.text('speaker'));
    const clip: ResultRow = Object.assign(scannedClip(row), { speaker, runnerUp: spell(row.text('runnerUp')) });
    if (speaker) clip.status = OK;
    else if (clip.status === OK) clip.status = 'no speaker';
    const confidence = row.number('confidence');
    if (confidence !== undefined) clip.confidence = confidence;
    return clip;
  });
}

export function scannedClip(row: Row): ScannedClip {
  const status = row.text('status') || OK;
  return Object.assign(row.clip(), {
    status,
    duration: row.number('duration') ?? 0,
    speech: row.number('speech') ?? 0,
  });
}
