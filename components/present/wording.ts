export const theKeyLines = (count: number): string =>
  count === 1 ? 'the line that matters' : `the ${count} lines that matter`;
