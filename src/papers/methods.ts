import type { EigenvoiceOptions } from './eigenvoice.js';
import type { Method } from './method.js';
import type { SupervectorOptions } from './supervector.js';

export type PaperParameters = EigenvoiceOptions & SupervectorOptions;
export type PaperMethodName = 'eigenvoice' | 'supervector' | 'glr' | 'utterance-gmm';

export const PAPER_METHODS: Record<PaperMethodName, () => Promise<Method<PaperParameters>>> = {
  eigenvoice: async () => (await import('./eigenvoice.js')).eigenvoice,
  supervector: async () => (await import('./supervector.js')).supervector,
  glr: async () => (await import('./glr.js')).glr,
  'utterance-gmm': async () => (await import('./utterance-gmm.js')).utteranceGmm,
};
