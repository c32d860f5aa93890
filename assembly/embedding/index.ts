export * from './deltas';
export * from './frames';
