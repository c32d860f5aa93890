// What the stages of MPEG audio (ISO 11172-3 and 13818-3) share. A granule is 576 values of one channel: spectral
// lines, or 18 time slots of 32 subbands. Four granules in a row make a group and lie in the lanes of its vectors, so
// the transforms need no shuffles. A group holds only the subbands that are wanted.

export const LINES: u32 = 576;
/** Bytes of one subband of a group: 18 vectors. */
export const ROW: u32 = 288;

/** The block type with three short windows. A granule's shape is its block type, plus `MIXED` if that flag is set. */
export const SHORT: u32 = 2;
export const MIXED: u32 = 4;

/** Addresses of the constant tables, which `src/numeric/mpeg/tables.ts` describes and lists in this order. */
@unmanaged
export class Tables {
  powers: usize;
  codebooks: usize;
  quads: usize;
  pairs: usize;
  gains: usize;
  partitions: usize;
  pans: usize;
  butterflies: usize;
  twiddles: usize;
  windows: usize;
  shortBasis: usize;
  secants: usize;
}

/** The address of a granule's first value. The others follow every 16 bytes. */
export function laneOf(groups: usize, subbands: u32, granule: u32): usize {
  return groups + (granule >> 2) * subbands * ROW + 4 * (granule & 3);
}

/** For each lane, the value of the granule before it. */
function earlier(lastGroup: v128, group: v128): v128 {
  return v128.shuffle<f32>(lastGroup, group, 3, 4, 5, 6);
}

export { earlier };
