import { el, focus, refill } from './dom.js';

/** At least this many rows are drawn on each side of the view, and the list is drawn again after so many. */
const BLOCK = 10;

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
    addEventListener('resize', () => this.draw());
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
    const count = Math.ceil(innerHeight / rowHeight) + 3 * BLOCK;
    const list = el('ul', {}, ...items.slice(this.first, this.first + count).map(this.rowOf));
    Object.assign(list.style, { height: `${items.length * rowHeight}px`, paddingTop: `${this.first * rowHeight}px` });
    refill(parent, list);
  }
}
