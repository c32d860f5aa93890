export * from './deltas';
