import type { ReactNode } from 'react';
import type { Finding } from '@/lib/analysis/findings/finding';
import { FINDING_MEANINGS } from '@/lib/analysis/findings/meanings';
import { formatTokens } from '@/lib/core/text/format';
import { Badge } from '../ui/controls';
import { Explained } from '../ui/explained';
import { FINDING_NAMES } from './wording';

interface FindingHeadingProps extends Pick<Finding, 'kind' | 'tokens'> {
  /** The sub-agent in which it happened, if any. */
  thread?: string;
  /** A loop, a failure or an interruption matters even if it took no tokens. */
  isTrouble: boolean;
}

/** A finding's kind and size, in the workbench and in a report. */
export function FindingHeading({ kind, tokens, thread, isTrouble }: FindingHeadingProps): ReactNode {
  return (
    <>
      <Badge tone={kind === 'loop' ? 'bad' : 'warn'}>
        <Explained text={FINDING_MEANINGS[kind]}>{FINDING_NAMES[kind]}</Explained>
      </Badge>
      {thread && <Badge>{thread}</Badge>}
      {(tokens > 0 || !isTrouble) && <strong>{formatTokens(tokens)} involved</strong>}
    </>
  );
}
