import type { ReactNode } from 'react';
import type { StepFigures } from '@/lib/analysis/step-figures';
import { plural } from '@/lib/core/text/format';
import { BAND_NAMES, BANDS, bandTokens, Swatch } from '../ui/bands';
import styles from './timeline.module.css';

/** A step's tokens by band, top to bottom as the chart stacks them. */
export function Breakdown({ figures }: { figures: StepFigures }): ReactNode {
  return (
    <ul className={styles.breakdown}>
      {BANDS.filter((band) => bandTokens(figures, band) > 0)
        .reverse()
        .map((band) => (
          <li key={band}>
            <Swatch band={band} />
            {BAND_NAMES[band]}
            <span>{plural(bandTokens(figures, band), 'token')}</span>
          </li>
        ))}
    </ul>
  );
}
