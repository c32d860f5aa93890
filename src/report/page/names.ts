// Comparing what people type with the names of speakers and files.
import type { Clip, Speaker } from './model.js';

/** Letters that Unicode does not take apart into a base and an accent. */
const PLAIN: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ħ: 'h', ς: 'σ' };

/** Text without its case and accents. */
export function fold(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f\u0591-\u05c7\u064b-\u0655]/g, '')
    .replace(/[ßæœøłđıħς]/g, (letter) => PLAIN[letter]);
}

/** A typed name as it is stored. */
export const tidy = (typed: string): string => typed.trim().normalize();

export const meansNobody = (typed: string): boolean => fold(typed) === 'nobody';

/** The number in a name that clustering gave, such as `speaker-012`. */
export function numberIn(name: string): number | undefined {
  const digits = /^speaker-(\d+)$/.exec(name)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** Makes names like clustering's, after the highest of those given. */
export function freshNames(speakers: readonly { name: string }[]): () => string {
  let last = speakers.reduce((highest, { name }) => Math.max(highest, numberIn(name) ?? 0), 0);
  return () => `speaker-${String(++last).padStart(3, '0')}`;
}

export function named(speakers: readonly Speaker[], typed: string): Speaker | undefined {
  return speakers.find(({ name }) => name.normalize() === typed);
}

/** The speakers whom the text names in full, but for case and accents, or by number. An exact match is first. */
export function namesakes(speakers: readonly Speaker[], typed: string): Speaker[] {
  const [wanted, exact] = [fold(typed), named(speakers, typed)];
  const number = /^\d+$/.test(typed) ? Number(typed) : Number.NaN;
  const found = speakers.filter(({ name }) => fold(name) === wanted || numberIn(name) === number);
  return [...new Set(exact ? [exact, ...found] : found)];
}

/** The speakers whose names hold the text: namesakes, then those that start with it, then the rest. */
export function matching(speakers: readonly Speaker[], typed: string): readonly Speaker[] {
  if (!typed) return speakers;
  const wanted = fold(typed);
  const found = speakers.filter(({ name }) => fold(name).includes(wanted));
  const starting = found.filter(({ name }) => fold(name).startsWith(wanted));
  return [...new Set([...namesakes(speakers, typed), ...starting, ...found])];
}

const foldPath = (path: string): string => fold(path).replaceAll('\\', '/');

/** Finds clips by any part of their path as the page shows it, by their whole path, or by their id. */
export function clipFinder(clips: readonly Clip[]): (typed: string) => Clip[] {
  let texts: string[] | undefined;
  return (typed) => {
    texts ??= clips.map(({ folder, file, id = '' }) => foldPath(`${folder.label}${file}\n${id}`));
    const [all, wanted] = [texts, foldPath(typed)];
    const pasted = wanted.includes('/') && `${wanted.slice(wanted.lastIndexOf('/') + 1)}\n`;
    const isFile = ({ folder, file, index }: Clip): boolean =>
      !!pasted && all[index].includes(pasted) && foldPath(folder.path + file).endsWith(wanted);
    const found = clips.filter((clip) => all[clip.index].includes(wanted) || isFile(clip));
    const exact = ({ index }: Clip): boolean =>
      [`${wanted}\n`, `${wanted}.`].some((name) => all[index].startsWith(name) || all[index].includes(`/${name}`));
    return [...found.filter(exact), ...found.filter((clip) => !exact(clip))];
  };
}
