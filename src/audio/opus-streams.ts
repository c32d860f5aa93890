// An Opus packet with more than two channels holds several streams. All but the last carry one more length field
// than a plain packet, which tells where they end (RFC 6716, section 3.2 and appendix B).

/** Cuts a packet into `count` plain ones. Those of a damaged packet are wrong or empty. */
export function splitStreams(packet: Uint8Array, count: number): Uint8Array[] {
  const streams: Uint8Array[] = [];
  let at = 0;
  const byte = (): number => packet[at++] ?? 0;
  const length = (): number => {
    const first = byte();
    return first < 252 ? first : first + 4 * byte();
  };
  while (streams.length < count - 1) {
    const start = at;
    const code = byte() & 3;
    const flags = code === 3 ? byte() : 0;
    const frames = code === 3 ? flags & 63 : code === 0 ? 1 : 2;
    const areEqual = code < 2 || (code === 3 && flags < 128);
    let size = 0;
    for (let padding = flags & 64 ? 255 : 0; padding === 255; size += Math.min(padding, 254)) padding = byte();
    for (let i = 1; i < frames && !areEqual; i++) size += length();
    const head = packet.subarray(start, at);
    size += length() * (areEqual ? frames : 1);
    streams.push(Buffer.concat([head, packet.subarray(at, at + size)]));
    at += size;
  }
  return [...streams, packet.subarray(at)];
}
