export { mpeg_imdct_x4 } from './imdct';
export { mpeg_layer2_frame } from './layer2';
export { mpeg_layer3_frame } from './layer3';
export { mpeg_synthesise_x4 } from './synthesis';
