import type { ReactNode } from 'react';

interface FigureProps {
  label: string;
  value: string;
  hint?: string;
  /** Keeps its neighbours still while its value changes. */
  width?: number;
  children?: ReactNode;
}

/** One entry of a `<dl>`. */
export function Figure({ label, value, hint, width, children }: FigureProps): ReactNode {
  return (
    <div title={hint} style={{ minWidth: width }}>
      <dt>{label}</dt>
      <dd>
        <strong>{value}</strong> {children}
      </dd>
    </div>
  );
}
