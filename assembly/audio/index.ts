export * from './aac/index';
export { reverse_u8 } from './bits';
export * from './flac';
export * from './mpeg/index';
export * from './pcm';
export { flac_restore_x4 } from './predictor';
export * from './resample';
export * from './signal';
export * from './silk/index';
