import { join } from 'node:path';
import { isBrowser, placesOf } from './browsers.js';

/** Debian's name for both the package and its command. */
export const FIREFOX = 'firefox-esr';

export const findFirefox = () =>
  [
    ...[FIREFOX, 'firefox'].flatMap(placesOf),
    '/Applications/Firefox.app/Contents/MacOS/firefox',
    ...(process.env.PROGRAMFILES ? [join(process.env.PROGRAMFILES, 'Mozilla Firefox', 'firefox.exe')] : []),
  ].find(isBrowser);
