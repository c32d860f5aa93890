// The edits, their undoing and redoing, and their place in the browser's storage.
import type { ReportData } from '../data.js';
import { carryOver, type Ledger, ledgerOf } from './ledger.js';
import { applyEdits, type Edit, type Model } from './model.js';
import { numberIn } from './names.js';

interface State {
  edits: Edit[];
  /** How many of the edits are in force. The others can be redone. */
  done: number;
  /** How many were in force at the last download, or −1 if that state cannot be reached any more. */
  downloaded: number;
  absent?: Ledger;
}

interface Stored extends State {
  /** The result that `edits` refer to. */
  id: string;
  /** Its speakers' names, without the numbered ones. */
  names: string[];
  ledger: Ledger;
}

export class History {
  model: Model;
  /** Whether the browser has refused to store the edits. */
  unsaved = false;
  /** Whether the edits were made on another result. */
  carried = false;
  readonly key: string;
  private state: State = { edits: [], done: 0, downloaded: 0 };

  /** `storage` is a function because even looking at `localStorage` can throw. */
  constructor(
    private readonly data: ReportData,
    private readonly storage: () => Pick<Storage, 'getItem' | 'setItem'>,
  ) {
    // Some browsers give all local files one storage.
    this.key = `voicesort-edits-2:${data.page}`;
    this.model = applyEdits(data, []);
    this.load();
  }

  get count(): number {
    return this.state.done;
  }

  get toUndo(): Edit | undefined {
    return this.state.edits[this.state.done - 1];
  }

  get toRedo(): Edit | undefined {
    return this.state.edits[this.state.done];
  }

  /** Whether the last download, or else the result itself, is what the page shows. */
  get isDownloaded(): boolean {
    return this.state.done === this.state.downloaded;
  }

  add(edit: Edit): void {
    const { edits, done, downloaded } = this.state;
    this.change({
      edits: [...edits.slice(0, done), edit],
      done: done + 1,
      downloaded: downloaded > done ? -1 : downloaded,
    });
  }

  /** Undoes with −1, and redoes with 1. */
  step(by: number): void {
    this.change({ done: this.state.done + by });
  }

  markDownloaded(): void {
    if (!this.isDownloaded) this.change({ downloaded: this.state.done });
  }

  load(): void {
    try {
      const stored: Stored | null = JSON.parse(this.storage().getItem(this.key) ?? 'null');
      if (stored) this.apply(stored.id === this.data.id ? stored : this.carry(stored));
    } catch {
      this.apply({ edits: [], done: 0, downloaded: 0 });
    }
  }

  /** Nothing is written until the next edit, so merely looking at another result loses nothing. */
  private carry({ ledger, names, done, downloaded }: Stored): State {
    this.apply({ edits: [], done: 0, downloaded: 0 });
    const seen = new Set([...names, ...ledger.entries.map(({ name }) => name)]);
    const isNewer = (name: string): boolean => done === downloaded && numberIn(name) === undefined && !seen.has(name);
    const { steps, absent } = carryOver(ledger, this.model, isNewer);
    for (const { key } of this.data.findings) if (ledger.dismissed.includes(key)) steps.push({ dismiss: key });
    const edits = steps.length > 0 ? [{ says: 'Carried over your edits from the earlier result', steps }] : [];
    this.carried = edits.length > 0;
    return { edits, done: edits.length, downloaded: done === downloaded ? edits.length : 0, absent };
  }

  private apply({ edits, done, downloaded, absent }: State): void {
    this.state = { edits, done, downloaded, absent };
    this.model = applyEdits(this.data, edits.slice(0, done), this.model.clips);
  }

  private change(changes: Partial<State>): void {
    this.apply({ ...this.state, ...changes });
    const names = this.data.speakers.map(({ name }) => name).filter((name) => numberIn(name) === undefined);
    const stored: Stored = { ...this.state, id: this.data.id, names, ledger: ledgerOf(this.model, this.state.absent) };
    try {
      this.storage().setItem(this.key, JSON.stringify(stored));
      this.unsaved = false;
    } catch {
      this.unsaved = true;
    }
  }
}
