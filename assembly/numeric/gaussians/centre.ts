import { axpby_f32 } from '../vector';

/** Takes the mean row off every row; `sum` is a row of zeros. Working relative to the first row keeps the sum small. */
export function centre_f32(x: usize, rows: i32, cols: i32, sum: usize): void {
  const step: usize = 4 * <usize>cols;
  const end = x + step * <usize>rows;
  for (let row = end; row > x; ) {
    row -= step;
    axpby_f32(-1, x, 1, row, cols);
    axpby_f32(1, row, 1, sum, cols);
  }
  for (; x < end; x += step) axpby_f32(-1 / <f32>rows, sum, 1, x, cols);
}
