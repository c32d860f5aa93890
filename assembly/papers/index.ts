export * from './complete';
export * from './levels';
export * from './ward';
