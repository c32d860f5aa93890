import type { FeatureSettings } from '../features.js';
import type { ViewName } from '../views.js';
import type { Augmentation } from './augment.js';
import type { Change, ViewRecipe } from './projection.js';

/** Every choice that training makes. */
export interface Recipe {
  features: FeatureSettings;
  /** Per band, and a multiple of 8. */
  gaussians: number;
  /** The length of each band's i-vector; multiples of 8. */
  ranks: number[];
  subspaceRounds: number;
  /** The projections learn from each clip as it is and from these changed copies. */
  changes: Record<Change, Augmentation>;
  views: Record<ViewName, ViewRecipe>;
}

/** Corners on a scale between mel and linear: low filters wider than mel's follow the pitch less. */
function edges(count: number, low: number, high: number, knee: number): number[] {
  const from = Math.log1p(low / knee);
  const step = (Math.log1p(high / knee) - from) / (count + 1);
  return Array.from({ length: count + 2 }, (_, i) => Math.round(knee * Math.expm1(from + i * step)));
}

export const RECIPE: Recipe = {
  features: {
    filterbank: { windowMs: 25, hopMs: 20, preEmphasis: 0.97, edges: edges(64, 20, 7600, 1300), floorDb: -85 },
    margin: 10,
    bands: [
      { lowHz: 280, highHz: 3450, aligned: { statics: 12, deltas: 8 }, measured: { statics: 28, deltas: 20 } },
      { lowHz: 0, highHz: 8000, aligned: { statics: 16, deltas: 8 }, measured: { statics: 40, deltas: 24 } },
      {
        lowHz: 60,
        highHz: 8000,
        centred: true,
        aligned: { statics: 16, deltas: 12 },
        measured: { statics: 24, deltas: 24 },
      },
    ],
  },
  gaussians: 64,
  ranks: [128, 160, 96],
  subspaceRounds: 10,
  changes: {
    excerpt: { crop: 1, noise: 0.05, bandLimit: 0.05 },
    channel: { colour: 0.5, reverberation: 0.5, noise: 0.1, bandLimit: 0.2 },
    pitch: { pitch: 1 },
    both: { pitch: 1, colour: 0.8, reverberation: 0.4, noise: 0.2 },
    noise: { noise: 1 },
  },
  views: {
    narrow: { nuisances: { channel: 0.15 }, flattening: 0.6 },
    wide: { nuisances: { channel: 0.05, pitch: 0.05, noise: 0.1 }, flattening: 0.45 },
    steady: { nuisances: { channel: 0.5, pitch: 1, both: 1 }, flattening: 1.1 },
  },
};
