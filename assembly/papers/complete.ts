// Complete linkage on rows of int16 distances. The largest int16 marks the diagonal and clusters that are gone.

/** Brings a row up to date with `count` merges, each a pair of i32: the cluster that stays and the one that goes. */
export function replay_complete_i16(row: usize, merges: usize, count: i32): void {
  for (const end = merges + 8 * <usize>count; merges < end; merges += 8) {
    const stays = row + 2 * <usize>load<i32>(merges);
    const goes = row + 2 * <usize>load<i32>(merges, 4);
    // A vector maximum has no branch to mispredict.
    v128.store16_lane(stays, i16x8.max_s(v128.load16_splat(stays), v128.load16_splat(goes)), 0);
    store<i16>(goes, i16.MAX_VALUE);
  }
}

/** stays = max(stays, goes); `length` is a multiple of 8. */
export function merge_complete_i16_x8(stays: usize, goes: usize, length: i32): void {
  for (const end = stays + 2 * <usize>length; stays < end; stays += 16, goes += 16) {
    v128.store(stays, i16x8.max_s(v128.load(stays), v128.load(goes)));
  }
}
