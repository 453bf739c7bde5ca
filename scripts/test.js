import { testInBrowsers } from './support/browser-tests.js';
import { announce, fail, runTool, startScript, startTool } from './support/commands.js';
import { ensureInstalled } from './support/install.js';

const failed = [];

/** A failure does not stop the later checks, so that one run shows everything that is wrong. */
async function check(name, isPassing) {
  const passed = await isPassing;
  if (!passed) failed.push(name);
  return passed;
}

const script = (name, ...args) => check(name, startScript(name, args));
const tool = (name, command, ...args) => check(name, startTool(name, command, args));
const stage = (name) => announce(`${name} (${Math.round(process.uptime())} s from the start)`);

// This needs none of the checkout's packages, and waits for downloads.
const browsers = script('Browsers', 'scripts/install-browsers.js');
ensureInstalled();

stage('Source checks');
// A fresh clone lacks the declarations that Next generates, and both ESLint and tsc read them.
await tool('Generated types', 'next', 'typegen');
await Promise.all([
  tool('Prettier', 'prettier', '--check', '.'),
  tool('ESLint', 'eslint', '--max-warnings', '0', '.'),
  tool('Import circles', 'oxlint', 'app', 'components', 'lib'),
  tool('Types', 'tsc'),
  tool('Unused code', 'knip', '--no-progress'),
]);

stage('Unit tests');
// The build uses the cores while a test waits. It cannot start sooner, since it replaces those declarations.
const build = script('Build', 'scripts/prepare.js');
await check('Unit tests', runTool('vitest', ['run']));
const [hasBuild] = await Promise.all([build, browsers]);

stage('Browser tests');
if (hasBuild) await check('Browser tests', testInBrowsers('incident', 'app'));
else failed.push('Browser tests (not run)');

if (failed.length > 0) fail(`Failed: ${failed.join(', ')}.`);
stage('All checks passed');
