// Tables that give clips speakers: CSV, TSV, JSON Lines, RTTM and Kaldi's `utt2spk`.
import { basename, dirname, join } from 'node:path';
import { OK, type ResultRow, type ScannedClip } from '../clip.js';
import { readText, statOf } from '../files/files.js';
import { readKaldi, readKaldiMap } from './kaldi-input.js';
import type { Row } from './row.js';
import { isRttm, readRttm } from './rttm.js';
import { readTable } from './table.js';

export const NO_SPEAKER = 'no speaker';

/**
 * Only `path` and `speaker` are needed; a row is `ok` when it has a speaker. The paths of an RTTM only stand in for
 * its recordings. `lenient` passes over odd cells in the columns that labels do without.
 */
export function readSpeakerRows(path: string, lenient = false): { rows: ResultRow[]; rttm: boolean } {
  const folder = basename(path) === 'utt2spk' ? dirname(path) : path;
  if (statOf(join(folder, 'wav.scp'))) return { rows: kaldiRows(folder), rttm: false };
  const file = readText(path);
  if (isRttm(file)) return { rows: readRttm(file), rttm: true };
  const spell = speller();
  return { rows: readTable(file, ['speaker'], (row) => resultRow(row, spell, lenient)), rttm: false };
}

function resultRow(row: Row, spell: (name: string) => string, lenient: boolean): ResultRow {
  const speaker = spell(row.text('speaker'));
  const clip: ResultRow = Object.assign(scannedClip(row, lenient), { speaker, runnerUp: spell(row.text('runnerUp')) });
  if (speaker) clip.status = OK;
  else if (clip.status === OK) clip.status = NO_SPEAKER;
  const confidence = lenient && !/\d/.test(row.text('confidence')) ? undefined : row.number('confidence');
  if (confidence !== undefined) clip.confidence = confidence;
  // Other programs' tables have flags under this heading.
  if (row.has('start') && row.has('confidence') && /^\d/.test(row.text('overlap'))) Object.assign(clip, turnCells(row));
  return clip;
}

export function turnCells(row: Row): Pick<ScannedClip, 'overlap' | 'possibleChanges'> {
  return { overlap: row.number('overlap'), possibleChanges: row.numbers('possibleChanges') };
}

function kaldiRows(folder: string): ResultRow[] {
  const speakers = readKaldiMap(join(folder, 'utt2spk'));
  return readKaldi(join(folder, 'wav.scp')).clips.map((clip) => {
    const speaker = speakers.get(clip.id) ?? '';
    return { ...clip, speaker, status: speaker ? OK : NO_SPEAKER, runnerUp: '', duration: 0, speech: 0 };
  });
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

export function scannedClip(row: Row, lenient = false): ScannedClip {
  const seconds = (column: 'duration' | 'speech'): number =>
    (lenient ? Math.max(0, Number(row.text(column))) : row.number(column)) || 0;
  const clip = row.clip('label') as ScannedClip;
  const duration = seconds('duration');
  // SpeechBrain gives the length of the whole recording.
  const length = clip.end === undefined ? duration : clip.end - (clip.start ?? 0);
  clip.status = row.text('status') || OK;
  clip.duration = length >= 0 && duration > length + 0.01 ? Number(length.toFixed(6)) : duration;
  clip.speech = seconds('speech');
  return clip;
}
