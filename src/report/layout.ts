// The map. Each speaker gets a disc of its own, near those that sound like it, and its clips spread out inside.
// Unlike t-SNE or UMAP this needs no search for neighbours, and it gives the same picture every time.

import type { Matrix } from '../numeric/matrix.js';
import type { Arena } from '../runtime/arena.js';
import type { Disc } from './data.js';
import { Discs, radiusFor, spaced } from './discs.js';
import { type Point, principalPlane } from './plane.js';

/** The share of the map that discs cover. With more, free places are hard to find. */
const COVER = 0.5;
/** The order among a smaller share of the speakers would not show. */
const FINEST = 1 / 256;

interface Box {
  corner: Point;
  size: Point;
}

/** A disc for each row of `centres`, with an area in step with its number of clips. */
export function placeSpeakers(arena: Arena, centres: Matrix, counts: readonly number[]): Disc[] {
  const radii = counts.map(radiusFor);
  const outer = radii.map(spaced);
  const areaOf = (speakers: number[]): number => speakers.reduce((sum, i) => sum + Math.PI * outer[i] ** 2, 0);
  const places: Point[] = [];

  /** Halves the speakers along the direction in which they differ most, and the box along its longer side. */
  const divide = (speakers: number[], box: Box): void => {
    if (speakers.length === 1) {
      places[speakers[0]] = [box.corner[0] + box.size[0] / 2, box.corner[1] + box.size[1] / 2];
      return;
    }
    const sorted = speakers.length > FINEST * counts.length ? inLine(arena, centres, speakers) : speakers;
    const halves = [sorted.slice(0, sorted.length >> 1), sorted.slice(sorted.length >> 1)];
    for (const [i, part] of cut(box, areaOf(halves[0]) / areaOf(sorted)).entries()) divide(halves[i], part);
  };

  const all = [...counts.keys()];
  const side = Math.sqrt(areaOf(all) / COVER);
  if (all.length > 0) divide(all, { corner: [0, 0], size: [side, side] });
  const taken = new Discs(side / Math.sqrt(all.length));
  const discs = new Array<Disc>(all.length);
  // Small discs fit into the gaps that large ones leave.
  for (const i of all.sort((a, b) => counts[b] - counts[a])) {
    const { x, y } = taken.place({ x: places[i][0], y: places[i][1], radius: outer[i] });
    discs[i] = { x: Math.round(x), y: Math.round(y), radius: Math.round(radii[i]) };
  }
  return discs;
}

function inLine(arena: Arena, centres: Matrix, speakers: number[]): number[] {
  const points = principalPlane(arena, centres, speakers);
  return [...speakers.keys()].sort((a, b) => points[a][0] - points[b][0]).map((at) => speakers[at]);
}

function cut({ corner, size }: Box, share: number): Box[] {
  const axis = Number(size[1] > size[0]);
  const length = share * size[axis];
  const along = (point: Point, value: number): Point => point.with(axis, value) as Point;
  return [
    { corner, size: along(size, length) },
    { corner: along(corner, corner[axis] + length), size: along(size, size[axis] - length) },
  ];
}

/** One speaker's clips inside its disc. Two people under one name tend to show as two lobes. */
export function placeClips(arena: Arena, vectors: Matrix, members: readonly number[], disc: Disc): Point[] {
  const points = principalPlane(arena, vectors, members);
  const spread = Math.sqrt(points.reduce((sum, [x, y]) => sum + x * x + y * y, 0) / points.length);
  return points.map(([x, y]) => {
    const length = Math.hypot(x, y);
    const scale = length > 0 ? (disc.radius * Math.tanh((0.85 * length) / spread)) / length : 0;
    return [Math.round(disc.x + scale * x), Math.round(disc.y + scale * y)];
  });
}
