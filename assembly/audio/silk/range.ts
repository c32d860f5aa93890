// The range decoder of section 4.1, for distributions in 256ths. It has no branch that depends on the data.

let value: u32 = 0;
let range: u32 = 0;
let next: usize = 0;
let end: usize = 0;

function narrow(lower: u32, upper: u32): void {
  const size = upper - lower;
  const shift: u32 = size <= 1 << 23 ? 8 : 0;
  const at = min(next, end);
  const byte = (((<u32>load<u8>(at)) << 7) | (<u32>load<u8>(at, 1) >> 1)) & 255;
  value = ((value - lower) << shift) | ((255 - byte) >> (8 - shift));
  range = size << shift;
  next += shift >> 3;
}

/** Writes two zeros after the bytes. */
export function startRange(bytes: usize, length: i32): void {
  next = bytes;
  end = bytes + <usize>length;
  store<u16>(end, 0);
  value = 127 - (load<u8>(bytes) >> 1);
  range = 128;
  for (let i = 0; i < 3; i++) narrow(0, range);
}

/** Negative once more was read than there is. */
export function bitsLeft(): i32 {
  return 8 * <i32>(end - next) - 9 + (32 - <i32>clz(range));
}

/** `tails` has, for each symbol, the probability of a later one. */
export function symbol(tails: usize): i32 {
  const step = range >> 8;
  const level = i8x16.splat(<i8>min(value / step, 255));
  let at = tails;
  let found = i8x16.bitmask(i8x16.le_u(v128.load(at), level));
  while (found === 0) {
    at += 16;
    found = i8x16.bitmask(i8x16.le_u(v128.load(at), level));
  }
  at += ctz(found);
  const upper = step * load<u8>(at - <usize>(at !== tails));
  inline.always(narrow(step * load<u8>(at), select(range, upper, at === tails)));
  return <i32>(at - tails);
}

/** 1 with this probability. */
export function flag(probability: u32): i32 {
  const split = (range >> 8) * probability;
  const isSet = value < split;
  inline.always(narrow(select<u32>(0, split, isSet), select(split, range, isSet)));
  return <i32>isSet;
}
