import { InputError, messageOf } from '../../core/text/errors';

const CAUSES: Record<string, string> = {
  EACCES: 'permission is denied',
  EADDRINUSE: 'it is in use',
  EEXIST: 'a file has that name',
  EISDIR: 'it is a directory',
  ELOOP: 'its links lead in a circle',
  ENOENT: 'there is no such file or directory',
  ENOSPC: 'the disk is full',
  ENOTDIR: 'part of its path is not a directory',
  EPERM: 'permission is denied',
  EROFS: 'the disk is read-only',
};

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | null)?.code;

export const causeOf = (error: unknown): string => CAUSES[codeOf(error) ?? ''] ?? messageOf(error);

/** For `catch`: turns a system error into "Cannot read app.log: permission is denied." */
export const cannot =
  (action: string) =>
  (error: unknown): never => {
    throw error instanceof InputError ? error : new InputError(`Cannot ${action}: ${causeOf(error)}.`);
  };
