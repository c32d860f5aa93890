// Draws the map.
import type { Disc } from '../data.js';
import { colourOf } from './dom.js';
import type { Clip, Speaker } from './model.js';

/** A point of the map is at `left + scale · x`, `top + scale · y`, in CSS pixels. */
export interface View {
  width: number;
  height: number;
  left: number;
  top: number;
  scale: number;
}

/** Two opposite corners, in CSS pixels. */
export type Box = [x: number, y: number, otherX: number, otherY: number];

export type Pen = CanvasRenderingContext2D;

/** Dots with a smaller radius are drawn as squares, which look the same and are much quicker. */
const ROUND = 1.5;
const MOST_LABELS = 60;
const LINE = 14;

/** Clears a canvas and gives it the view's size. */
export function penFor(canvas: HTMLCanvasElement, { width, height }: Pick<View, 'width' | 'height'>): Pen {
  canvas.width = Math.max(1, width * devicePixelRatio);
  canvas.height = Math.max(1, height * devicePixelRatio);
  const pen = canvas.getContext('2d') as Pen;
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

/** The clips as a picture. That is slow to make when they are many, and quick to show again, shifted or scaled. */
export class Dots {
  private readonly canvas = document.createElement('canvas');

  constructor(
    readonly view: View,
    readonly speakers: readonly Speaker[],
  ) {
    const pen = penFor(this.canvas, view);
    for (const speaker of speakers) paintSpeaker(pen, view, speaker);
  }

  show(pen: Pen, { left, top, scale }: View): void {
    const { view } = this;
    const factor = scale / view.scale;
    pen.drawImage(
      this.canvas,
      left - factor * view.left,
      top - factor * view.top,
      factor * view.width,
      factor * view.height,
    );
  }
}

/** The speakers' names, and a ring around the selected one. */
export function paintMarks(pen: Pen, view: View, speakers: readonly Speaker[], selected?: Speaker): void {
  const { color: ink, backgroundColor: paper, fontFamily } = getComputedStyle(pen.canvas);
  Object.assign(pen, { strokeStyle: ink, lineWidth: 1.5 });
  for (const disc of selected?.discs ?? []) {
    circle(pen, onScreen(view, disc));
    pen.stroke();
  }
  Object.assign(pen, { font: `11px ${fontFamily}`, textAlign: 'center', lineJoin: 'round', lineWidth: 3 });
  Object.assign(pen, { fillStyle: ink, strokeStyle: paper });
  paintLabels(pen, view, selected ? [selected, ...speakers] : speakers);
}

/** Rings around clips, and the box that is being dragged. */
export function paintChoice(pen: Pen, view: View, clips: Iterable<Clip>, box?: Box): void {
  const { color: ink, caretColor: accent } = getComputedStyle(pen.canvas);
  const radius = dotRadius(view);
  Object.assign(pen, { strokeStyle: ink, fillStyle: ink, lineWidth: 1 });
  for (const clip of clips) {
    const [x, y] = [view.left + view.scale * clip.x, view.top + view.scale * clip.y];
    if (!clip.speaker || !inSight(view, x, y, radius)) continue;
    if (radius < ROUND) pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    else {
      circle(pen, { x, y, radius: radius + 1 });
      pen.stroke();
    }
  }
  if (!box) return;
  const [left, top, right, bottom] = box;
  Object.assign(pen, { strokeStyle: accent, fillStyle: accent }).strokeRect(left, top, right - left, bottom - top);
  Object.assign(pen, { globalAlpha: 0.1 }).fillRect(left, top, right - left, bottom - top);
}

const dotRadius = ({ scale }: View): number => Math.max(0.6, Math.min(5, 40 * scale));

function onScreen({ left, top, scale }: View, { x, y, radius }: Disc): Disc {
  return { x: left + scale * x, y: top + scale * y, radius: scale * (radius + 40) };
}

function inSight({ width, height }: View, x: number, y: number, margin: number): boolean {
  return x > -margin && y > -margin && x < width + margin && y < height + margin;
}

function circle(pen: Pen, { x, y, radius }: Disc): void {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

function paintSpeaker(pen: Pen, view: View, speaker: Speaker): void {
  const radius = dotRadius(view);
  pen.fillStyle = colourOf(speaker);
  pen.globalAlpha = 0.13;
  for (const disc of speaker.discs.map((own) => onScreen(view, own))) {
    if (disc.radius < 3 || !inSight(view, disc.x, disc.y, disc.radius)) continue;
    circle(pen, disc);
    pen.fill();
  }
  pen.globalAlpha = 1;
  if (radius >= ROUND) Object.assign(pen, { strokeStyle: pen.fillStyle, lineWidth: radius / 2.5 });
  for (const clip of speaker.clips) {
    const [x, y] = [view.left + view.scale * clip.x, view.top + view.scale * clip.y];
    if (!inSight(view, x, y, radius)) continue;
    if (radius < ROUND) pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    else {
      circle(pen, { x, y, radius });
      if (clip.doubtful) pen.stroke();
      else pen.fill();
    }
  }
}

/** Names go under the first speaker and under the discs that are wide enough, where they hide no other name. */
function paintLabels(pen: Pen, view: View, speakers: readonly Speaker[]): void {
  const taken: { x: number; y: number; width: number }[] = [];
  for (const [rank, { name, discs }] of speakers.entries()) {
    if (taken.length === MOST_LABELS) return;
    if (discs.length === 0) continue;
    const disc = onScreen(view, discs[0]);
    const [x, y] = [disc.x, disc.y + disc.radius + LINE - 2];
    if ((rank > 0 && disc.radius < 14) || !inSight(view, x, y, 0)) continue;
    const text = name.length > 24 ? `${name.slice(0, 23)}…` : name.replace(/^speaker-(?=\d+$)/, '');
    const { width } = pen.measureText(text);
    if (taken.some((other) => Math.abs(other.y - y) < LINE && 2 * Math.abs(other.x - x) < other.width + width + LINE))
      continue;
    taken.push({ x, y, width });
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
  }
}
