/** A run of a real model, saved as it happened. docs/small-models.md says how these were made. */
export interface Recording {
  /** In public/recordings. */
  file: string;
  title: string;
  description: string;
  model: string;
  passed: boolean;
}

export const RECORDINGS: Recording[] = [];
