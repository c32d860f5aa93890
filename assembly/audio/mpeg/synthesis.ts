// The polyphase synthesis, from subband samples to sound, on four granules at once. It can compute only every second
// or third sample, which lowers the rate at no cost where the subbands above the new half rate are left out.
import { add, bounded, mul, sub } from '../vectors';
import { earlier, ROW, Tables } from './layout';

/** A row of the cosine transform's output has the 15 slots before a granule, then the granule's own 18. */
const HISTORY: u32 = 240;
const LONG_ROW: u32 = HISTORY + ROW;
// The work space, in bytes. Its first row stays zero.
const HALVES: usize = ROW;
const COSINES: usize = HALVES + 48 * ROW;
const SAMPLES: usize = COSINES + 32 * LONG_ROW;
/** Bytes that describe one output: the places of its two rows, then 16 weights. */
const PHASE: usize = 16 + 16 * 16;

/** `secants` has 1 / (2 cos((2i + 1)π / 2n)) for a transform of n points at vector n / 2 + i. */
function dct8(secants: usize, x: usize, out: usize, step: u32): void {
  for (const end = x + ROW; x < end; x += 16, out += 16) {
    const a0 = add(v128.load(x), v128.load(x, 7 * ROW));
    const b0 = mul(sub(v128.load(x), v128.load(x, 7 * ROW)), v128.load(secants, 64));
    const a1 = add(v128.load(x, ROW), v128.load(x, 6 * ROW));
    const b1 = mul(sub(v128.load(x, ROW), v128.load(x, 6 * ROW)), v128.load(secants, 80));
    const a2 = add(v128.load(x, 2 * ROW), v128.load(x, 5 * ROW));
    const b2 = mul(sub(v128.load(x, 2 * ROW), v128.load(x, 5 * ROW)), v128.load(secants, 96));
    const a3 = add(v128.load(x, 3 * ROW), v128.load(x, 4 * ROW));
    const b3 = mul(sub(v128.load(x, 3 * ROW), v128.load(x, 4 * ROW)), v128.load(secants, 112));
    const root = v128.load(secants, 16);
    const outer = v128.load(secants, 32);
    const inner = v128.load(secants, 48);

    const c0 = add(a0, a3);
    const c1 = add(a1, a2);
    const c2 = mul(sub(a0, a3), outer);
    const c3 = mul(sub(a1, a2), inner);
    const even3 = mul(sub(c2, c3), root);
    v128.store(out, add(c0, c1));
    v128.store(out + 2 * step, add(add(c2, c3), even3));
    v128.store(out + 4 * step, mul(sub(c0, c1), root));
    v128.store(out + 6 * step, even3);

    const d0 = add(b0, b3);
    const d1 = add(b1, b2);
    const d2 = mul(sub(b0, b3), outer);
    const d3 = mul(sub(b1, b2), inner);
    const odd3 = mul(sub(d2, d3), root);
    const odd2 = mul(sub(d0, d1), root);
    const odd1 = add(add(d2, d3), odd3);
    v128.store(out + step, add(add(d0, d1), odd1));
    v128.store(out + 3 * step, add(odd1, odd2));
    v128.store(out + 5 * step, add(odd2, odd3));
    v128.store(out + 7 * step, odd3);
  }
}

/** The DCT-II down `size` rows, by Lee's halving. Rows from `given` on are taken from `zeros`. */
function dct(secants: usize, x: usize, size: u32, given: u32, zeros: usize, work: usize, out: usize, step: u32): void {
  const half = size / 2;
  const odd = work + half * ROW;
  for (let row: u32 = 0; row < half; row++) {
    const secant = v128.load(secants + 16 * (half + row));
    const low = row < given ? x + row * ROW : zeros;
    const high = size - 1 - row < given ? x + (size - 1 - row) * ROW : zeros;
    for (let i: usize = 0, to = row * ROW; i < ROW; i += 16, to += 16) {
      const a = v128.load(low + i);
      const b = v128.load(high + i);
      v128.store(work + to, add(a, b));
      v128.store(odd + to, mul(sub(a, b), secant));
    }
  }
  for (let part: u32 = 0; part < 2; part++) {
    const from = part === 0 ? work : odd;
    if (half === 8) dct8(secants, from, out + part * step, 2 * step);
    else dct(secants, from, half, half, zeros, work + size * ROW, out + part * step, 2 * step);
  }
  for (let row = out + step, last = out + (size - 1) * step; row < last; row += 2 * step) {
    for (let p = row, q = row + 2 * step; p < row + ROW; p += 32, q += 32) {
      v128.store(p, add(v128.load(p), v128.load(q)));
      v128.store(p, add(v128.load(p, 16), v128.load(q, 16)), 16);
    }
  }
}

/** Puts the last 15 slots of the granule before in front of each row. `carried` has them from the last group. */
function addHistory(row: usize, size: u32, carried: usize): void {
  for (; size > 0; size--, row += LONG_ROW) {
    for (let p = row; p < row + HISTORY; p += 16, carried += 16) {
      const slot = v128.load(p, ROW);
      v128.store(p, earlier(v128.load(carried), slot));
      v128.store(carried, slot);
    }
  }
}

/** Outputs repeat their pattern every three slots, so each of the `count` phases comes six times in a granule. */
function applyWindow(phases: usize, count: u32, cosines: usize, out: usize): void {
  const step = 16 * count;
  for (const end = out + step; out < end; out += 16, phases += PHASE) {
    let p = cosines + load<u32>(phases);
    let q = cosines + load<u32>(phases, 4);
    let s0 = f32x4.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    let s4 = s0;
    let s5 = s0;
    for (let weights = phases + 16; weights < phases + PHASE; weights += 32, p += 32, q += 32) {
      const a = v128.load(weights);
      const b = v128.load(weights, 16);
      s0 = add(s0, add(mul(a, v128.load(p)), mul(b, v128.load(q))));
      s1 = add(s1, add(mul(a, v128.load(p, 48)), mul(b, v128.load(q, 48))));
      s2 = add(s2, add(mul(a, v128.load(p, 96)), mul(b, v128.load(q, 96))));
      s3 = add(s3, add(mul(a, v128.load(p, 144)), mul(b, v128.load(q, 144))));
      s4 = add(s4, add(mul(a, v128.load(p, 192)), mul(b, v128.load(q, 192))));
      s5 = add(s5, add(mul(a, v128.load(p, 240)), mul(b, v128.load(q, 240))));
    }
    v128.store(out, s0);
    v128.store(out + step, s1);
    v128.store(out + 2 * step, s2);
    v128.store(out + 3 * step, s3);
    v128.store(out + 4 * step, s4);
    v128.store(out + 5 * step, s5);
  }
}

/** Lays the four lanes end to end, `bytes` each. */
function unzip(x: usize, bytes: usize, out: usize): void {
  for (const end = out + bytes; out < end; x += 64, out += 16) {
    const a = v128.shuffle<f32>(v128.load(x), v128.load(x, 16), 0, 4, 1, 5);
    const b = v128.shuffle<f32>(v128.load(x), v128.load(x, 16), 2, 6, 3, 7);
    const c = v128.shuffle<f32>(v128.load(x, 32), v128.load(x, 48), 0, 4, 1, 5);
    const d = v128.shuffle<f32>(v128.load(x, 32), v128.load(x, 48), 2, 6, 3, 7);
    v128.store(out, bounded(v128.shuffle<f64>(a, c, 0, 2)));
    v128.store(out + bytes, bounded(v128.shuffle<f64>(a, c, 1, 3)));
    v128.store(out + 2 * bytes, bounded(v128.shuffle<f64>(b, d, 0, 2)));
    v128.store(out + 3 * bytes, bounded(v128.shuffle<f64>(b, d, 1, 3)));
  }
}

/**
 * Turns `count` groups into `576 / decimation` samples a granule. `carried` is 32 × 15 vectors that last from call to
 * call, and `work` is 40 KiB, zeroed at first.
 */
export function mpeg_synthesise_x4(
  tables: usize,
  phases: usize,
  decimation: u32,
  x: usize,
  count: u32,
  subbands: u32,
  carried: usize,
  work: usize,
  out: usize,
): void {
  const secants = changetype<Tables>(tables).secants;
  // Every second sample needs only the even rows of the transform, and those are a transform of half the size.
  const size: u32 = decimation === 2 ? 16 : 32;
  const bytes = 2304 / decimation;
  for (; count > 0; count--, x += subbands * ROW, out += 4 * bytes) {
    dct(secants, x, size, subbands, work, work + HALVES, work + COSINES + HISTORY, LONG_ROW);
    addHistory(work + COSINES, size, carried);
    applyWindow(phases, 96 / decimation, work + COSINES, work + SAMPLES);
    unzip(work + SAMPLES, bytes, out);
  }
}
