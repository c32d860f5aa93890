// A source-filter synthesiser of nonsense syllables: glottal pulses and breath through a cascade of formants.

import { Random } from '../random.js';
import { SAMPLE_RATE } from '../speech/settings.js';

export interface Voice {
  /** The middle of the speaking range, in Hz. */
  pitch: number;
  /** Scales the first three formants. 1 is an adult man; a shorter vocal tract is higher. */
  tract: number;
  /** Up to six more formants in Hz, which hardly move with the vowel. Too few leave the voice dull. */
  upperFormants: number[];
  /** From 0 for a bright, pressed voice to 1 for a soft one. */
  softness: number;
  /** The share of breath noise, from 0 to 1. */
  breath: number;
  /** Syllables per second. */
  tempo: number;
}

export const VOICES: readonly Voice[] = [
  {
    pitch: 88,
    tract: 0.88,
    upperFormants: [3000, 3800, 5000, 5700, 6600, 7500],
    softness: 0.2,
    breath: 0.05,
    tempo: 3.8,
  },
  { pitch: 215, tract: 1.18, upperFormants: [4200, 5100, 6300, 7300], softness: 0.8, breath: 0.5, tempo: 4.6 },
  { pitch: 132, tract: 1.05, upperFormants: [3900, 4400, 6100, 6800, 7700], softness: 0.05, breath: 0.15, tempo: 5.2 },
  { pitch: 290, tract: 1.34, upperFormants: [4800, 6000, 7200], softness: 0.35, breath: 0.15, tempo: 4.2 },
  { pitch: 108, tract: 0.96, upperFormants: [3300, 4500, 5300, 6200, 7200], softness: 0.95, breath: 0.7, tempo: 4.4 },
  { pitch: 172, tract: 1.12, upperFormants: [3600, 5300, 6300, 7400], softness: 0.3, breath: 0.05, tempo: 4.9 },
];

/** The first three formants of an adult man, in Hz. */
const VOWELS = [
  [280, 2250, 2950],
  [400, 1950, 2550],
  [540, 1800, 2480],
  [680, 1680, 2420],
  [730, 1100, 2450],
  [560, 850, 2420],
  [310, 880, 2250],
  [500, 1400, 2400],
];
const BANDWIDTHS = [80, 100, 140, 200, 280, 380, 500, 700, 900];

interface Consonant {
  formants: number[];
  voicing: number;
  /** The level and centre frequency of friction noise. */
  hiss: number;
  hissHz: number;
}

/** Roughly s, sh, f, z, m, n, l, r, and the closure of a stop. */
const CONSONANTS: Consonant[] = [
  { formants: [350, 1600, 2600], voicing: 0, hiss: 0.5, hissHz: 5200 },
  { formants: [350, 1900, 2600], voicing: 0, hiss: 0.6, hissHz: 2900 },
  { formants: [350, 1100, 2200], voicing: 0, hiss: 0.2, hissHz: 4000 },
  { formants: [280, 1500, 2600], voicing: 0.3, hiss: 0.3, hissHz: 5000 },
  { formants: [260, 1000, 2200], voicing: 0.45, hiss: 0, hissHz: 4000 },
  { formants: [260, 1550, 2600], voicing: 0.45, hiss: 0, hissHz: 4000 },
  { formants: [350, 1150, 2800], voicing: 0.6, hiss: 0, hissHz: 4000 },
  { formants: [370, 1200, 1600], voicing: 0.6, hiss: 0, hissHz: 4000 },
  { formants: [220, 1400, 2400], voicing: 0.02, hiss: 0, hissHz: 4000 },
];

/** What the speech organs move toward for a while. */
interface Gesture extends Consonant {
  pitch: number;
  seconds: number;
}

/** Samples between updates of the filters, and the share of the way to its target that a value goes in each. */
const STEP = 80;
const GLIDE = 0.25;
const PEAK = 0.5;
const ROOM_NOISE = 2e-4;

/** Endless phrases whose pitch falls, with stressed syllables and pauses between them. */
function* gestures(voice: Voice, random: Random): Generator<Gesture, never> {
  const pick = <T>(items: T[]): T => items[random.below(items.length)];
  for (;;) {
    const syllables = 4 + random.below(7);
    for (let i = 0; i < syllables; i++) {
      const stress = random.next() ** 2;
      const pitch = voice.pitch * (1.06 - (0.22 * i) / syllables + 0.18 * stress);
      const seconds = random.between(0.7, 1.1) / voice.tempo;
      const formants = pick(VOWELS).map((hz) => hz * random.between(0.96, 1.04));
      yield { ...pick(CONSONANTS), pitch, seconds: 0.35 * seconds };
      yield {
        formants,
        voicing: 0.6 + 0.4 * stress,
        hiss: 0,
        hissHz: 4000,
        pitch,
        seconds: (0.6 + 0.3 * stress) * seconds,
      };
    }
    yield {
      formants: VOWELS[7],
      voicing: 0,
      hiss: 0,
      hissHz: 4000,
      pitch: voice.pitch,
      seconds: random.between(0.2, 0.45),
    };
  }
}

/** A two-pole filter with unit gain at 0 Hz. */
class Resonator {
  private feedback = 0;
  private damping = 0;
  private last = 0;
  private earlier = 0;

  tune(hz: number, bandwidth: number): void {
    const radius = Math.exp((-Math.PI * bandwidth) / SAMPLE_RATE);
    this.feedback = 2 * radius * Math.cos((2 * Math.PI * hz) / SAMPLE_RATE);
    this.damping = radius * radius;
  }

  filter(x: number): number {
    const y = (1 - this.feedback + this.damping) * x + this.feedback * this.last - this.damping * this.earlier;
    this.earlier = this.last;
    this.last = y;
    return y;
  }
}

class VocalTract {
  private readonly formants: Resonator[];
  private readonly friction = new Resonator();
  private readonly now: Omit<Gesture, 'seconds'>;
  private phase = 0;
  private smoothed = 0;
  private lastHiss = 0;

  constructor(
    private readonly voice: Voice,
    private readonly random: Random,
  ) {
    this.formants = Array.from({ length: 3 + voice.upperFormants.length }, () => new Resonator());
    this.now = { formants: [...VOWELS[7]], voicing: 0, hiss: 0, hissHz: 4000, pitch: voice.pitch };
  }

  moveToward(target: Gesture): void {
    const { now, voice } = this;
    for (const key of ['voicing', 'hiss', 'hissHz'] as const) now[key] += GLIDE * (target[key] - now[key]);
    now.pitch += 0.06 * (target.pitch * this.random.between(0.9, 1.1) - now.pitch);
    now.formants = now.formants.map((hz, i) => hz + GLIDE * (target.formants[i] - hz));
    const centres = [...now.formants.map((hz) => hz * voice.tract), ...voice.upperFormants];
    for (const [i, hz] of centres.entries()) this.formants[i].tune(hz, BANDWIDTHS[i] * (1 + 0.5 * voice.breath));
    this.friction.tune(Math.min(6400, now.hissHz * voice.tract), 1400);
  }

  nextSample(): number {
    const { now, voice, random } = this;
    this.phase = (this.phase + now.pitch / SAMPLE_RATE) % 1;
    // The slope of the air flow t² − t³ while the glottis is open. Its abrupt end makes the harmonics.
    const t = this.phase / (0.45 + 0.3 * voice.softness);
    const pulse = t < 1 ? 2 * t - 3 * t * t + 0.3 * voice.breath * random.between(-1, 1) : 0;
    this.smoothed += (0.6 - 0.45 * voice.softness) * (now.voicing * pulse - this.smoothed);
    let voiced = this.smoothed;
    for (const formant of this.formants) voiced = formant.filter(voiced);
    const hiss = this.friction.filter(0.07 * now.hiss * random.between(-1, 1));
    const radiated = hiss - this.lastHiss;
    this.lastHiss = hiss;
    return voiced + radiated;
  }
}

/** Speech-like babble at 16 kHz. The same voice and seed give the same samples. */
export function synthesise(voice: Voice, seed: number, seconds: number): Float32Array {
  const random = new Random(seed);
  const tract = new VocalTract(voice, random);
  const script = gestures(voice, random);
  const samples = new Float32Array(Math.round(seconds * SAMPLE_RATE));
  let peak = 0;
  for (let i = 0; i < samples.length; ) {
    const gesture = script.next().value;
    for (const end = Math.min(samples.length, i + gesture.seconds * SAMPLE_RATE); i < end; i++) {
      if (i % STEP === 0) tract.moveToward(gesture);
      samples[i] = tract.nextSample();
      peak = Math.max(peak, Math.abs(samples[i]));
    }
  }
  return samples.map((x) => (PEAK * x) / (peak || 1) + random.between(-ROOM_NOISE, ROOM_NOISE));
}
