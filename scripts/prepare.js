import { resolve } from 'node:path';
import { ensureBuilt } from './support/build.js';
import { ROOT } from './support/commands.js';
import { ensureInstalled } from './support/install.js';

// npm runs this to make the package, from a checkout or a git URL. It also runs it after installing a checkout's own
// packages, where a build would only be a wait.
const { npm_command: command, npm_config_global: isGlobal, INIT_CWD: calledFrom = '.' } = process.env;
const isOwnInstall =
  ['install', 'ci'].includes(command) && !isGlobal && resolve(calledFrom) === resolve(ROOT);
if (!isOwnInstall) {
  ensureInstalled();
  await ensureBuilt({ isCached: false });
}
