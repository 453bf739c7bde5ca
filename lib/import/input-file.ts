export interface InputFile {
  /** A name, or a path within a folder or an archive. */
  name: string;
  blob: Blob;
  /** Read only because another file refers to it. It is not listed as a run. */
  isContext?: boolean;
  /** Tells the user which other file this one may need. */
  lacks?: string;
}

export interface ImportOptions {
  /** The user chose the files on the page, so nobody has looked for others beside them. */
  areDropped?: boolean;
  signal?: AbortSignal;
  /** The share of the work that is done, from 0 to 1. */
  onProgress?(share: number): void;
}

export interface ListedFile {
  name: string;
  number: number;
  /** It changes whenever the file does. */
  version: string;
  size: number;
  /** It changes if another file takes this one's place. */
  inode?: number;
  isContext?: boolean;
}

/**
 * What `spillway open` serves at `/open/<token>/`. The file whose `number` is N is at `/open/<token>/N`, and `?from=`
 * and `&to=` ask for a range of its bytes. With `watch`, the page asks for the list again and again.
 */
export interface ServedFiles {
  watch: boolean;
  run?: number;
  thread?: string;
  files: ListedFile[];
  /** Why the files cannot be listed now. `files` is then the last list. */
  fault?: string;
}

export const servedFilesPath = (token: string): string => `/open/${encodeURIComponent(token)}/`;
