// Splits any number of files into small groups that can be read one at a time: a session with its sub-agents.

import { append, groupBy, sumOf } from '../analysis/lists';
import { folderOf } from '../core/text/paths';

export interface Ties {
  /** The ids by which other files know this one. */
  is: string[];
  /** The ids of its parent, and of any file that holds the start of its history. */
  needs: string[];
  /** Its format may name its other files in any way, so it is read with the rest of its folder. */
  goesByFolder?: true;
}

interface TiedFile {
  name: string;
  size: number;
  ties: Ties;
}

/** A larger folder is a collection of sessions, and not the parts of one. */
const FOLDER_BYTES = 20e6;
/** OpenHands keeps each event in a file of its own. */
const FRAGMENTS_FOLDER = /(^|\/)events$/;

/** A backup has the same ids as its original, so a file's parent is the one whose path is most like its own. */
function nearest<File extends TiedFile>(
  file: File,
  id: string,
  candidates: readonly File[],
): File | undefined {
  let [best, most]: [File | undefined, number] = [undefined, -1];
  for (const other of candidates) {
    if (other === file) continue;
    let shared = 0;
    while (shared < file.name.length && file.name[shared] === other.name[shared]) shared++;
    const likeness = shared + (other.name.includes(id) ? 0.5 : 0);
    if (likeness > most) [best, most] = [other, likeness];
  }
  return best;
}

/** The groups, and the files in each, keep the order given. */
export function groupFiles<File extends TiedFile>(files: readonly File[]): File[][] {
  const leaders = new Map<File, File>();
  function leaderOf(file: File): File {
    let leader = file;
    for (let above; (above = leaders.get(leader));) leader = above;
    if (leader !== file) leaders.set(file, leader);
    return leader;
  }
  function join(file: File, other: File | undefined): void {
    if (other && leaderOf(file) !== leaderOf(other)) leaders.set(leaderOf(file), leaderOf(other));
  }

  const known = new Map<string, File[]>();
  for (const file of files) for (const id of new Set(file.ties.is)) append(known, id, file);
  for (const file of files) {
    for (const id of file.ties.needs) join(file, nearest(file, id, known.get(id) ?? []));
  }
  const loose = files.filter(({ ties }) => ties.goesByFolder);
  for (const [folder, inside] of groupBy(loose, ({ name }) => folderOf(name))) {
    if (sumOf(inside, ({ size }) => size) > FOLDER_BYTES && !FRAGMENTS_FOLDER.test(folder)) continue;
    for (const file of inside) join(file, inside[0]);
  }
  return [...groupBy(files, leaderOf).values()];
}
