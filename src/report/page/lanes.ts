// Draws a recording: a strip of all of it, and under that a stretch with one lane for each speaker.
import { groupBy } from '../../files/identity.js';
import { colourOf } from './dom.js';
import type { Clip, Speaker } from './model.js';
import { type Pen, penFor } from './paint.js';
import { endOf, type Recording, startOf } from './recordings.js';
import { clock } from './words.js';

/** In CSS pixels. */
const STRIP = 16;
const RULER = 26;
const LANE = 22;
const NAMES = 96;
const TICKS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400];

export interface Lane {
  /** Unset for the lane that all the others share, with the turns that have no speaker. */
  speaker?: Speaker;
  turns: Clip[];
}

/** Those who speak most get a lane each, in the order of their ids, which edits do not change. */
export function lanesOf({ turns }: Recording, most: number): Lane[] {
  const lanes = [...groupBy(turns, ({ speaker }) => speaker)].flatMap(([speaker, turns]) =>
    speaker ? { speaker, turns, time: turns.reduce((sum, turn) => sum + endOf(turn) - startOf(turn), 0) } : [],
  );
  const own = lanes.sort((a, b) => b.time - a.time).slice(0, lanes.length > most ? most - 1 : most);
  const named = new Set<Speaker | undefined>(own.map(({ speaker }) => speaker));
  const rest = turns.filter(({ speaker }) => !named.has(speaker));
  return [...own.sort((a, b) => a.speaker.id - b.speaker.id), ...(rest.length > 0 ? [{ turns: rest }] : [])];
}

export class Lanes {
  lanes: Lane[] = [];
  /** The stretch in view, in seconds. */
  from = 0;
  span = 1;
  private length = 1;

  constructor(private readonly canvas: HTMLCanvasElement) {}

  /** Pixels to the second, in the lanes. */
  get scale(): number {
    return (this.canvas.clientWidth - NAMES) / this.span;
  }

  /** Shows as much of the wanted stretch as there is. */
  frame(from: number, span = this.span, length = this.length): void {
    this.length = Math.max(1, length);
    this.span = Math.min(this.length, Math.max(5, span));
    this.from = Math.max(0, Math.min(this.length - this.span, from));
  }

  /** What is at a point of the canvas. */
  at(x: number, y: number): { time: number; inStrip: boolean; lane?: Lane } {
    if (y < STRIP + 4) return { time: (x / this.canvas.clientWidth) * this.length, inStrip: true };
    const lane = this.lanes[Math.floor((y - STRIP - RULER) / LANE)];
    return { time: this.from + Math.max(0, x - NAMES) / this.scale, inStrip: false, lane };
  }

  paint(marked: (turn: Clip) => boolean, playhead?: number): void {
    const { canvas, lanes, from, span, scale } = this;
    const [width, height] = [canvas.clientWidth, STRIP + RULER + LANE * lanes.length];
    canvas.style.height = `${height}px`;
    const pen = penFor(canvas, { width, height });
    const { color: ink, borderColor: line, caretColor: faint, fontFamily } = getComputedStyle(canvas);
    const xOf = (time: number): number => NAMES + (time - from) * scale;
    Object.assign(pen, { font: `11px ${fontFamily}`, textBaseline: 'middle', strokeStyle: ink, lineWidth: 1.5 });
    this.paintStrip(pen, width, line, faint);

    const step = TICKS.find((seconds) => seconds * scale > 64) ?? span;
    for (let time = Math.ceil(from / step) * step; time <= from + span; time += step) {
      Object.assign(pen, { fillStyle: line }).fillRect(Math.round(xOf(time)), STRIP + 10, 1, height);
      if (xOf(time) + 44 < width)
        Object.assign(pen, { fillStyle: faint }).fillText(clock(time, 0), xOf(time) + 4, STRIP + 16);
    }
    for (const [i, { speaker, turns }] of lanes.entries()) {
      const top = STRIP + RULER + LANE * i;
      const name = speaker?.name ?? (turns.some((turn) => turn.speaker) ? 'others' : 'nobody');
      Object.assign(pen, { fillStyle: speaker ? ink : faint }).fillText(shortened(pen, name), 0, top + LANE / 2);
      const fill = filler(pen, faint);
      for (const turn of turns) {
        const [left, right] = [Math.max(NAMES, xOf(startOf(turn))), Math.min(width, xOf(endOf(turn)))];
        if (right <= left) continue;
        const box = [left, top + 3, right - left > 3 ? right - left - 1 : right - left, LANE - 6] as const;
        pen.globalAlpha = turn.doubtful || !turn.speaker ? 0.4 : 1;
        fill(turn).fillRect(...box);
        pen.globalAlpha = 1;
        if (marked(turn)) pen.strokeRect(...box);
      }
    }
    if (playhead === undefined) return;
    pen.fillStyle = ink;
    pen.fillRect((playhead / this.length) * width - 1, 0, 2, STRIP);
    if (playhead >= from) pen.fillRect(xOf(playhead) - 1, STRIP + RULER - 4, 2, height);
  }

  private paintStrip(pen: Pen, width: number, ground: string, faint: string): void {
    const [scale, fill] = [width / this.length, filler(pen, faint)];
    Object.assign(pen, { fillStyle: ground }).fillRect(0, 3, width, STRIP - 6);
    for (const { turns } of this.lanes) {
      for (const turn of turns)
        fill(turn).fillRect(scale * startOf(turn), 3, scale * (endOf(turn) - startOf(turn)), STRIP - 6);
    }
    if (this.span < this.length)
      pen.strokeRect(scale * this.from + 1, 1, Math.max(2, scale * this.span - 2), STRIP - 2);
  }
}

/** Gives the pen a turn's colour. Setting a colour is slow, so that is done only when the speaker changes. */
function filler(pen: Pen, nobody: string): (turn: Clip) => Pen {
  let last: Speaker | undefined | null = null;
  return ({ speaker }) => {
    if (speaker !== last) pen.fillStyle = speaker ? colourOf(speaker) : nobody;
    last = speaker;
    return pen;
  };
}

function shortened(pen: Pen, name: string): string {
  const letters = [...name].slice(0, 30);
  while (pen.measureText(`${letters.join('')}…`).width > NAMES - 4) letters.pop();
  return letters.join('') === name ? name : `${letters.join('')}…`;
}
