// A Kaldi folder has no room for a stamp, so voicesort knows its own by the form of the lines in `utt2spk`.
import { basename, dirname, join } from 'node:path';
import { VoicesortError } from '../errors.js';
import { mapLines, readText, statOf } from '../files/files.js';

const OWN_ID = /^(\S+)\+\S+ \1$/;
const OWN_SPEAKER = /^\S+ speaker-\d{3,}$/;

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
