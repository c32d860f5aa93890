import { duplicates, type Fault, type Name, nameFaults } from '../audit/faults.js';
import { type Clip, OK, type ResultRow, type ScannedClip } from '../clip.js';
import { loadEmbedder } from '../embedding/models.js';
import { VoicesortError } from '../errors.js';
import { clipKey, compareClips, compareText, describeClip, groupBy, type Place } from '../files/identity.js';
import { partColumns } from '../formats/columns.js';
import { clipOf, type Label, type LabelTable, loadLabels, namedRows } from '../inputs/labels.js';
import { row } from '../numeric/matrix.js';
import type { Finding } from '../report/findings.js';
import { type Engine, withEngine } from '../runtime/engine.js';
import { contextOf } from '../search/context.js';
import { rounded, scoringOf } from '../search/scoring.js';
import { checkOutputs } from '../store/output.js';
import { type Layout, type TableOptions, writeTable } from '../store/write-table.js';
import { embedAudio } from './embed-audio.js';
import type { AudioOptions } from './options.js';
import { type Summary, summarise } from './summary.js';

export interface AuditOptions extends Omit<AudioOptions, 'turns' | 'segment' | 'channel'>, TableOptions {
  /** Also writes a page for hearing and settling the findings to this HTML file. */
  report?: string;
}

export interface AuditRow extends Place {
  finding: Fault['kind'] | 'unchecked';
  /** Empty where the finding concerns a whole speaker. */
  path: string;
  id?: string;
  speaker: string;
  /** The likely right name, the person's other name, the clip that this one copies, or why it is unchecked. */
  other: string;
  probability: number;
  /** Given several tables: those of `speaker` and of `other`. */
  table?: string;
  otherTable?: string;
}

export interface AuditResult {
  /** By kind, and then the likeliest first. */
  rows: AuditRow[];
  summary: Summary & { speakers: number; findings: Record<AuditRow['finding'], number> };
}

const KINDS = ['in-several-tables', 'shared-name', 'same-person', 'wrong-name', 'duplicate', 'unchecked'] as const;

export const AUDIT_LAYOUT: Layout<AuditRow> = (rows, written) => ({
  finding: (row) => row.finding,
  path: (row) => row.path && written(row.path),
  speaker: (row) => row.speaker,
  other: (row) => (row.finding === 'duplicate' ? written(row.other) : row.other),
  probability: (row) => row.probability,
  ...partColumns(rows),
  ...(rows.some(({ table }) => table) && {
    table: (row: AuditRow) => row.table,
    other_table: (row: AuditRow) => row.otherTable,
  }),
});

/** A row of a table, and what became of its clip. */
interface Entry {
  label: Label;
  name: number;
  clip: ScannedClip;
  vector?: Float32Array;
}

async function readTables(tables: readonly LabelTable[]) {
  const names: Name[] = [];
  const labels: Pick<Entry, 'label' | 'name'>[] = [];
  const sources: string[] = [];
  for (const [table, given] of tables.entries()) {
    const loaded = await loadLabels(given, { name: `table ${table + 1}` });
    sources.push(loaded.source);
    const speakers = [...groupBy(namedRows(loaded), ({ speaker }) => speaker)].sort(([a], [b]) => compareText(a, b));
    for (const [text, rows] of speakers) {
      for (const label of rows) labels.push({ label, name: names.length });
      names.push({ table, text });
    }
  }
  return { names, sources, labels: labels.sort((a, b) => compareClips(a.label, b.label)) };
}

/** A clip that is listed more than once is read once. */
async function embedLabels(engine: Engine, labels: Pick<Entry, 'label' | 'name'>[], options: AuditOptions) {
  const repeats = [...groupBy(labels, ({ label }) => clipKey(label)).values()];
  const clips = repeats.map(([{ label }], i): Clip => ({ ...clipOf(label), fault: label.fault, id: String(i) }));
  const model = await loadEmbedder(engine, options.model);
  const entries: Entry[][] = [];
  for (const { clips: scanned, vectors } of await embedAudio(engine, clips, model, options)) {
    for (const clip of scanned) {
      const vector = clip.row === undefined ? undefined : row(vectors, clip.row);
      entries[Number(clip.id)] = repeats[Number(clip.id)].map((entry) => ({ ...entry, clip, vector }));
    }
  }
  return { model, entries: entries.flat() };
}

function placeOf({ path, start, end, channel, id }: Label): Place & { id?: string } {
  return {
    path,
    ...Object.fromEntries(Object.entries({ start, end, channel, id }).filter(([, value]) => value !== undefined)),
  };
}

function resultRow({ label, clip: { status, duration, speech } }: Entry): ResultRow {
  const named = status === OK ? { speaker: label.speaker, confidence: label.confidence ?? 1 } : { speaker: '' };
  return { ...placeOf(label), extra: label.extra, status, duration, speech, runnerUp: '', ...named };
}

/** The stages of `audit`, in order. */
export function runAudit(tables: readonly LabelTable[], options: AuditOptions): Promise<AuditResult> {
  const started = performance.now();
  const { output, report } = options;
  return withEngine(options, async (engine) => {
    engine.warm(engine.threads);
    const { names, sources, labels } = await engine.stage('read tables', () => readTables(tables));
    const read = [...sources, options.model ?? '', ...labels.map(({ label }) => label.path)];
    checkOutputs([output ?? [], report ?? []].flat(), read);
    const { model, entries } = await embedLabels(engine, labels, options);
    const usable = entries.filter(({ vector }) => vector);
    if (usable.length === 0) {
      const { clip } = entries[0];
      throw new VoicesortError(
        `none of the clips in ${sources.join(', ')} can be used; ${describeClip(clip)}: ${clip.status}`,
      );
    }
    const vectors = engine.arena.matrix(usable.length, model.dimension);
    for (const [i, { vector = [] }] of usable.entries()) row(vectors, i).set(vector);

    const faults = await engine.stage('check', async () => {
      const voices = { vectors, clips: usable.map(({ clip }) => clip) };
      const context = await contextOf(engine, engine.arena, voices, model.calibration);
      const naming = { names, nameOf: Int32Array.from(usable, ({ name }) => name) };
      const misnamed = await nameFaults(engine, context, naming, scoringOf(model.calibration));
      return misnamed.concat(await duplicates(engine, context, naming));
    });
    const tablesOf = (name: number, other?: number): Pick<AuditRow, 'table' | 'otherTable'> =>
      tables.length === 1
        ? {}
        : { table: sources[names[name].table], otherTable: other === undefined ? '' : sources[names[other].table] };
    const findings = faults.map(({ kind, name, clip, otherName, otherClip, probability }): AuditRow & Finding => ({
      finding: kind,
      ...(clip === undefined ? { path: '' } : placeOf(usable[clip].label)),
      speaker: names[name].text,
      other: otherClip === undefined ? (names[otherName ?? -1]?.text ?? '') : describeClip(usable[otherClip].label),
      probability: rounded(probability),
      ...tablesOf(name, otherName),
    }));
    const unchecked = entries
      .filter(({ vector }) => !vector)
      .map(
        ({ label, name, clip }): AuditRow => ({
          finding: 'unchecked',
          ...placeOf(label),
          speaker: label.speaker,
          other: clip.status,
          probability: 1,
          ...tablesOf(name),
        }),
      );
    const ofKind = (kind: string): AuditRow[] => [...findings, ...unchecked].filter(({ finding }) => finding === kind);
    const rows = KINDS.flatMap((kind) => ofKind(kind).sort((a, b) => b.probability - a.probability));

    await engine.stage('write', () => writeTable(AUDIT_LAYOUT, rows, options));
    if (report) {
      const { writeReport } = await import('../report/write.js');
      await engine.stage('report', () => writeReport(engine, report, entries.map(resultRow), vectors, findings));
    }
    const counts = Object.fromEntries(
      KINDS.map((kind) => [kind, ofKind(kind).length]),
    ) as AuditResult['summary']['findings'];
    const summary = summarise(
      entries.map(({ clip }) => clip),
      engine,
      started,
    );
    return { rows, summary: { ...summary, speakers: names.length, findings: counts } };
  });
}
