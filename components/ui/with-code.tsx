import type { ReactNode } from 'react';

/** Shows what is between backticks as code. */
export const withCode = (text: string): ReactNode[] =>
  text.split('`').map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece));
