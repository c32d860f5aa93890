// A Kaldi folder has no room for a stamp, so voicesort knows its own by the form of the lines in `utt2spk`.
import { basename, dirname, join } from 'node:path';
import type { Clip } from '../clip.js';
import { VoicesortError } from '../errors.js';
import { mapLines, readText, statOf } from '../files/files.js';
import { transcriptOf } from '../formats/carried.js';
import { KALDI_FILES } from '../formats/kaldi-output.js';
import { makeFolder } from './output.js';

const OWN_ID = /^(\S+)\+\S+ \1$/;
const OWN_SPEAKER = /^\S+ speaker-\d{3,}$/;

/** The files to write for an `output` that is a folder, which this makes, or the `utt2spk` in one. */
export function kaldiOutputs(output: string, clips: readonly Clip[]): string[] {
  if (basename(output) === 'utt2spk') return [output, join(dirname(output), 'spk2utt')];
  makeFolder(output);
  const files = KALDI_FILES.map((name) => join(output, name));
  const [scp, text] = [files[2], files[4]];
  // The user's own wav.scp describes the clips that came with ids.
  if (clips.length > 0 && clips.every(({ id, fault }) => id || fault) && statOf(scp) && !isOurs(scp))
    return files.slice(0, 2);
  // Transcripts that the user has added are not replaced by none.
  const transcribed = statOf(text) && mapLines(readText(text), (line) => /\s/.test(line)).includes(true);
  return transcribed && !clips.some(transcriptOf) ? files.slice(0, 4) : files;
}

/** Refuses to replace any of `files` that the user did not name as the `output` and that voicesort did not write. */
export function checkUnnamedFiles(files: readonly string[], output: string): void {
  for (const file of files) {
    if (file !== output && statOf(file)?.size && !isOurs(file)) {
      throw new VoicesortError(
        `cannot write ${output}: it would replace ${file}, which may belong to a data set; choose another folder`,
      );
    }
  }
}

function isOurs(file: string): boolean {
  const utt2spk = join(dirname(file), 'utt2spk');
  // Utterances that kept the user's ids are described by the user's own wav.scp and segments.
  const forms = ['utt2spk', 'spk2utt'].includes(basename(file)) ? [OWN_ID, OWN_SPEAKER] : [OWN_ID];
  const own = statOf(utt2spk) ? mapLines(readText(utt2spk), (line) => forms.some((form) => form.test(line))) : [];
  return own.length > 0 && own.every(Boolean);
}
