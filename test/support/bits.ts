// Bit streams as strings of 0 and 1.

export const bits = (value, width) => (width === 0 ? '' : value.toString(2).padStart(width, '0'));

/** The bits and the values of each code in a table of the decoders. */
export function codesOf(text) {
  let start = 0;
  return text.split(/\s+/).map((word) => {
    const [length, ...values] = [...word].map((digit) => Number.parseInt(digit, 36));
    start += 2 ** -length;
    return { code: bits(start * 2 ** length - 1, length), values };
  });
}

export const toBytes = (text) =>
  Buffer.from(text.match(/.{1,8}/g).map((byte) => Number.parseInt(byte.padEnd(8, '0'), 2)));
