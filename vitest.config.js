import { defineConfig } from 'vitest/config';

const project = (name, timeout) => ({
  test: { name, include: [`test/${name}/**/*.test.ts`], testTimeout: timeout, hookTimeout: timeout },
});

// unit: needs nothing but the clone. corpora: reads ../shared. system: needs ffmpeg, Redis, Chromium or Deno.
// loaders: needs what .ci/loaders installs.
export default defineConfig({
  test: {
    projects: [
      project('unit', 120_000),
      project('corpora', 900_000),
      project('system', 600_000),
      project('loaders', 600_000),
    ],
  },
});
