import { closeSync, openSync, readSync } from 'node:fs';
import { SIGNATURES } from './signatures.js';

const MEDIA = new Set(
  `wav wave bwf rf64 w64 flac mp3 mp2 mpga ogg oga opus spx aif aiff aifc sph nist wv1 wv2 au snd caf amr awb gsm wma wv
   ape aac ac3 m4a m4b weba mka webm mkv mp4 m4v mov avi wmv flv ogv mpg mpeg mts m2ts m2t vob asf 3gp 3g2 3ga
   eac3 ec3 dts mxf tta mpc dss g722 722 g729 sln`.split(/\s+/),
);

const HEAD_BYTES = 512;

/** Whether the name says that this is audio or video. */
export function hasMediaExtension(path: string): boolean {
  const dot = path.lastIndexOf('.');
  return dot >= 0 && MEDIA.has(path.slice(dot + 1).toLowerCase());
}

export function isVectorFile(path: string): boolean {
  return /\.npy$/i.test(path);
}

/** Whether the name or, failing that, the content says that this is audio or video. */
export function isAudio(path: string | Buffer): boolean {
  if (hasMediaExtension(path.toString())) return true;
  const head = headOf(path, HEAD_BYTES).toString('latin1');
  return Object.values(SIGNATURES).some((signature) => signature.test(head));
}

/** Up to `length` bytes, or none when the file cannot be read. */
export function headOf(path: string | Buffer, length: number): Buffer {
  const head = Buffer.alloc(length);
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, 'r');
    return head.subarray(0, readSync(descriptor, head));
  } catch {
    return head.subarray(0, 0);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
