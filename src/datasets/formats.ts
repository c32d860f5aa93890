export const DATASET_FORMATS = ['csv', 'nemo', 'audiofolder', 'kaldi'] as const;

/** The program that a data set is laid out for. */
export type DatasetFormat = (typeof DATASET_FORMATS)[number];
