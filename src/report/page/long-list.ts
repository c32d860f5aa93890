import { el, focus, refill } from './dom.js';

/** Rows are drawn in blocks of this many: the block at the top of the view, one before it, and two after. */
const BLOCK = 30;

/** A scrolling list of any length, of which only the rows near the view are in the document. */
export class LongList<T> {
  private items: readonly T[] = [];
  private first = 0;

  constructor(
    private readonly parent: HTMLElement,
    /** In CSS pixels. */
    private readonly rowHeight: number,
    private readonly rowOf: (item: T) => HTMLElement,
  ) {
    parent.style.setProperty('--row', `${rowHeight}px`);
    parent.addEventListener('scroll', () => {
      if (this.firstWanted() !== this.first) this.draw();
    });
  }

  show(items: readonly T[]): void {
    this.items = items;
    this.draw();
  }

  /** Brings the item into view: at the edge if it is just out of sight, or else in the middle. */
  reveal(item: T, focusing = false): void {
    const { parent, rowHeight } = this;
    const at = this.items.indexOf(item);
    if (at < 0) return;
    const [top, room] = [at * rowHeight, parent.clientHeight - rowHeight];
    const nearest = Math.min(top, Math.max(parent.scrollTop, top - room));
    parent.scrollTop = Math.abs(nearest - parent.scrollTop) > 2 * rowHeight ? top - room / 2 : nearest;
    if (this.firstWanted() !== this.first) this.draw();
    if (focusing) focus(parent.querySelectorAll('li')[at - this.first]?.querySelector<HTMLElement>('button:enabled'));
  }

  private firstWanted(): number {
    const top = Math.min(this.parent.scrollTop / this.rowHeight, this.items.length);
    return BLOCK * Math.max(0, Math.floor(top / BLOCK) - 1);
  }

  private draw(): void {
    const { parent, items, rowHeight } = this;
    this.first = this.firstWanted();
    const list = el('ul', {}, ...items.slice(this.first, this.first + 4 * BLOCK).map(this.rowOf));
    Object.assign(list.style, { height: `${items.length * rowHeight}px`, paddingTop: `${this.first * rowHeight}px` });
    refill(parent, list);
  }
}
