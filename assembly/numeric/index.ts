export * from './argmin';
export * from './cholesky';
export * from './eigen/index';
export * from './gaussians/index';
export { gemm_f32_4x8, pack_f32_x8 } from './gemm';
export * from './quantised';
export * from './select';
export * from './vector';
