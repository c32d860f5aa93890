export * from './deltas';
export * from './dense';
export * from './frames';
export * from './layers';
export * from './panels';
