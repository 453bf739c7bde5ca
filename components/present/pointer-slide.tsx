import type { ReactNode } from 'react';
import { quotes } from '@/lib/analysis/comparison/key-lines';
import type { Side } from '@/lib/analysis/comparison/sides';
import type { Story } from '@/lib/analysis/comparison/story';
import { formatBytes, plural } from '@/lib/core/text/format';
import { Term } from '../ui/term';
import { Marked, revealFact } from './marked';
import common from './present.module.css';
import styles from './story.module.css';
import { theKeyLines } from './wording';

function findingOf({ keyLines: { length }, lead: { keyLinesShown } }: Story): string {
  if (length === 0) return '';
  if (keyLinesShown === length) return `, with ${theKeyLines(length)}`;
  return `, ${keyLinesShown ? `with ${keyLinesShown} of` : 'without'} ${theKeyLines(length)}`;
}

/** The pointer, word for word as the model got it. */
export function PointerSlide({ story, sides }: { story: Story; sides: readonly Side[] }): ReactNode {
  const { result, lead, keyLines } = story;
  return (
    <div className={common.sheet}>
      <h1>
        The model gets these {plural(lead.tokens, 'token')} instead{findingOf(story)}
      </h1>
      <p className={common.lead}>
        “{sides[lead.side].name}” stores the {formatBytes(result.bytes)}, and sends this{' '}
        <Term name="pointer">pointer</Term>. Code writes it, without knowing the question.
      </p>
      <pre ref={revealFact} className={styles.pointer} tabIndex={0} aria-label="The pointer" role="group">
        {lead.text.split('\n').map((line, index) => {
          const key = keyLines.find((each) => quotes(line, each));
          return (
            <span key={index} data-key={key && true}>
              {key ? <Marked text={line} facts={key.facts} /> : line}
            </span>
          );
        })}
      </pre>
    </div>
  );
}
