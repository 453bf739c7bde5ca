import { resolve } from 'node:path';
import envPaths from 'env-paths';

/** Where the store is. */
export const homePath = (folder?: string): string =>
  resolve(folder || process.env.SPILLWAY_HOME || envPaths('spillway', { suffix: '' }).data);
