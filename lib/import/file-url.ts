import { orUndefined } from '../core/text/json';
import { asString } from '../wire/fields';

const decoded = orUndefined(decodeURIComponent);

/** The path in a `file:` URL, which is how editors name a project's folder. Empty for anything else. */
export function folderAt(url: unknown): string {
  const [, path = ''] = /^file:\/\/(\/.*)/.exec(asString(url)) ?? [];
  return (decoded(path) ?? path).replace(/^\/(?=[a-z]:)/i, '');
}
