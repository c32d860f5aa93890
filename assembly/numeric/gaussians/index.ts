export * from './accumulate';
export * from './centre';
export * from './determinant';
export * from './moments';
export * from './softmax';
