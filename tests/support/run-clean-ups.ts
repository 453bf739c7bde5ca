import { afterAll, vi } from 'vitest';
import { cleanUps } from './clean-ups';

afterAll(async () => {
  // A worker's next file would wait for ever on a timer that this one faked.
  vi.useRealTimers();
  await Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp()));
});
