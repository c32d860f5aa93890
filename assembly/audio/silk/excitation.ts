// The pulses that drive the filters (section 4.2.7.8), in blocks of 16 samples.
import { EXCITATION, FRAME, get, PULSES, put, ROW, State, Tables, WORK } from './layout';
import { flag, symbol } from './range';

const BLOCKS = FRAME / 16;
const BLOCK_BYTES: usize = 32;
/** The count that stands for one more low bit in each sample. */
const ESCAPE = 17;

/** Deals `count` pulses to the 2 << `level` samples at `out`, half by half. */
function deal(splits: usize, count: i32, level: i32, out: usize): void {
  for (; count > 1 && level >= 0; level--) {
    const first = inline.always(symbol(splits + ROW * <usize>(16 * level + count - 1)));
    if (level === 0) store<i16>(out, first);
    else if (first > 0) deal(splits, first, level - 1, out);
    count -= first;
    out += 2 << level;
  }
  if (count === 0) return;
  // A lone pulse needs no search and no branch.
  for (; level >= 0; level--) out += (2 - 2 * inline.always(flag(load<u8>(splits + 16 * ROW * <usize>level)))) << level;
  store<i16>(out, count);
}

/** False for values too large for any encoder. */
function readPulses(tables: Tables, state: State, type: i32, pulses: usize): bool {
  const counts = changetype<usize>(state) + WORK;
  const lowBits = counts + 4 * BLOCKS;
  const level = symbol(tables.rateLevels + ROW * <usize>state.isVoiced);
  for (let block = 0; block < BLOCKS; block++) {
    let count = symbol(tables.pulseCounts + ROW * <usize>level);
    let bits = 0;
    for (; count === ESCAPE; count = symbol(tables.pulseCounts + 9 * ROW)) if (++bits === 10) return false;
    put(counts, block, count);
    put(lowBits, block, bits);
  }
  memory.fill(pulses, 0, 2 * FRAME);
  for (let block = 0; block < BLOCKS; block++) deal(tables.splits, get(counts, block), 3, pulses + BLOCK_BYTES * block);
  for (let block = 0, at = pulses; block < BLOCKS; block++, at += BLOCK_BYTES) {
    const bits = get(lowBits, block);
    for (let own = at; bits > 0 && own < at + BLOCK_BYTES; own += 2)
      for (let bit = 0; bit < bits; bit++) store<i16>(own, 2 * load<i16>(own) + flag(120));
  }
  for (let block = 0, at = pulses; block < BLOCKS; block++, at += BLOCK_BYTES) {
    const positive = get(tables.signs, 7 * type + min(get(counts, block), 6));
    const sizes = i8x16.narrow_i16x8_s(v128.load(at), v128.load(at, 16));
    for (let left = i8x16.bitmask(i8x16.ne(sizes, i8x16.splat(0))); left !== 0; left &= left - 1) {
      const own = at + 2 * <usize>ctz(left);
      store<i16>(own, load<i16>(own) * (2 * inline.always(flag(positive)) - 1));
    }
  }
  return true;
}

/** A pulse is 2¹⁴. */
export function readExcitation(tables: Tables, state: State, type: i32): bool {
  const base = changetype<usize>(state);
  let seed = symbol(tables.uniform);
  if (!readPulses(tables, state, type, base + PULSES)) return false;
  const offset = state.isVoiced ? (type & 1 ? 25 : 8) : type & 1 ? 60 : 25;
  for (let i: usize = 0; i < <usize>FRAME; i++) {
    const pulse: i32 = load<i16>(base + 2 * i, PULSES);
    const level = 64 * (256 * pulse - 20 * (<i32>(pulse > 0) - <i32>(pulse < 0)) + offset);
    seed = 196314165 * seed + 907633515;
    store<i32>(base + 4 * i, (level ^ (seed >> 31)) - (seed >> 31), EXCITATION);
    seed += pulse;
  }
  return true;
}
