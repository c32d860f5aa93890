// Where edits put clips and new speakers on the map.
import type { Disc } from '../data.js';
import { Discs, radiusFor, spaced, spiral } from '../discs.js';
import type { Clip, Speaker } from './model.js';

/** A disc takes in this share of its own room. More newcomers get a disc beside it. */
const SPARE = 0.5;

/** Gives `speakers` their discs. `heirOf` tells who has the place of one of the result's `first` speakers. */
export function placeMovedClips(
  first: readonly Disc[],
  speakers: readonly Speaker[],
  heirOf: (origin: number) => Speaker | undefined,
): void {
  let taken: Discs | undefined;
  for (const speaker of speakers) {
    const origins = new Set<number>();
    const moved: Clip[] = [];
    for (const clip of speaker.clips) {
      if (clip.origin === speaker.id || heirOf(clip.origin) === speaker) origins.add(clip.origin);
      else moved.push(clip);
    }
    speaker.discs = [...origins].map((origin) => first[origin]).sort((a, b) => b.radius - a.radius);
    if (moved.length === 0) continue;
    const [home] = speaker.discs;
    const radius = radiusFor(moved.length);
    if (home && (moved.length < 3 || radius ** 2 <= SPARE * home.radius ** 2)) {
      scatter(moved, home);
      continue;
    }
    taken ??= occupied(first);
    const { x, y } = home ?? first[moved[0].origin] ?? moved[0];
    const disc = { ...taken.place({ x, y, radius: spaced(radius) }), radius };
    speaker.discs.push(disc);
    scatter(moved, disc);
  }
}

function occupied(discs: readonly Disc[]): Discs {
  const area = discs.reduce((sum, { radius }) => sum + (2 * spaced(radius)) ** 2, radiusFor(1) ** 2);
  const taken = new Discs(Math.sqrt(area / Math.max(1, discs.length)));
  for (const { x, y, radius } of discs) taken.add({ x, y, radius: spaced(radius) });
  return taken;
}

/** Spreads clips evenly over a disc. */
function scatter(clips: readonly Clip[], disc: Disc): void {
  for (const [i, clip] of clips.entries()) {
    Object.assign(clip, spiral(disc, 0.9 * disc.radius * Math.sqrt((i + 0.5) / clips.length), i));
  }
}
