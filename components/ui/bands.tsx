import type { ReactNode } from 'react';
import type { StepFigures } from '@/lib/analysis/step-figures';
import { CATEGORIES, type Category } from '@/lib/core/session/categories';
import type { TermName } from '@/lib/core/text/glossary';
import styles from './bands.module.css';
import { Term } from './term';

/** One layer of a step's bar: a category of blocks, or the tokens that the provider reported beyond our count. */
export type Band = Category | 'unaccounted';

export const BANDS: readonly Band[] = [...CATEGORIES, 'unaccounted'];

export const BAND_NAMES: Record<Band, string> = {
  system: 'System prompt',
  tools: 'Tool definitions',
  memory: 'Memory',
  user: 'User',
  summary: 'Summary',
  assistant: 'Assistant',
  results: 'Tool results',
  pointers: 'Pointers',
  retrieved: 'Read back',
  unaccounted: 'Not in the transcript',
};

const BAND_TERMS: Partial<Record<Band, TermName>> = {
  system: 'system-prompt',
  tools: 'tool-definitions',
  memory: 'memory',
  summary: 'compaction',
  results: 'tool',
  pointers: 'pointer',
  retrieved: 'retrieval',
  unaccounted: 'unaccounted',
};

/** A band's name, with its definition if it needs one. */
export function BandName({ band }: { band: Band }): ReactNode {
  const term = BAND_TERMS[band];
  return term ? <Term name={term}>{BAND_NAMES[band]}</Term> : BAND_NAMES[band];
}

export const bandTokens = ({ step, unaccounted }: StepFigures, band: Band): number =>
  band === 'unaccounted' ? Math.max(0, unaccounted) : step.byCategory[band];

/** As drawn: where we counted more than the provider reported, the bands shrink to the reported height. */
export const bandHeight = (figures: StepFigures, band: Band): number =>
  bandTokens(figures, band) * (figures.unaccounted < 0 ? figures.size / figures.step.tokens : 1);

export const bandBackground = (band: Band): string =>
  band === 'unaccounted'
    ? 'repeating-linear-gradient(135deg, var(--unaccounted) 0 1.5px, var(--sunken) 0 3.5px)'
    : `var(--${band})`;

export function Swatch({ band }: { band: Band }): ReactNode {
  return <span className={styles.swatch} style={{ background: bandBackground(band) }} />;
}

export const bandsIn = (steps: readonly StepFigures[]): Band[] =>
  BANDS.filter((band) => steps.some((step) => bandTokens(step, band) > 0));

export function LegendItems({ bands }: { bands: readonly Band[] }): ReactNode {
  return bands.map((band) => (
    <li key={band}>
      <Swatch band={band} />
      <BandName band={band} />
    </li>
  ));
}
