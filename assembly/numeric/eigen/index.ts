export * from './reflect';
export * from './tridiagonal';
export * from './tridiagonalise';
export * from './vector';
