import type { AudioFile } from './file.js';

/** The length of the ID3v2 tag at `position`, or 0. Its size is stored seven bits to a byte. */
export function tagLength(file: AudioFile, position: number): number {
  const bytes = file.bytes(position, 10);
  if (bytes.length < 10 || file.text(position, 3) !== 'ID3') return 0;
  return (bytes[5] & 0x10 ? 20 : 10) + bytes.subarray(6).reduce((size, byte) => 128 * size + (byte & 127), 0);
}
