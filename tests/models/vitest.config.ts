import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.js';

/** The first run installs llama.cpp and downloads a model. */
const LIMIT_MS = 900_000;

export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ['tests/models/**/*.test.ts'],
    // The files share the models that are converted on first use, and each model takes every core that it can.
    fileParallelism: false,
    reporters: ['verbose'],
    testTimeout: LIMIT_MS,
    hookTimeout: LIMIT_MS,
  },
});
