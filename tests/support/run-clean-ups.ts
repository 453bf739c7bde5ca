import { afterAll } from 'vitest';
import { cleanUps } from './clean-ups';

afterAll(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));
