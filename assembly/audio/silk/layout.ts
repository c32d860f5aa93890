// What the stages of wide-band SILK (RFC 6716, section 4.2) share. A frame is 20 ms at 16 kHz, in four subframes.

export const FRAME: i32 = 320;
export const SUBFRAME: i32 = 80;
export const ORDER: i32 = 16;
/** Bytes between the distributions of one kind. */
export const ROW: usize = 48;

/** Addresses of the constant tables, which `src/numeric/silk/` describes and lists in this order. */
@unmanaged
export class Tables {
  frameTypes: usize;
  gains: usize;
  uniform: usize;
  firstStage: usize;
  secondStage: usize;
  lags: usize;
  pitchFilters: usize;
  rateLevels: usize;
  pulseCounts: usize;
  splits: usize;
  signs: usize;
  spacings: usize;
  contours: usize;
  lines: usize;
  cosines: usize;
  taps: usize;
}

/** What a frame hands to its synthesis and to the next frame. Arrays follow it, at the offsets below. */
@unmanaged
export class State {
  isStarted: bool;
  isVoiced: bool;
  /** Whether the frame's first half has a filter of its own. */
  isInterpolated: bool;
  logGain: i32;
  lag: i32;
  pitchScale: i32;
  /** That of the last subframe, or 0. */
  gain: i32;
}

/** One value per subframe. `TAPS` holds addresses. */
export const GAINS: usize = 32;
export const LAGS: usize = 48;
export const TAPS: usize = 64;
/** Line spectral frequencies, as 16 integers each. */
export const FREQUENCIES: usize = 128;
export const LAST_FREQUENCIES: usize = 192;
/** The coefficients for each half of the frame, as 16 integers each. */
export const FILTERS: usize = 256;
/** 384 bytes for making a filter, and as many for the pulses' counts. */
export const WORK: usize = 384;
export const PULSES: usize = 768;
/** These are the offsets of the frame's own, and those of the frame before lie just below. */
export const RESIDUAL: usize = 3328;
export const SOUND: usize = 5888;
/** The same for a subframe of the sound before its gain, with 16 values below. */
export const UNSCALED: usize = 7232;
export const EXCITATION: usize = 7552;

export function get(array: usize, i: i32): i32 {
  return load<i32>(array + 4 * <usize>i);
}

export function put(array: usize, i: i32, value: i32): void {
  store<i32>(array + 4 * <usize>i, value);
}
