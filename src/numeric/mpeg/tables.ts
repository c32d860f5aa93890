// The tables that the MPEG audio kernels read. Each thread makes them once, on first use.
import { type Arena, pointer } from '../../runtime/arena.js';
import { powersOf } from '../codes.js';
import { filled, once, range } from '../constants.js';
import { createCodebooks } from './codebooks.js';
import { ALIAS_COEFFICIENTS, ALLOCATIONS, BAND_WIDTHS, PARTITIONS, PROTOTYPE } from './standard.js';

const { PI, cos, sin } = Math;

/** Two passes of three transforms, each with its three twiddles and the two constants of radix 3; then eight more. */
function twiddles(): number[] {
  const turn = (angle: number): number[] => [cos(angle), -sin(angle)];
  const pass = (angle: (transform: number, point: number) => number): number[] =>
    range(3).flatMap((i) => [...range(3).flatMap((point) => turn(angle(i, point))), 0.5, sin(PI / 3)]);
  return [
    ...pass((i, point) => (PI * (4 * (3 * point + i) + 1)) / 72),
    ...pass((i, point) => (2 * PI * i * point) / 9),
    ...range(8).flatMap((k) => turn((PI * (k + 1)) / 18)),
  ];
}

/** The long window of each block type, with the signs that unfold the kernel's DCT-IV into 36 values. */
function windows(): number[] {
  const normal = (n: number): number => sin((PI / 36) * (n + 0.5));
  const start = (n: number): number => (n < 18 ? normal(n) : n < 24 ? 1 : n < 30 ? sin((PI / 12) * (n - 17.5)) : 0);
  const sign = (n: number): number => (n < 27 ? -1 : 1) * (-1) ** n;
  const shapes = [normal, start, () => 0, (n: number) => start(35 - n)];
  return shapes.flatMap((shape) => range(36).map((n) => sign(n) * shape(n)));
}

/** For six of a short block's twelve values: six cosines, its window, and the signed window of its mirror image. */
function shortBasis(): number[] {
  const window = (n: number): number => sin((PI / 12) * (n + 0.5));
  return [0, 1, 2, 6, 7, 8].flatMap((n) => [
    ...range(6).map((k) => cos((PI / 24) * (2 * n + 7) * (2 * k + 1))),
    window(n),
    n < 6 ? -window(5 - n) : window(17 - n),
  ]);
}

/** The left and right gains of 32 intensity positions: in MPEG-1, then in MPEG-2 at its two scales. */
function pans(): number[] {
  const mpeg1 = (angle: number): number[] => [sin(angle), cos(angle)].map((x) => x / (sin(angle) + cos(angle)));
  const mpeg2 = (i: number, base: number): number[] =>
    i % 2 === 1 ? [base ** ((i + 1) / 2), 1] : [1, base ** (i / 2)];
  return [
    ...range(32).flatMap((i) => mpeg1((Math.min(i, 6) * PI) / 12)),
    ...[2 ** -0.25, Math.SQRT1_2].flatMap((base) => range(32).flatMap((i) => mpeg2(i, base))),
  ];
}

function secant(index: number): number {
  const half = 1 << (31 - Math.clz32(index));
  return index === 0 ? 0 : 0.5 / cos(((2 * (index - half) + 1) * PI) / (4 * half));
}

/** The kernels' `Tables`: a list of addresses. */
export function commonTables(arena: Arena): number {
  return once(arena, 'mpeg', (lasting) => {
    const floats = (values: number[]): Float32Array => filled(lasting, 'f32', values);
    const vectors = (values: number[]): Float32Array => floats(values.flatMap((x) => [x, x, x, x]));
    const { codebooks, quads, pairs } = createCodebooks(lasting);
    const tables = [
      codebooks,
      quads,
      pairs,
      // Gains fall by a quarter of an octave a step, from that of the largest global gain.
      floats(range(512).map((steps) => 2 ** ((45 - steps) / 4))),
      filled(lasting, 'u8', PARTITIONS.flat()),
      floats(pans()),
      vectors(ALIAS_COEFFICIENTS.flatMap((c) => [1 / Math.hypot(1, c), c / Math.hypot(1, c)])),
      vectors(twiddles()),
      floats(windows()),
      vectors(shortBasis()),
      vectors(range(32).map(secant)),
    ];
    return filled(lasting, 'i32', [powersOf(arena), ...tables.map(pointer)]);
  });
}

/** Forty band edges each for long, short and mixed blocks. */
export function bandEdges(arena: Arena, sampleRate: number): number {
  return once(arena, `edges ${sampleRate}`, (lasting) => {
    const { long, short } = BAND_WIDTHS[sampleRate];
    const thrice = short.flatMap((width) => [width, width, width]);
    const mixed = [...long.slice(0, sampleRate < 32000 ? 6 : 8), ...thrice.slice(9)];
    const edges = (widths: number[]): number[] => range(40).map((i) => widths.slice(0, i).reduce((a, b) => a + b, 0));
    return filled(lasting, 'i16', [long, thrice, mixed].flatMap(edges));
  });
}

/** For each output within three slots: where its two rows of the cosine transform start, and its 16 weights. */
export function synthesisPhases(arena: Arena, decimation: number): number {
  return once(arena, `phases ${decimation}`, (lasting) => {
    const FLOATS = 68;
    const table = lasting.f32((96 / decimation) * FLOATS);
    const places = new Int32Array(table.buffer, table.byteOffset, table.length);
    for (let time = 0, at = 0; time < 96; time += decimation, at += FLOATS) {
      for (let tap = 0; tap < 16; tap++) {
        // Taps go from old slots to new, and alternate between the two rows.
        const slotsBack = 14 - tap + 2 * (tap % 2);
        const delay = (time % 32) + 32 * slotsBack;
        // The cosines of (2k + 1)·i·π / 64 are even about i = 0 and odd about i = 32.
        const folded = Math.abs(((delay + 80) % 128) - 64);
        const weight = (Math.sign(32 - folded) * PROTOTYPE[Math.min(delay, 512 - delay)]) / 65536;
        const row = (Math.min(folded, 64 - folded) % 32) / (decimation === 2 ? 2 : 1);
        if (tap < 2) places[at + tap] = 16 * (33 * row + 15 + (time >> 5) - slotsBack);
        table.fill(weight, at + 4 + 4 * tap, at + 8 + 4 * tap);
      }
    }
    return table;
  });
}

/** Layer II's table for a rate and a bit rate per channel, in kbit/s. */
export function allocationTable(arena: Arena, sampleRate: number, bitRate: number): number {
  const name = sampleRate < 32000 ? 'mpeg2' : bitRate < 56 ? 'lowRate' : 'highRate';
  const limits = {
    mpeg2: 30,
    lowRate: sampleRate === 32000 ? 12 : 8,
    highRate: bitRate >= 96 && sampleRate !== 48000 ? 30 : 27,
  };
  return once(arena, `${name} ${limits[name]}`, (lasting) => {
    const table = lasting.i16(32 * 17);
    for (let subband = 0; subband < limits[name]; subband++) {
      const steps = ALLOCATIONS[name].find(({ until }) => subband < until)?.steps ?? [0];
      table.set([Math.log2(steps.length), ...steps], 17 * subband);
    }
    return table;
  });
}
