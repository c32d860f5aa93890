export * from './audio/index';
export * from './embedding/index';
export * from './numeric/index';
export * from './papers/index';
export * from './speech/index';
