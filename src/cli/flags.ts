import type { Command } from 'commander';

/** A number where the text is one. Anything else goes on as text, and the library says what it should have been. */
export function numeric(text: string): number | string {
  return text.trim() === '' || Number.isNaN(Number(text)) ? text : Number(text);
}

/** The flags of the commands that read audio. */
export function addAudioFlags(command: Command): Command {
  return command
    .option('--segment <seconds>', 'cut recordings into clips with this much speech', numeric)
    .option(...CHANNEL_FLAG);
}

/** The flags of the commands that run for a while. */
export function addRunFlags(command: Command): Command {
  return command
    .option(...THREADS_FLAG)
    .option('--profile', 'print the time of each stage and the peak memory')
    .option('-q, --quiet', 'print no progress bar and no summary');
}

/** The flags of the commands that write a table other than a result. */
export function addTableFlags(command: Command): Command {
  return command
    .option('-o, --output <file>', 'write the table here, not to standard output')
    .option('--format <name>', 'csv (default), tsv or jsonl');
}

export const CHANNEL_FLAG = [
  '--channel <mix|each|N>',
  'mix the channels (default), take each by itself, or take one',
  numeric,
] as const;
export const SPEAKERS_PER_FILE_FLAG = [
  '--speakers-per-file <n>',
  'the number of speakers in each recording, such as 2 for calls',
  numeric,
] as const;
export const THREADS_FLAG = ['--threads <n>', 'worker threads (default: one per core)', numeric] as const;
export const MODEL_FLAG = [
  '--model <name|file>',
  'neural (default), ivector, a model from `voicesort train`, or FILE.onnx',
] as const;
export const QUEUE_FLAG = [
  '--queue <url>',
  'let `voicesort worker` processes embed the audio, through this Redis',
] as const;
export const SEED_FLAG = ['--seed <n>', 'for the random steps (default: 0)', numeric] as const;

/** Starts the help's group of the papers' parameters. */
export function addUbmFlags(command: Command): Command {
  return command
    .optionsGroup("Options of the papers' methods:")
    .option('--cepstra <n>', 'MFCCs per frame (default: 24; supervector: 19)', numeric)
    .option('--components <n>', 'Gaussians in the UBM (default: 128; supervector: 64)', numeric)
    .option('--relevance <x>', "MAP's relevance factor (default: 16)", numeric);
}

export function addIdfFlags(command: Command): Command {
  return command
    .option('--alpha <x>', 'eigenvoice: the slope of the idf (default: 0.5)', numeric)
    .option('--beta <x>', 'eigenvoice: the offset of the idf (default: 0)', numeric);
}
