// The map's canvas: zooming, moving, pointing, clicking and selecting.
import { groupBy } from '../../files/identity.js';
import { byId, isShown, nameTag, refill, span } from './dom.js';
import type { Clip, Speaker } from './model.js';
import { type Box, Dots, paintChoice, paintMarks, penFor, type View } from './paint.js';
import { toggle } from './player.js';
import type { Session } from './session.js';
import { extentOf, fileOf } from './words.js';

/** In CSS pixels. */
const MARGIN = 32;
const REACH = 12;
const DRAG = 4;

const MANY_CLIPS = 5000;
const REST_MS = 200;

export class VoiceMap {
  private readonly canvas = byId<HTMLCanvasElement>('map');
  private view: View = { width: 0, height: 0, left: 0, top: 0, scale: 1 };
  private dots?: Dots;
  private frame = 0;
  private rest = 0;
  private dragged = 0;
  private box?: Box;
  /** Whether a drag moves the map. Otherwise it selects. */
  private panning = false;
  /** The whole map as it was last fitted. The view follows new discs until the user takes it elsewhere. */
  private whole = this.view;
  private fitted?: readonly Speaker[];

  constructor(private readonly session: Session) {
    const { canvas } = this;
    new ResizeObserver(() => this.fit()).observe(canvas);
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.draw());
    canvas.onpointerdown = ({ pointerId, button, offsetX, offsetY, shiftKey }) => {
      this.dragged = 0;
      this.box = button === 0 && (shiftKey || !this.panning) ? [offsetX, offsetY, offsetX, offsetY] : undefined;
      canvas.setPointerCapture(pointerId);
    };
    canvas.onpointerup = (event) => this.release(event);
    canvas.onpointercancel = () => this.release();
    canvas.oncontextmenu = (event) => event.preventDefault();
    byId('map-pan').onclick = () => {
      this.panning = canvas.classList.toggle('panning');
      byId('map-pan').ariaPressed = String(this.panning);
    };
    canvas.onpointermove = (event) => this.point(event);
    canvas.onpointerleave = () => refill(byId('pointed'));
    canvas.onclick = (event) => this.click(event);
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / 400), event.offsetX, event.offsetY);
    };
    canvas.onkeydown = (event) => {
      const [x, y] = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key] ?? [];
      if (x === undefined) return;
      event.preventDefault();
      this.pan(60 * x, 60 * y);
    };
    byId('zoom-in').onclick = () => this.zoom(1.6);
    byId('zoom-out').onclick = () => this.zoom(1 / 1.6);
    byId('zoom-fit').onclick = () => this.fit();
  }

  draw(): void {
    cancelAnimationFrame(this.frame);
    clearTimeout(this.rest);
    if (this.view === this.whole && this.fitted !== this.session.model.speakers) this.measure();
    this.frame = requestAnimationFrame(() => this.paint(this.session.model.clips.length < MANY_CLIPS));
  }

  /** Unless `fresh`, the last picture of the dots serves until the user rests. */
  private paint(fresh: boolean): void {
    const { view, session } = this;
    const { speakers } = session.model;
    if (!isShown(this.canvas)) return;
    if (fresh || !this.dots) this.dots = new Dots(view, speakers);
    const pen = penFor(this.canvas, view);
    this.dots.show(pen, view);
    paintMarks(pen, view, speakers, session.selected);
    const marked = session.ticked.size > 0 ? session.ticked : session.picked;
    paintChoice(pen, view, marked, this.dragged > DRAG ? this.box : undefined);
    if (this.dots.view !== view || this.dots.speakers !== speakers) {
      this.rest = window.setTimeout(() => this.paint(true), REST_MS);
    }
  }

  private fit(): void {
    this.measure();
    this.draw();
  }

  private measure(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const { data, model } = this.session;
    const discs = [...data.speakers, ...model.speakers.flatMap(({ discs }) => discs)];
    const [[left, right], [top, bottom]] = (['x', 'y'] as const).map((axis) => [
      discs.reduce((low, disc) => Math.min(low, disc[axis] - disc.radius), Infinity),
      discs.reduce((high, disc) => Math.max(high, disc[axis] + disc.radius), -Infinity),
    ]);
    const room = Math.min((width - 2 * MARGIN) / (right - left), (height - 2 * MARGIN) / (bottom - top));
    const scale = Math.max(1e-6, Math.min(room, 0.4));
    const [x, y] = [(width - scale * (left + right)) / 2, (height - scale * (top + bottom)) / 2];
    this.whole = { width, height, scale, left: x, top: y };
    [this.view, this.fitted] = [this.whole, model.speakers];
  }

  private zoom(wanted: number, x = this.view.width / 2, y = this.view.height / 2): void {
    const { left, top, scale } = this.view;
    const factor = Math.max(this.whole.scale, Math.min(1, scale * wanted)) / scale;
    this.view = { ...this.view, scale: scale * factor };
    this.pan((left - x) * (factor - 1), (top - y) * (factor - 1));
  }

  private pan(x: number, y: number): void {
    this.view = { ...this.view, left: this.view.left + x, top: this.view.top + y };
    this.draw();
  }

  private point(event: PointerEvent): void {
    if (this.box) {
      this.box = [this.box[0], this.box[1], event.offsetX, event.offsetY];
      this.dragged = Math.max(this.dragged, Math.hypot(event.offsetX - this.box[0], event.offsetY - this.box[1]));
      this.draw();
      return;
    }
    if (event.buttons > 0) {
      this.dragged += Math.hypot(event.movementX, event.movementY);
      this.pan(event.movementX, event.movementY);
      return;
    }
    const clip = this.clipAt(event);
    this.canvas.classList.toggle('over-clip', !!clip);
    const about = clip?.speaker ? [nameTag(clip.speaker), span('note', `${fileOf(clip)} ${extentOf(clip)}`)] : [];
    refill(byId('pointed'), ...about);
  }

  /** Selects the clips in the box. With Shift they join those that are selected already. */
  private release(event?: PointerEvent): void {
    const { box, session, view } = this;
    this.box = undefined;
    this.draw();
    if (!event || !box || this.dragged <= DRAG) return;
    const between = (value: number, a: number, b: number): boolean => (value - a) * (value - b) <= 0;
    const inside = session.model.clips.filter(
      ({ speaker, x, y }) =>
        speaker &&
        between(view.left + view.scale * x, box[0], box[2]) &&
        between(view.top + view.scale * y, box[1], box[3]),
    );
    this.choose(event.shiftKey ? [...new Set([...session.ticked, ...inside])] : inside);
  }

  private choose(clips: Clip[]): void {
    const [most] = [...groupBy(clips, ({ speaker }) => speaker)].sort(([, a], [, b]) => b.length - a.length);
    this.session.ticked = new Set(clips);
    this.session.select(most?.[0], clips);
  }

  private click(event: MouseEvent): void {
    const { session } = this;
    const clip = this.clipAt(event);
    if (this.dragged > DRAG) return;
    if (!event.shiftKey) {
      session.ticked = new Set();
      session.select(clip?.speaker, clip && [clip]);
      if (clip) toggle(clip);
    } else if (clip) {
      // The clip that was clicked before is the first of the selection.
      const before = session.ticked.size > 0 ? [...session.ticked] : session.picked.filter(({ speaker }) => speaker);
      this.choose(
        session.ticked.has(clip) ? before.filter((other) => other !== clip) : [...new Set([...before, clip])],
      );
    }
  }

  private clipAt({ offsetX, offsetY }: MouseEvent): Clip | undefined {
    const { left, top, scale } = this.view;
    let [nearest, least]: [Clip | undefined, number] = [undefined, REACH ** 2];
    for (const clip of this.session.model.clips) {
      const distance = (left + scale * clip.x - offsetX) ** 2 + (top + scale * clip.y - offsetY) ** 2;
      if (clip.speaker && distance < least) [nearest, least] = [clip, distance];
    }
    return nearest;
  }
}
