/**
 * Offers each row of scores to that row's list of the `count` best, which is kept falling; a tie goes to the earlier
 * offer. Row i's list is number queries[i] in `bestScores` and `bestIds`, and column j stands for ids[j].
 */
export function select_f32_x8(
  scores: usize,
  rows: i32,
  cols: i32,
  queries: usize,
  ids: usize,
  count: i32,
  bestScores: usize,
  bestIds: usize,
): void {
  const last: usize = 4 * <usize>(count - 1);
  for (let i = 0; i < rows; i++, scores += 4 * <usize>cols, queries += 4) {
    const list: usize = <usize>load<i32>(queries) * (last + 4);
    const best = bestScores + list;
    const chosen = bestIds + list;
    let least = v128.load32_splat(best + last);
    for (let j = 0; j < cols; j += 8) {
      const x = scores + 4 * <usize>j;
      if (!v128.any_true(v128.or(f32x4.gt(v128.load(x), least), f32x4.gt(v128.load(x, 16), least)))) continue;
      // Lanes past the end of the row may pass the test above, and are left out here.
      for (let k = j; k < min(j + 8, cols); k++) {
        const score = load<f32>(scores + 4 * <usize>k);
        if (score <= load<f32>(best + last)) continue;
        let at = last;
        for (; at > 0 && load<f32>(best + at - 4) < score; at -= 4) {
          store<f32>(best + at, load<f32>(best + at - 4));
          store<i32>(chosen + at, load<i32>(chosen + at - 4));
        }
        store<f32>(best + at, score);
        store<i32>(chosen + at, load<i32>(ids + 4 * <usize>k));
      }
      least = v128.load32_splat(best + last);
    }
  }
}
