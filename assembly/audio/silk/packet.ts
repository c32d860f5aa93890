// An Opus packet with one channel of wide-band SILK: its header, and each frame's gains and pitch.
import { readExcitation } from './excitation';
import { readFilters } from './filter';
import { FRAME, GAINS, get, LAGS, put, ROW, SOUND, State, TAPS, Tables } from './layout';
import { bitsLeft, flag, startRange, symbol } from './range';
import { synthesise } from './synthesis';

/** libopus gives the sound this many samples late, and streams' timestamps allow for that. */
const DELAY: usize = 13;
/** So many spare bits hold a frame of the transform codec, which eases a change of mode. */
const REDUNDANCY_BITS = 17;

function readGains(tables: Tables, state: State, signal: i32, isFirst: bool): void {
  for (let subframe: usize = 0; subframe < 4; subframe++) {
    if (subframe === 0 && isFirst) {
      const high = symbol(tables.gains + ROW * signal);
      state.logGain = max(8 * high + symbol(tables.uniform + ROW), state.logGain - 16);
    } else {
      const index = symbol(tables.gains + 3 * ROW);
      state.logGain = max(0, min(max(2 * index - 16, state.logGain + index - 4), 63));
    }
    const log = ((0x1d1c71 * state.logGain) >> 16) + 2090;
    const whole = 1 << (log >> 7);
    const part = log & 127;
    const gain = whole + (((-174 * part * (128 - part)) >> 16) + part) * (whole >> 7);
    store<i32>(changetype<usize>(state) + GAINS + 4 * subframe, gain);
  }
}

function readPitch(tables: Tables, state: State, isFirst: bool, followsVoiced: bool): void {
  const base = changetype<usize>(state);
  const change = followsVoiced ? symbol(tables.lags + ROW) : 0;
  if (change > 0) state.lag += change - 9;
  else {
    const high = symbol(tables.lags);
    state.lag = 32 + 8 * high + symbol(tables.uniform + ROW);
  }
  const contour = symbol(tables.lags + 2 * ROW);
  const codebook = symbol(tables.pitchFilters + 3 * ROW);
  for (let subframe = 0; subframe < 4; subframe++) {
    put(base + LAGS, subframe, max(32, min(state.lag + get(tables.contours, 4 * contour + subframe), 288)));
    const filter = (8 << codebook) - 8 + symbol(tables.pitchFilters + ROW * codebook);
    put(base + TAPS, subframe, <i32>tables.taps + 20 * filter);
  }
  const scaling = isFirst ? symbol(tables.pitchFilters + 4 * ROW) : 0;
  state.pitchScale = scaling === 0 ? 15565 : 16384 - 4096 * scaling;
}

function readFrame(tables: Tables, state: State, isActive: i32, isFirst: bool): bool {
  /** Twice the signal type (inactive, unvoiced or voiced), plus 1 for the higher offset. */
  const type = symbol(tables.frameTypes + ROW * isActive) + 2 * isActive;
  const followsVoiced = !isFirst && state.isVoiced;
  state.isVoiced = type >= 4;
  readGains(tables, state, type >> 1, isFirst);
  if (!readFilters(tables, state)) return false;
  if (state.isVoiced) readPitch(tables, state, isFirst, followsVoiced);
  state.isStarted = true;
  return readExcitation(tables, state, type);
}

/**
 * Returns the number of samples, up to 960. It is 0 for any other kind of packet, and for one that is empty, repeats an
 * earlier frame or prepares a change of mode. `stateAt` is 8,832 bytes that start as zeros. `packet` has room for two more bytes.
 */
export function silk_packet(tablesAt: usize, stateAt: usize, packet: usize, length: i32, gain: f32, out: usize): i32 {
  const frames = <i32>(load<u8>(packet) >> 3) - 8;
  if (length < 3 || (load<u8>(packet) & 7) !== 0 || frames < 1 || frames > 3) return 0;
  const state = changetype<State>(stateAt);
  const sound = stateAt + SOUND;
  const factor = f32x4.splat(gain / 32768);
  startRange(packet + 1, length - 1);
  let active = 0;
  for (let frame = 0; frame < frames; frame++) active |= flag(128) << frame;
  if (flag(128)) return 0;
  for (let frame = 0; frame < frames; frame++) {
    if (!readFrame(changetype<Tables>(tablesAt), state, (active >> frame) & 1, frame === 0)) return 0;
    synthesise(state);
    for (let at = sound; at < sound + 4 * FRAME; at += 16, out += 16)
      v128.store(out, f32x4.mul(f32x4.convert_i32x4_s(v128.load(at - 4 * DELAY)), factor));
    memory.copy(sound - 4 * FRAME, sound, 4 * FRAME);
  }
  return bitsLeft() < REDUNDANCY_BITS ? frames * FRAME : 0;
}
