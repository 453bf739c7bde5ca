import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { run } from './commands.js';

export function placesOf(command) {
  const folders = [...(process.env.PATH ?? '').split(delimiter).filter(Boolean), '/usr/bin', '/snap/bin'];
  return folders.map((folder) => join(folder, command));
}

/** Ubuntu's `chromium-browser` may be only a script that says to install a snap. */
export const isBrowser = (path) =>
  existsSync(path) && (process.platform !== 'linux' || spawnSync(path, ['--version']).status === 0);

export const canUseApt = process.getuid?.() === 0 && existsSync('/etc/debian_version');

export function installWithApt(...names) {
  const apt = (...args) => run('apt-get', ['-qq', ...args], { env: { DEBIAN_FRONTEND: 'noninteractive' } });
  // One source that is down fails the update, yet the others may have the package.
  apt('update');
  return apt('install', '--yes', '--no-install-recommends', ...names);
}
