import { testInBrowsers } from './support/browser-tests.js';
import { ensureBuilt } from './support/build.js';
import { fail } from './support/commands.js';
import { ensureInstalled } from './support/install.js';

ensureInstalled();
await ensureBuilt();
if (!(await testInBrowsers('faults'))) fail('The fault tests failed.');
