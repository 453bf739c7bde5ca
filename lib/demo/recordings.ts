/** A run of a real model, saved as it happened. docs/small-models.md says how these were made. */
export interface Recording {
  /** In public/recordings. */
  file: string;
  title: string;
  description: string;
  model: string;
  passed: boolean;
}

const model = 'SmolLM2-1.7B-Instruct-Q4_0';

export const RECORDINGS: Recording[] = [
  {
    file: 'red-job-5-digest.spillway',
    title: 'The pointer is enough',
    description:
      'A test run fails on one line of 529. The pointer quotes that line, so the model has no need to read the stored output.',
    model,
    passed: true,
  },
  {
    file: 'red-job-3-digest.spillway',
    title: 'The right error, and the wrong test',
    description:
      'The pointer to a test run quotes the failure. The model copies the values from it, but blames a test that passed.',
    model,
    passed: false,
  },
  {
    file: 'red-job-4-blind.spillway',
    title: 'The model opens a pointer',
    description:
      'The pointer says only that the output was saved, so Spillway makes this small model read before it answers. It searches for “failed”, and finds the test and the cause.',
    model,
    passed: true,
  },
  {
    file: 'red-job-5-truncation.spillway',
    title: 'The failure was cut out',
    description: 'Only the start and the end of the output are left. The model blames two tests that passed.',
    model,
    passed: false,
  },
];
