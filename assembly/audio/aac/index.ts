export { aac_frame } from './frame';
