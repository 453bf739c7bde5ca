import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { alias: { '@': fileURLToPath(new URL('.', import.meta.url)) } },
  test: {
    include: ['tests/unit/**/*.test.ts'],
    setupFiles: ['tests/support/seed-properties.ts', 'tests/support/run-clean-ups.ts'],
    // A worker loads the engine and the token tables once, not once for each file. So nothing may be left behind.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    unstubGlobals: true,
    // By default one core is left idle, which on a machine with two is half of it.
    maxWorkers: '100%',
    // A guard against hangs only: speed is measured by `npm run bench`.
    testTimeout: 240_000,
    hookTimeout: 240_000,
  },
});
