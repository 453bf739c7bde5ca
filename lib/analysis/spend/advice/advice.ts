import { MAIN_THREAD } from '../../../core/session/defaults';
import { sumOf } from '../../lists';
import type { Place, SessionSpend } from '../spending';

type AdviceKind =
  'noisy-command' | 'fixed-overhead' | 'unused-mcp-server' | 'cache-expiry' | 'compaction' | 'wrap';

/** Where to see one case of what a piece of advice is about. */
interface AdviceEvidence {
  session: string;
  thread: string;
  step: number;
  savingUsd: number;
}

/** Its text names commands' keys, tools and MCP servers, and never a title, a path or an argument. */
export interface Advice {
  kind: AdviceKind;
  /** What was seen, with its figures. */
  message: string;
  /** One thing to do today. Commands and settings in it are between backticks. */
  action: string;
  /** The command, setting or instruction to copy. */
  copy?: string;
  /** What these sessions would have cost less. Pieces can overlap, so their savings must not be added up. */
  savingUsd: number;
  /** What the saving takes for granted. */
  assumes: string;
  /** How many sessions it applies to. */
  sessions: number;
  /** The costliest few of those, costliest first. */
  evidence: AdviceEvidence[];
}

/** What one session would have saved, and the step where that is best seen. */
export interface Saving {
  session: SessionSpend;
  savingUsd: number;
  place?: Pick<Place, 'thread' | 'step'>;
}

const EVIDENCE_SHOWN = 5;

/** The figures of a piece of advice. Give it the sessions that would have cost more, too. */
export function figuresOf(savings: readonly Saving[]): Pick<Advice, 'savingUsd' | 'sessions' | 'evidence'> {
  const evidence = savings
    .filter(({ savingUsd }) => savingUsd > 0)
    .sort((a, b) => b.savingUsd - a.savingUsd)
    .slice(0, EVIDENCE_SHOWN)
    .map(({ session, savingUsd, place }) => ({
      session: session.summary.id,
      thread: place?.thread ?? MAIN_THREAD,
      step: place?.step ?? 1,
      savingUsd,
    }));
  return { savingUsd: sumOf(savings, ({ savingUsd }) => savingUsd), sessions: savings.length, evidence };
}
