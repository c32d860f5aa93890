// Who spoke when in one recording: its lanes, and its turns in order.
import { byId, isShown, refill, span } from './dom.js';
import { Lanes, lanesOf } from './lanes.js';
import { LongList } from './long-list.js';
import type { Clip } from './model.js';
import { fold } from './names.js';
import { type Choice, pick } from './picker.js';
import { nowPlaying, onProgress, playOnward, reach } from './player.js';
import { type Recording, recordingsOf, turnAt } from './recordings.js';
import { clipRow, fileTag, type Page } from './rows.js';
import { clock, counted, dotted, fileOf } from './words.js';

/** The seconds in view at first. */
const SPAN = 180;
/** In CSS pixels. */
const DRAG = 4;
const REACH = 4;
const MOST_CHOICES = 100;

export class Timeline {
  private readonly canvas = byId<HTMLCanvasElement>('lanes');
  private readonly lanes = new Lanes(this.canvas);
  private readonly list = new LongList<Clip>(byId('turns'), 44, (turn) => this.row(turn));
  private readonly recordings: Recording[];
  private recording: Recording;
  private current?: Clip;
  private picked?: Clip;
  private frame = 0;
  private dragged = 0;

  constructor(private readonly page: Page) {
    const { canvas, lanes } = this;
    this.recordings = recordingsOf(page.session.model.clips);
    [this.recording] = this.recordings;
    byId('timeline-tab').hidden = !this.recording;
    if (!this.recording) return;
    lanes.frame(0, SPAN, this.recording.length);
    new ResizeObserver(() => this.paint()).observe(byId('timeline'));
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.paint());
    canvas.onpointerdown = ({ pointerId }) => {
      this.dragged = 0;
      canvas.setPointerCapture(pointerId);
    };
    canvas.onpointermove = (event) => this.point(event);
    canvas.onclick = (event) => this.click(event);
    canvas.onwheel = (event) => {
      event.preventDefault();
      lanes.frame(lanes.from + event.deltaX / lanes.scale);
      this.zoom(Math.exp(event.deltaY / 400), lanes.at(event.offsetX, Infinity).time);
    };
    byId('time-in').onclick = () => this.zoom(1 / 2);
    byId('time-out').onclick = () => this.zoom(2);
    Object.assign(byId('recording-choose'), { onclick: () => this.choose(), hidden: this.recordings.length < 2 });
    onProgress(() => this.follow());
  }

  draw(): void {
    const { view, picked } = this.page.session;
    if (view !== 'timeline' || !this.recording) return;
    // A segment that was picked elsewhere is shown in its recording.
    const found = picked[0] !== this.picked && this.recordings.find(({ turns }) => turns.includes(picked[0]));
    [this.picked] = picked;
    if (found) {
      this.open(found);
      this.current = picked[0];
      this.lanes.frame((picked[0].start ?? 0) - this.lanes.span / 2);
    }
    const { turns, length } = this.recording;
    const [place, count] = [this.recordings.indexOf(this.recording) + 1, this.recordings.length];
    const note = dotted(
      count > 1 && `${place} of ${counted(count, 'recording')}`,
      counted(turns.length, 'turn'),
      clock(length, 0),
    );
    refill(byId('recording'), fileTag(turns[0]), span('note', note));
    this.lanes.lanes = lanesOf(
      this.recording,
      Math.max(3, Math.min(10, Math.floor(byId('timeline').clientHeight / 70))),
    );
    this.paint();
    this.list.show(turns);
    if (found) this.list.reveal(picked[0]);
  }

  private row(turn: Clip): HTMLElement {
    const row = clipRow(this.page, turn, this.recording.turns, 'turn');
    row.ariaCurrent = String(turn === this.current);
    return row;
  }

  private open(recording: Recording): void {
    if (recording === this.recording) return;
    [this.recording, this.current] = [recording, undefined];
    this.lanes.frame(0, SPAN, recording.length);
    byId('turns').scrollTop = 0;
  }

  private choose(): void {
    const choice = (recording: Recording): Choice => ({
      label: fileTag(recording.turns[0]),
      note: dotted(counted(recording.turns.length, 'turn'), clock(recording.length, 0)),
      choose: () => {
        this.open(recording);
        this.draw();
      },
    });
    // The next recording comes first, so that Enter walks through them all.
    const next = this.recordings.indexOf(this.recording) + 1;
    const all = [...this.recordings.slice(next), ...this.recordings.slice(0, next)];
    const choices = (typed: string): Choice[] =>
      all
        .filter(({ turns }) => fold(fileOf(turns[0])).includes(fold(typed)))
        .slice(0, MOST_CHOICES)
        .map(choice);
    pick({ title: 'Open a recording', placeholder: 'Find a file', choices });
  }

  private paint(): void {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => {
      if (!isShown(this.canvas)) return;
      this.lanes.paint((turn) => turn === this.current || this.page.session.ticked.has(turn), this.playing()?.time);
    });
  }

  private playing(): ReturnType<typeof nowPlaying> {
    const [now, [{ file, folder }]] = [nowPlaying(), this.recording.turns];
    return now?.clip.file === file && now.clip.folder === folder ? now : undefined;
  }

  private zoom(factor: number, about = this.lanes.from + this.lanes.span / 2): void {
    const { lanes } = this;
    const { from, span } = lanes;
    lanes.frame(from, span * factor);
    lanes.frame(about - ((about - from) * lanes.span) / span);
    this.paint();
  }

  private point({ buttons, movementX, offsetX, offsetY }: PointerEvent): void {
    const { lanes } = this;
    const { time, inStrip, lane } = lanes.at(offsetX, offsetY);
    this.canvas.title = dotted(clock(Math.max(0, time)), lane && turnAt(lane.turns, time)?.speaker?.name);
    if (buttons !== 1) return;
    this.dragged += Math.abs(movementX);
    if (this.dragged <= DRAG) return;
    lanes.frame(inStrip ? time - lanes.span / 2 : lanes.from - movementX / lanes.scale);
    this.paint();
  }

  /** Plays from the time that was clicked, and puts the focus on the turn there. */
  private click({ offsetX, offsetY, shiftKey }: MouseEvent): void {
    if (this.dragged > DRAG) return;
    const { lanes, page } = this;
    const { turns } = this.recording;
    const { time, inStrip, lane } = lanes.at(offsetX, offsetY);
    const near = lane?.turns.find(({ start = 0 }) => start > time && start < time + REACH / lanes.scale);
    const own = lane && turnAt(lane.turns, time);
    const turn =
      own ?? near ?? turnAt(turns, time) ?? turns.find(({ start = 0 }) => start > time) ?? turns[turns.length - 1];
    if (shiftKey) {
      const { ticked } = page.session;
      page.session.tick(ticked.has(turn) ? [...ticked].filter((other) => other !== turn) : [...ticked, turn]);
      return;
    }
    if (inStrip) lanes.frame(time - lanes.span / 2);
    this.current = turn;
    playOnward(turn, turn === near ? (turn.start ?? 0) : time);
    page.session.select(turn.speaker);
    this.list.reveal(turn, true);
  }

  /** Keeps the turn that is being heard marked, and in view unless the user is busy with another. */
  private follow(): void {
    const now = this.playing();
    if (this.page.session.view !== 'timeline') return;
    this.paint();
    if (!now) return;
    const { lanes, list } = this;
    const { turns } = this.recording;
    const turn = now.onward && now.time >= (now.clip.end ?? Infinity) ? turnAt(turns, now.time) : now.clip;
    if (!turn || turn === this.current) return;
    const busy = byId('turns').matches(':hover') || document.querySelector('dialog[open]');
    const focused = byId('turns').querySelector('[aria-current=true]')?.contains(document.activeElement);
    this.current = turn;
    reach(turn);
    const { start = 0 } = turn;
    if (start < lanes.from || start > lanes.from + 0.95 * lanes.span) lanes.frame(start - 0.05 * lanes.span);
    list.show(turns);
    if (!busy) list.reveal(turn, focused);
  }
}
