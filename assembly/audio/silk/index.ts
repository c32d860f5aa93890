export { silk_packet } from './packet';
