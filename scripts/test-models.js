import { announce, fail, runTool } from './support/commands.js';
import { ensureInstalled } from './support/install.js';

ensureInstalled();
announce("Running real models on llama.cpp's server");
if (!runTool('vitest', ['run', '--config', 'tests/models/vitest.config.ts']))
  fail('The tests with real models failed.');
