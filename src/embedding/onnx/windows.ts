// Which of a clip's samples the network gets. Toolkits pass whole utterances, so only long pauses are taken out.
import type { Block } from '../../runtime/task.js';
import type { Stretch } from '../../speech/scan/stretch.js';
import { SAMPLE_RATE } from '../../speech/settings.js';

const LONGEST_PAUSE = 2 * SAMPLE_RATE;
/** What is left of a longer one, next to the speech. */
const MARGIN = SAMPLE_RATE / 5;

function keptRanges({ samples, speech, lead, hop, energies }: Stretch): Block[] {
  const [soundFrom, soundTo] = [lead, Math.min(samples.length, lead + energies.rows * hop)];
  const ranges = [{ from: 0, to: samples.length }];
  let spoken = 0;
  for (const row of speech) {
    const at = lead + row * hop;
    if (at - spoken > LONGEST_PAUSE) {
      ranges[ranges.length - 1].to = spoken && spoken + MARGIN;
      ranges.push({ from: Math.max(soundFrom, at - MARGIN), to: samples.length });
    }
    spoken = at + hop;
  }
  if (samples.length - spoken > LONGEST_PAUSE) ranges[ranges.length - 1].to = Math.min(soundTo, spoken + MARGIN);
  return ranges;
}

/** Copies of the samples, in as few equal windows of at most `most` as will hold them. */
export function windowsOf(stretch: Stretch, most: number): Float32Array[] {
  const ranges = keptRanges(stretch);
  const kept = new Float32Array(ranges.reduce((sum, { from, to }) => sum + to - from, 0));
  let filled = 0;
  for (const { from, to } of ranges) {
    kept.set(stretch.samples.subarray(from, to), filled);
    filled += to - from;
  }
  const count = Math.ceil(kept.length / most);
  const edge = (i: number): number => Math.floor((i * kept.length) / count);
  return Array.from({ length: count }, (_, i) => kept.subarray(edge(i), edge(i + 1)));
}
