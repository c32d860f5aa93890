/** How audio and video files begin, read as Latin-1. No text may match: a transcript can start with "caffeine". */
export const SIGNATURES = {
  wav: /^(RIF[FX]|RF64|BW64).{4}WAVE/s,
  flac: /^fLaC/,
  opus: /^OggS.{24}OpusHead/s,
  vorbis: /^OggS.{25}vorbis/s,
  ogg: /^OggS/,
  aiff: /^FORM.{4}AIF[FC]/s,
  sphere: /^NIST_1A/,
  /** CAF and Wave64. */
  wideChunks: /^(caff\0|riff\.\x91)/,
  /** With its kin, but not its images. */
  mp4: /^.{4}ftyp(M4|mp4|iso|qt|3g|dash)/s,
  matroska: /^.E\xdf\xa3/s,
  /** AVI, Sun AU, AMR, WavPack, Monkey's Audio, Flash, ASF and an MPEG program stream. */
  rare: /^(RIFF.{4}AVI |\.snd\0|#!AMR|wvpk|MAC .[^\t\n\r -\xff]|FLV[^\t-~]|0&\xb2u|\0\0.\xba)/s,
  /** It shares `.ts` with TypeScript: three packets, and bytes that are not text. */
  transportStream: /^(?=.*[\0\xff])(.{4})?G.{187}(.{4})?G.{187}(.{4})?G/s,
  id3: /^ID3[^ -~]/,
  /** Of MP3, MP2, AAC or AC-3. */
  bareFrame: /^(\xff[\xe2\xe3\xf0-\xf5\xf8-\xfd]|\vw)/,
};
