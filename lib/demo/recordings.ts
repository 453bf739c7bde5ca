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
    file: 'red-job-4-digest.spillway',
    title: 'The pointer is enough',
    description:
      'One of 450 tests fails. The pointer quotes the test and the cause, so the model has no need to read the stored output.',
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
    file: 'red-job-3-blind.spillway',
    title: 'A pointer that nobody opens',
    description:
      'The pointer says only that the output was saved. The model has tools to open it, and makes up a cause instead.',
    model,
    passed: false,
  },
  {
    file: 'red-job-3-truncation.spillway',
    title: 'The failure was cut out',
    description:
      'Only the start and the end of the output are left. The model reports a time-out that never happened.',
    model,
    passed: false,
  },
];
