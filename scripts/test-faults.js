import { testInBrowsers } from './support/browser-tests.js';
import { ensureBuilt } from './support/build.js';
import { fail } from './support/commands.js';
import { ensureInstalled } from './support/install.js';

const PROJECTS = ['faults', 'firefox'];

const chosen = process.argv.length > 2 ? process.argv.slice(2) : PROJECTS;
const unknown = chosen.find((name) => !PROJECTS.includes(name));
if (unknown) fail(`There is no check called ${unknown}. Choose from: ${PROJECTS.join(', ')}.`);

ensureInstalled();
await ensureBuilt();
if (!(await testInBrowsers(...chosen))) fail('The fault tests failed.');
