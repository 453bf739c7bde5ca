import { testInBrowsers } from './support/browser-tests.js';
import { build, isBuilt } from './support/build.js';
import { announce, fail, runTool, secondsSince, startScript, startTool } from './support/commands.js';
import { ensureInstalled } from './support/install.js';

const started = Date.now();
const failed = [];

/** A failure does not stop the later checks, so that one run shows everything that is wrong. */
async function check(name, isPassing) {
  const passed = await isPassing;
  if (!passed) failed.push(name);
  return passed;
}

const script = (name, ...args) => check(name, startScript(name, args));
const tool = (name, command, ...args) => check(name, startTool(name, command, args));
const stage = (name) => announce(`${name}, from ${secondsSince(started)} s`);

async function checkSources() {
  // A fresh clone lacks the declarations that Next generates, and both ESLint and tsc read them.
  await tool('Generated types', 'next', 'typegen');
  await Promise.all([tool('ESLint', 'eslint', '--max-warnings', '0', '.'), tool('Types', 'tsc')]);
  // Only now, because a build replaces those declarations.
  await script('Export for a sub-path', 'scripts/build-sub-path.js');
}

/** The install from git leaves its build, which is then the one that every later check uses. */
async function checkTarball(gitInstall, sources) {
  await gitInstall;
  if (!isBuilt()) {
    // Next makes one build at a time in a folder.
    await sources;
    if (!(await check('Build', build()))) return;
  }
  await script('Install from a tarball', 'scripts/test-install.js', 'tarball');
}

// Neither of these needs the checkout's packages, and both wait for downloads.
const browsers = script('Browsers', 'scripts/install-browsers.js');
const gitInstall = script('Install from a git URL', 'scripts/test-install.js', 'git');
ensureInstalled();

stage('Source checks and installs');
const sources = checkSources();
await Promise.all([
  browsers,
  sources,
  checkTarball(gitInstall, sources),
  tool('Prettier', 'prettier', '--check', '.'),
  tool('Unused code', 'knip', '--no-progress'),
]);

stage('Unit tests');
await check('Unit tests', runTool('vitest', ['run']));

stage('Browser tests');
if (failed.includes('Build')) failed.push('Browser tests (not run)');
else await check('Browser tests', testInBrowsers());

if (failed.length > 0) fail(`Failed: ${failed.join(', ')}.`);
announce(`All checks passed in ${secondsSince(started)} s.`);
