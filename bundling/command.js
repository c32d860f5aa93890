// Joins dist/ into a few files in bin/, for the command line: loading a module costs Node most of a millisecond, on
// every thread. Every file lies one folder deep, like `runtime/`, so paths relative to that folder still hold.
// They are CommonJS, which starts 40 ms sooner. So a package that is only ESM must be loaded by `import()`.
const group = (name, test) => ({ name, test });

export default {
  input: Object.fromEntries(['cli/main', 'runtime/worker'].map((module) => [module, `dist/${module}.js`])),
  platform: 'node',
  external: (id) => !id.startsWith('.') && !/dist[\\/]/.test(id),
  preserveEntrySignatures: 'allow-extension',
  output: {
    dir: 'bin',
    format: 'cjs',
    cleanDir: true,
    chunkFileNames: 'chunks/[name].js',
    codeSplitting: {
      groups: [
        group(
          'core',
          /dist[\\/](runtime[\\/](?!worker|engine|thread)|numeric[\\/](?!gmm-training|kmeans|products)|(clip|errors|random)\.js)/,
        ),
        group('scan', /dist[\\/](scan[\\/]batch|ivector[\\/]extractor)\.js/),
        group('clustering', /dist[\\/]clustering[\\/](?!judge)/),
      ],
    },
  },
  plugins: [
    { name: 'worker', transform: (code) => code.replace('/dist/runtime/worker.js', '/bin/runtime/worker.js') },
    {
      name: 'type',
      generateBundle() {
        this.emitFile({ type: 'asset', fileName: 'package.json', source: '{ "type": "commonjs" }\n' });
      },
    },
  ],
};
