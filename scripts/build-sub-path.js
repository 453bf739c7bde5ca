// A script of its own, so that `npm test` can go on while Next works.
import { buildSubPathSite } from './support/browser-tests.js';
import { fail } from './support/commands.js';

if (!(await buildSubPathSite())) fail('The export for a sub-path failed.');
