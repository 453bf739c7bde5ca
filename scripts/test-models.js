import { installBrowsers } from './support/browser-tests.js';
import { ensureBuilt } from './support/build.js';
import { ensureChromium, findHeadlessShell } from './support/chromium.js';
import { announce, fail, runTool } from './support/commands.js';
import { ensureInstalled } from './support/install.js';

ensureInstalled();
await ensureBuilt();
installBrowsers();
if (!findHeadlessShell() && !(await ensureChromium())) fail('The tests with real models need Chromium.');
announce("Running real models in Chromium and on llama.cpp's server");
if (!runTool('vitest', ['run', '--config', 'tests/models/vitest.config.ts']))
  fail('The tests with real models failed.');
