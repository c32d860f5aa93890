// The Ogg container (RFC 3533): pages of up to 255 segments, which join into packets.
import type { AudioFile } from './file.js';

const SIGNATURE = Buffer.from('OggS\0');
const HEADER_BYTES = 27;
const LARGEST_PAGE = HEADER_BYTES + 255 + 255 * 255;
/** Only cover art is larger. Such a packet is cut short. */
const LARGEST_PACKET = 1 << 20;

export interface OggPage {
  serial: number;
  /** Whether the page opens or closes its logical stream. */
  first: boolean;
  last: boolean;
  /** The codec's sample count at the end of the page. It is negative if there is none that can be trusted. */
  granule: number;
  /** Whether pages are missing before this one, and how many bytes of damage lie there. */
  followsLoss: boolean;
  skipped: number;
  /** The whole page as it is stored. */
  bytes: Uint8Array;
  /** The packets that end on this page. */
  packets: Uint8Array[];
}

interface RawPage extends Omit<OggPage, 'packets' | 'followsLoss'> {
  sequence: number;
  continued: boolean;
  segments: Uint8Array;
  body: Uint8Array;
}

const CRC_TABLE = new Int32Array(256).map((_, byte) => {
  let crc = byte << 24;
  for (let bit = 0; bit < 8; bit++) crc = (crc << 1) ^ (crc < 0 ? 0x04c11db7 : 0);
  return crc;
});

/** Of a whole page, whose own checksum counts as zeros. */
export function pageChecksum(page: Uint8Array): number {
  let crc = 0;
  for (let i = 0; i < page.length; i++) crc = (crc << 8) ^ CRC_TABLE[(crc >>> 24) ^ (i >= 22 && i < 26 ? 0 : page[i])];
  return crc;
}

/** Skips damage by looking for the next signature. The last page may be cut off. */
function* rawPages(file: AudioFile, start: number): Generator<RawPage> {
  /** Some writers leave the checksums out, which the first page shows. */
  let hasChecksums: boolean | undefined;
  for (let at = start, end = start; ; ) {
    const page = file.bytes(at, LARGEST_PAGE, 4 * LARGEST_PAGE);
    if (page.length <= HEADER_BYTES) return;
    const found = page.indexOf(SIGNATURE);
    if (found !== 0) {
      at += found > 0 ? found : page.length - 4;
      continue;
    }
    const bodyStart = HEADER_BYTES + page[26];
    const segments = page.subarray(HEADER_BYTES, bodyStart);
    const length = segments.reduce((sum, size) => sum + size, bodyStart);
    const bytes = new Uint8Array(page.buffer, page.byteOffset, Math.min(length, page.length));
    const isSound = hasChecksums !== false && pageChecksum(bytes) === page.readInt32LE(22);
    const isCutOff = length > page.length && !page.includes(SIGNATURE, 1);
    hasChecksums ??= isSound;
    if (hasChecksums && !isSound && !isCutOff) {
      at++;
      continue;
    }
    yield {
      serial: page.readUInt32LE(14),
      sequence: page.readUInt32LE(18),
      continued: (page[5] & 1) !== 0,
      first: (page[5] & 2) !== 0,
      last: (page[5] & 4) !== 0,
      granule: isSound ? page.readUInt32LE(6) + 2 ** 32 * page.readInt32LE(10) : -1,
      skipped: at - end,
      bytes,
      segments,
      body: bytes.subarray(bodyStart),
    };
    at += length;
    end = at;
  }
}

/** The pages of the streams whose first packet starts with `signature`. In a chain they follow each other. */
export function* oggPages(file: AudioFile, start: number, signature: string): Generator<OggPage> {
  let serial: number | undefined;
  let opening = false;
  let previous = 0;
  let partial: Uint8Array | undefined;
  for (const { continued, sequence, segments, body, ...page } of rawPages(file, start)) {
    // Streams that play at once all open before any data. The first that fits is followed.
    if (!page.first) opening = false;
    else if (!opening && String.fromCharCode(...body.subarray(0, signature.length)) === signature) {
      serial = page.serial;
      opening = true;
    }
    if (page.serial !== serial) continue;
    const followsLoss = sequence > previous + 1 && !page.first;
    previous = sequence;
    if (!continued || followsLoss) partial = undefined;
    const packets: Uint8Array[] = [];
    let from = 0;
    let to = 0;
    for (let i = 0; i < segments.length && to + segments[i] <= body.length; i++) {
      to += segments[i];
      if (segments[i] === 255 && i + 1 < segments.length) continue;
      const piece = body.subarray(from, to);
      const packet = !partial ? piece : partial.length > LARGEST_PACKET ? partial : Buffer.concat([partial, piece]);
      partial = segments[i] === 255 ? packet : undefined;
      if (!partial) packets.push(packet);
      from = to;
    }
    // A packet whose start was lost is of no use.
    yield { ...page, followsLoss, packets: continued && followsLoss ? packets.slice(1) : packets };
  }
}
