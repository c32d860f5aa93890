import { type Cell, guardCell } from '../../formats/csv.js';
import type { Clip } from './model.js';

const PARTS = ['start', 'end', 'channel', 'id'] as const;

/** The corrected result. Its paths are absolute, since the browser chooses where it is saved. */
export function correctedCsv(clips: readonly Clip[], headings: readonly string[]): string {
  const parts = PARTS.filter((part) => clips.some((clip) => clip[part] !== undefined));
  const header = ['path', 'speaker', 'confidence', 'status', ...parts, 'runner_up', 'duration', 'speech', ...headings];
  const rows = clips.map((clip): Cell[] => [
    clip.folder.path + clip.file,
    clip.speaker?.name,
    clip.speaker && clip.confidence,
    clip.status,
    ...parts.map((part) => clip[part]),
    clip.runnerUp?.name,
    clip.duration,
    clip.speech,
    ...(clip.cells ?? []),
  ]);
  return [header, ...rows].map((cells) => `${cells.map(written).join(',')}\n`).join('');
}

function written(cell: Cell): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  const text = guardCell(cell);
  return /[",;\t\r\n]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
