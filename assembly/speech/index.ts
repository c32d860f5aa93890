export * from './envelope';
export { filterbank_f32x4, interleave_f32x4 } from './filterbank';
export * from './log';
export * from './speech';
export * from './tones';
