import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { OK, type ResultRow } from '../clip.js';
import { compareClips, compareText, groupBy } from '../files/identity.js';
import { commonFolder } from '../files/paths.js';
import { cellOf, furtherColumns } from '../formats/columns.js';
import { type Matrix, row } from '../numeric/matrix.js';
import type { Arena } from '../runtime/arena.js';
import { branchesOf } from './branches.js';
import type { ClipData, Folder, ReportData, SpeakerData } from './data.js';
import { describeFindings, type Finding } from './findings.js';
import { placeClips, placeSpeakers } from './layout.js';
import { centresOf, cosineWith, mostAlike } from './likeness.js';

type Spot = [fit: number, x: number, y: number, branch: number];

/** What a page in `pageFolder` shows. `vectors` has a row for each of the `rows` that is `ok`, in the same order. */
export function describeResult(
  arena: Arena,
  rows: readonly ResultRow[],
  vectors: Matrix,
  findings: readonly Finding[],
  pageFolder: string,
): Omit<ReportData, 'id' | 'page' | 'title'> {
  const usable = rows.filter(({ status }) => status === OK);
  const { speakers, indexOf, spots } = describeSpeakers(arena, usable, vectors);
  const folderOf = ({ path }: ResultRow): string => (isAbsolute(path) ? dirname(path) : '');
  const sorted = rows.toSorted(compareClips);
  const folders = [...new Set(sorted.map(folderOf))];
  const folderIndex = indexer(folders);
  const further = Object.entries(furtherColumns(rows));
  const clips = sorted.map((clip): ClipData => {
    const { path, status, speaker, runnerUp, confidence = 1, duration, speech, start, end, channel, id } = clip;
    return [
      folderIndex(folderOf(clip)),
      basename(path),
      status,
      indexOf(speaker),
      indexOf(runnerUp),
      confidence,
      duration,
      speech,
      ...(spots.get(clip) ?? [0, 0, 0, 0]),
      {
        start,
        end,
        channel,
        id,
        cells: further.length > 0 ? further.map(([, get]) => cellOf(get(clip)) ?? '') : undefined,
      },
    ];
  });
  return {
    folders: describeFolders(folders, pageFolder),
    speakers,
    clips,
    findings: describeFindings(findings, sorted, indexOf),
    headings: further.map(([heading]) => heading),
  };
}

function describeSpeakers(
  arena: Arena,
  rows: ResultRow[],
  vectors: Matrix,
): { speakers: SpeakerData[]; indexOf: (name: string) => number; spots: Map<ResultRow, Spot> } {
  const groups = [...groupBy(rows.keys(), (at) => rows[at].speaker)];
  groups.sort(([a, first], [b, second]) => second.length - first.length || compareText(a, b));
  const [names, members] = [groups.map(([name]) => name), groups.map(([, own]) => own)];
  const indexOf = indexer(names);
  const centres = centresOf(arena, vectors, members);
  const rivals = members.map((own) => own.map((at) => indexOf(rows[at].runnerUp)));
  const alike = mostAlike(arena, centres, rivals);
  const counts = members.map((own) => own.length);
  const discs = placeSpeakers(arena, centres, counts);
  const spots = new Map<ResultRow, Spot>();
  const speakers = members.map((own, speaker): SpeakerData => {
    const { branchOf, gaps } = branchesOf(arena, vectors, own);
    for (const [i, point] of placeClips(arena, vectors, own, discs[speaker]).entries()) {
      spots.set(rows[own[i]], [cosineWith(arena, row(centres, speaker), row(vectors, own[i])), ...point, branchOf[i]]);
    }
    return { name: names[speaker], ...discs[speaker], alike: alike[speaker], gaps };
  });
  return { speakers, indexOf, spots };
}

function indexer(names: string[]): (name: string) => number {
  const indices = new Map(names.map((name, index) => [name, index]));
  return (name) => indices.get(name) ?? -1;
}

function describeFolders(folders: string[], pageFolder: string): Folder[] {
  const common = commonFolder(folders.filter(Boolean).map((folder) => join(folder, '_')));
  return folders.map((folder) => {
    if (!folder) return { path: '', label: '', urls: [] };
    const [path, inner] = [join(folder, sep), relative(common, folder)];
    const route = ['.', ...relative(pageFolder, folder).split(sep).filter(Boolean), ''];
    const urls = [route.map(encodeURIComponent).join('/'), pathToFileURL(path).href];
    return { path, label: inner && inner + sep, urls };
  });
}
