import type { Disc } from './data.js';

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** The radius for one clip. Coordinates are rounded to whole numbers. */
const UNIT = 100;

/** The area is in step with the number of clips. */
export const radiusFor = (clips: number): number => UNIT * Math.sqrt(clips);
/** With the room that a disc keeps free around it. */
export const spaced = (radius: number): number => 1.1 * radius + 0.5 * UNIT;

/** Points for one `step` after another lie evenly around the centre. */
export function spiral({ x, y }: Disc, distance: number, step: number): { x: number; y: number } {
  return { x: x + distance * Math.cos(step * GOLDEN_ANGLE), y: y + distance * Math.sin(step * GOLDEN_ANGLE) };
}

/** Discs that do not overlap, found through a grid of square cells. */
export class Discs {
  private readonly cells = new Map<number, Disc[]>();

  constructor(private readonly cellSize: number) {}

  /** Adds a disc at the first free place on a spiral around the one that it wants. */
  place(wanted: Disc): Disc {
    const { radius } = wanted;
    for (let step = 0; ; step++) {
      // The turns widen, so that a small disc soon gets out from under a huge one.
      const disc = { ...spiral(wanted, 0.5 * radius * Math.sqrt(step) * (1 + step / 100), step), radius };
      if (this.keysUnder(disc).some((key) => this.cells.get(key)?.some((other) => overlap(disc, other)))) continue;
      this.add(disc);
      return disc;
    }
  }

  add(disc: Disc): void {
    for (const key of this.keysUnder(disc)) this.cells.set(key, [...(this.cells.get(key) ?? []), disc]);
  }

  private keysUnder({ x, y, radius }: Disc): number[] {
    const cell = (value: number): number => Math.floor(value / this.cellSize);
    const keys: number[] = [];
    for (let i = cell(x - radius); i <= cell(x + radius); i++) {
      for (let j = cell(y - radius); j <= cell(y + radius); j++) keys.push(i * 2 ** 15 + j);
    }
    return keys;
  }
}

function overlap(a: Disc, b: Disc): boolean {
  return (a.x - b.x) ** 2 + (a.y - b.y) ** 2 < (a.radius + b.radius) ** 2;
}
