// What an audit found, tied to the page's clips and speakers.
import { clipKey, describeClip, type Place } from '../files/identity.js';
import type { FindingData } from './data.js';

export interface Finding extends Partial<Place> {
  finding: FindingData['finding'];
  /** With an empty or no `path`, the finding concerns this speaker as a whole. */
  speaker: string;
  /** The likely right name, the person's other name, the clip that this one copies, or the other tables. */
  other?: string;
  probability: number;
}

/** The likeliest first. `clips` are in the page's order, and `indexOf` gives a speaker's index or −1. */
export function describeFindings(
  findings: readonly Finding[],
  clips: readonly (Place & { speaker: string })[],
  indexOf: (name: string) => number,
): FindingData[] {
  if (findings.length === 0) return [];
  // A clip that is listed in several tables has several rows, perhaps under different names.
  const rows = new Map(clips.map((clip, index) => [`${clipKey(clip)}\0${clip.speaker}`, index]));
  const described = new Map(clips.map((clip, index) => [describeClip(clip), index]));
  return findings
    .toSorted((a, b) => b.probability - a.probability)
    .map(({ finding, path, start, end, channel, speaker, other = '', probability }) => {
      const place = path ? { path, start, end, channel } : undefined;
      const clip = place && (rows.get(`${clipKey(place)}\0${speaker}`) ?? described.get(describeClip(place)));
      const isCopy = finding === 'duplicate';
      return {
        key: JSON.stringify([finding, place ? clipKey(place) : speaker, other]),
        finding,
        clip: clip ?? -1,
        speaker: indexOf(speaker),
        other,
        otherClip: isCopy ? (described.get(other) ?? -1) : -1,
        otherSpeaker: isCopy ? -1 : indexOf(other),
        probability,
      };
    });
}
