// Synthetic vectors that overlap as real ones do: two clips of one voice have a cosine of 0.43 ± 0.13, and two of
// different voices 0 ± 0.12. Voices differ most along a few directions, and each has sessions that differ a little.

import type { Matrix } from '#dist/numeric/matrix.js';
import { Random } from '#dist/random.js';

const VALUES = 192;
const SESSIONS = 4;
const SESSION_SHARE = 0.4;
/** The range of the noise's variance, clip by clip, where a voice's is 1. */
const NOISE = [0.3, 1.7];

export function syntheticVoices(clips: number, voices: number): { vectors: Matrix; speakers: Int32Array } {
  const random = new Random(clips);
  const variances = Array.from({ length: VALUES }, (_, j) => 1 / (j + 4));
  const total = variances.reduce((sum, variance) => sum + variance);
  const spreads = variances.map((variance) => Math.sqrt(variance / total));
  const draw = (): Float32Array => Float32Array.from(spreads, (spread) => spread * random.normal());
  const sessions = Array.from({ length: voices }, draw).map((voice) =>
    Array.from({ length: SESSIONS }, () => draw().map((offset, j) => voice[j] + Math.sqrt(SESSION_SHARE) * offset)),
  );
  // Log-normal amounts of speech: a few voices have hundreds of clips, and many have a handful.
  let sum = 0;
  const shares = sessions.map(() => (sum += Math.exp(1.2 * random.normal())));
  const speakers = new Int32Array(clips);
  const data = new Float32Array(clips * VALUES);
  let voice = 0;
  for (const [rank, clip] of random.permutation(clips).entries()) {
    while (shares[voice] < ((rank + 0.5) / clips) * sum) voice++;
    speakers[clip] = voice;
    const session = sessions[voice][random.below(SESSIONS)];
    const noise = Math.sqrt(random.between(NOISE[0], NOISE[1]));
    for (let j = 0; j < VALUES; j++) data[clip * VALUES + j] = session[j] + noise * spreads[j] * random.normal();
  }
  return { vectors: { rows: clips, cols: VALUES, data }, speakers };
}
