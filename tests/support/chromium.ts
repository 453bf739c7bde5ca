import { findChromium } from '../../scripts/support/chromium.js';

/** A name for this machine under which a page is no secure context, as when a student opens it from another. */
export const CLASSROOM = 'classroom.test';

/** For Playwright's `launch` and `launchPersistentContext`. The flags keep the browser off the network. */
export const launchOptions = {
  executablePath: findChromium(),
  args: [
    '--disable-gpu',
    '--disable-quic',
    '--no-first-run',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    `--host-resolver-rules=MAP ${CLASSROOM} 127.0.0.1`,
  ],
};
