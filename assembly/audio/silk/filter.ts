// From the coded line spectral frequencies to the short-term filters (section 4.2.7.5). The encoder counts on these very
// coefficients, so the arithmetic is the standard's, on integers.
import { FILTERS, FREQUENCIES, get, LAST_FREQUENCIES, ORDER, put, ROW, State, Tables, WORK } from './layout';
import { symbol } from './range';

/** One frequency of a first-stage row. */
@unmanaged
class Line {
  frequency: i32;
  weight: i32;
  codebook: usize;
  prediction: i32;
}

function lineOf(tables: Tables, row: i32, k: i32): Line {
  return changetype<Line>(tables.lines + offsetof<Line>() * <usize>(ORDER * row + k));
}

/** Pushes the closest neighbours apart until all have room. False if that takes more than 20 rounds. */
function spread(frequencies: usize, spacings: usize): bool {
  for (let round = 0; round < 20; round++) {
    let worst = -1;
    for (let k = 0, least = 0; k <= ORDER; k++) {
      const room = (k < ORDER ? get(frequencies, k) : 32768) - (k > 0 ? get(frequencies, k - 1) : 0) - get(spacings, k);
      if (room >= least) continue;
      least = room;
      worst = k;
    }
    if (worst < 0) return true;
    const spacing = get(spacings, worst);
    let lowest = 0;
    let highest = 32768 - 2 * (spacing >> 1);
    for (let k = 0; k < worst; k++) lowest += get(spacings, k);
    for (let k = worst + 1; k <= ORDER; k++) highest -= get(spacings, k);
    let lower = worst === 0 ? 0 : 32768 - spacing;
    if (worst > 0 && worst < ORDER) {
      const middle = (get(frequencies, worst - 1) + get(frequencies, worst) + 1) >> 1;
      lower = max(lowest, min(middle - (spacing >> 1), highest));
    }
    if (worst > 0) put(frequencies, worst - 1, lower);
    if (worst < ORDER) put(frequencies, worst, lower + spacing);
  }
  return false;
}

function readFrequencies(tables: Tables, isVoiced: bool, out: usize): bool {
  const row = symbol(tables.firstStage + ROW * <usize>isVoiced);
  for (let k = 0; k < ORDER; k++) {
    let index = symbol(tables.secondStage + ROW * lineOf(tables, row, k).codebook) - 4;
    if (abs(index) === 4) index += (index / 4) * symbol(tables.secondStage + 8 * ROW);
    put(out, k, index);
  }
  for (let k = ORDER - 1, residual = 0; k >= 0; k--) {
    const line = lineOf(tables, row, k);
    const index = get(out, k);
    const level = 1024 * index - 102 * max(-1, min(index, 1));
    residual = ((residual * line.prediction) >> 8) + ((level * 9830) >> 16);
    put(out, k, max(0, min(line.frequency + (residual << 14) / line.weight, 32767)));
  }
  return spread(out, tables.spacings);
}

function times(a: i32, b: i32): i32 {
  return <i32>((<i64>a * <i64>b + 32768) >> 16);
}

/** The first nine coefficients of the product of 1 − 2 cos ω z + z², for every other frequency, in `order` from its last digit. */
function polynomial(tables: Tables, frequencies: usize, order: i32, out: usize): void {
  put(out, 0, 65536);
  for (let k = 0; k < ORDER / 2; k++) {
    const frequency = get(frequencies, 2 * ((order >> (4 * k)) & 7));
    const below = get(tables.cosines, frequency >> 8);
    const cosine = (256 * below + (get(tables.cosines, (frequency >> 8) + 1) - below) * (frequency & 255) + 4) >> 3;
    put(out, k + 1, k > 0 ? get(out, k - 1) : 0);
    for (let n = k + 1; n > 0; n--)
      put(out, n, get(out, n) + (n > 1 ? get(out, n - 2) : 0) - times(cosine, get(out, n - 1)));
  }
}

/** Widens the resonances. */
function damp(coefficients: usize, chirp: i32): void {
  for (let k = 0, factor = chirp; k < ORDER; k++, factor += times(factor, chirp - 65536))
    put(coefficients, k, <i32>((<i64>factor * <i64>get(coefficients, k)) >> 16));
}

/** Damps until the coefficients are under 8. False if ten rounds are too few. */
function limitRange(coefficients: usize): bool {
  for (let round = 0; round < 10; round++) {
    let largest = 0;
    for (let k = 1; k < ORDER; k++) if (abs(get(coefficients, k)) > abs(get(coefficients, largest))) largest = k;
    const size = min((abs(get(coefficients, largest)) + 16) >> 5, 163838);
    if (size <= 32767) return true;
    damp(coefficients, 65470 - ((size - 32767) << 14) / ((size * (largest + 1)) >> 2));
  }
  return false;
}

/** Whether the filter is stable, with a power gain of 10,000 at most, by Levinson's recursion run backwards. */
function isTame(filter: usize, work: usize): bool {
  let sum = 0;
  for (let k: usize = 0; k < <usize>ORDER; k++) {
    store<f64>(work + 8 * k, <f64>load<i32>(filter + 4 * k) / 4096);
    sum += load<i32>(filter + 4 * k);
  }
  let loss = 1.0;
  for (let top = work + 8 * <usize>(ORDER - 1); top >= work; top -= 8) {
    const reflection = load<f64>(top);
    const kept = 1 - reflection * reflection;
    loss *= kept;
    if (abs(reflection) > 0.99975 || loss < 1e-4) return false;
    const gain = 1 / kept;
    for (let low = work, high = top - 8; low <= high; low += 8, high -= 8) {
      const a = load<f64>(low);
      const b = load<f64>(high);
      store<f64>(low, (a + reflection * b) * gain);
      store<f64>(high, (b + reflection * a) * gain);
    }
  }
  return sum < 4096;
}

function makeFilter(tables: Tables, frequencies: usize, work: usize, out: usize): bool {
  const even = work + 64;
  const odd = work + 128;
  polynomial(tables, frequencies, 0x73516240, even);
  polynomial(tables, frequencies + 4, 0x04261537, odd);
  for (let k = 0; k < ORDER / 2; k++) {
    const sum = get(even, k + 1) + get(even, k);
    const difference = get(odd, k + 1) - get(odd, k);
    put(work, k, -difference - sum);
    put(work, ORDER - 1 - k, difference - sum);
  }
  if (!limitRange(work)) return false;
  for (let round = 0; round < 16; round++) {
    for (let k = 0; k < ORDER; k++) put(out, k, (get(work, k) + 16) >> 5);
    if (isTame(out, even)) return true;
    damp(work, 65536 - (2 << round));
  }
  return false;
}

/** False for a filter so odd that it needs the standard's last resorts. */
export function readFilters(tables: Tables, state: State): bool {
  const base = changetype<usize>(state);
  const own = base + FREQUENCIES;
  const mixed = base + LAST_FREQUENCIES;
  memory.copy(mixed, own, 4 * ORDER);
  if (!readFrequencies(tables, state.isVoiced, own)) return false;
  const weight = symbol(tables.secondStage + 9 * ROW);
  state.isInterpolated = weight < 4 && state.isStarted;
  if (!makeFilter(tables, own, base + WORK, base + FILTERS + 4 * ORDER)) return false;
  if (!state.isInterpolated) return true;
  for (let k = 0; k < ORDER; k++) put(mixed, k, get(mixed, k) + ((weight * (get(own, k) - get(mixed, k))) >> 2));
  return makeFilter(tables, mixed, base + WORK, base + FILTERS);
}
