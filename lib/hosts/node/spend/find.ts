import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '../../../core/text/errors';
import { homePath } from '../../../storage/node/home/home-path';
import { cannot, causeOf } from '../../../storage/node/system-errors';
import { cacheFolder } from './cache';
import { usualFolders } from './usual-folders';
import { fileOnDisk, Walk } from './walk';

const STORED_NAME = /^\w[\w-]*$/;

/** Returns whether the store has such a session. */
function addStored(walk: Walk, name: string): boolean {
  const path = join(homePath(), 'sessions', name, 'log.jsonl');
  const isThere = existsSync(path);
  const stats = isThere && statSync(path, { throwIfNoEntry: false });
  if (stats) walk.files.push({ ...fileOnDisk(path, stats), isStored: true });
  return isThere;
}

function addStore(walk: Walk): void {
  const path = join(homePath(), 'sessions');
  try {
    for (const name of existsSync(path) ? readdirSync(path).sort() : []) addStored(walk, name);
  } catch (error) {
    walk.skipped.push({ path, reason: `It could not be read: ${causeOf(error)}.` });
  }
}

/** Each name is a file, a folder or the id of a recorded session. With none, these are the usual folders and the store. */
export function findFiles(names: readonly string[], context: readonly string[]): Walk {
  const walk = new Walk(cacheFolder());
  if (names.length === 0) {
    for (const { path, ...within } of usualFolders()) if (existsSync(path)) walk.add(resolve(path), within);
    addStore(walk);
  }
  for (const name of new Set(names)) {
    if (STORED_NAME.test(name) && !existsSync(name)) {
      if (addStored(walk, name)) continue;
      throw new InputError(`There is no file or folder named ${name}, and no such session in ${homePath()}.`);
    }
    try {
      statSync(name);
    } catch (error) {
      cannot(`read ${name}`)(error);
    }
    walk.add(resolve(name));
  }
  for (const path of context) walk.add(resolve(path), { isContext: true });
  return walk;
}
