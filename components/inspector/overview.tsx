import { useMemo, type ReactNode } from 'react';
import { BUILT_IN, BUILT_IN_AGENT } from '@/lib/core/session/model-names';
import { exchangesOf } from '@/lib/core/session/answers';
import { isOtherAgentsRun } from '@/lib/core/session/other-agents';
import { describePrices } from '@/lib/core/session/totals';
import { orMore, outputWarning, unreportedWarning } from '@/lib/core/session/usage-gaps';
import type { OpenSession } from '@/lib/state/open-session';
import { formatInteger, formatPercent, formatUsd, plural } from '@/lib/core/text/format';
import { ForkButton } from '../chat/fork-dialog';
import { LineageNote } from '../memory/lineage-note';
import { Empty, Notice } from '../ui/feedback';
import { Facts, Stack, TabbedPane } from '../ui/pane';
import { Comparison } from '../what-if/comparison';
import { Needs } from '../what-if/needs';
import { BUDGET_SOURCES, STOP_WORDS } from '../workbench/wording';
import { Checks } from './checks';
import { ImportReport } from './import-report';
import styles from './inspector.module.css';
import { answerLinks } from './links';
import { LiveReport } from './live-report';
import { ShortText } from './short-text';

export function Overview({ open }: { open: OpenSession }): ReactNode {
  const { origin, model } = open.session.start;
  const { comparison } = open;
  return (
    <TabbedPane
      key={open.id}
      name="Inspector"
      canEnlarge
      title="Overview"
      hint="click anything to inspect it"
      tabs={[
        comparison && { name: 'Comparison', content: <Comparison figures={comparison} /> },
        comparison && { name: 'Needed later', content: <Needs open={open} figures={comparison} /> },
        !comparison &&
          !isOtherAgentsRun(open.session.start) && { name: 'Outcome', content: <Outcome open={open} /> },
        origin.type === 'import' && {
          name: 'Start',
          content: <ImportReport open={open} origin={origin} />,
        },
        origin.type === 'live' && { name: 'Start', content: <LiveReport open={open} origin={origin} /> },
        { name: 'Totals', content: <TotalsTable open={open} /> },
      ]}
      footer={
        model === BUILT_IN &&
        `${BUILT_IN_AGENT}: this shows what the policy keeps within reach, not how well a language model would do.`
      }
    />
  );
}

function Outcome({ open }: { open: OpenSession }): ReactNode {
  const { session } = open;
  const { stop } = session;
  const exchanges = useMemo(() => exchangesOf(open.session, open.session.main), [open]);
  const links = useMemo(() => answerLinks(open.session), [open]);
  const answers = exchanges.filter(({ isAcknowledgement }) => !isAcknowledgement);
  const inputs = exchanges.length - answers.length;
  // In a chat, the newest answer is the one that the user is waiting for.
  const isChat =
    session.start.origin.type !== 'scenario' || answers.some(({ question }) => question?.block.followUp);
  const declined =
    stop?.reason === 'unanswered' && session.start.model === BUILT_IN && answers.at(-1)?.question;
  if (!stop && answers.length === 0 && !session.start.restartedFrom)
    return <Empty>There is no answer yet.</Empty>;
  return (
    <Stack>
      <LineageNote open={open} />
      {declined && (
        <>
          <Notice>The built-in agent follows fixed rules, and could not answer this.</Notice>
          <div>
            <ForkButton open={open} from={{ message: declined.block }} needsRealModel />
          </div>
        </>
      )}
      {stop && stop.reason !== 'answered' && !declined && (
        <Notice>
          The run {stop.reason === 'cancelled' || stop.reason === 'error' ? 'was ' : ''}
          {STOP_WORDS[stop.reason]}. {stop.detail}
        </Notice>
      )}
      {stop?.grade && !stop.grade.passed && <Checks grade={stop.grade} />}
      <div>
        {(isChat ? answers.toReversed() : answers).map(({ answer, question }) => (
          <div key={answer.block.id} className={styles.answer}>
            {answers.length > 1 && question && (
              <div className={styles.question}>
                <ShortText content={question.block.content} isProse />
              </div>
            )}
            <ShortText content={answer.block.content} isProse links={links} />
          </div>
        ))}
      </div>
      {inputs > 0 && (
        <p className="muted">
          Not shown here: {plural(inputs, 'long message')} from the user, and the replies. They are in the
          transcript.
        </p>
      )}
      {stop?.grade?.passed && <Checks grade={stop.grade} />}
    </Stack>
  );
}

function TotalsTable({ open: { session, totals, prices } }: { open: OpenSession }): ReactNode {
  const { encoding, policy } = session.start;
  const threads = [...session.threads.values()];
  const basis = {
    reported: ['Reported by the provider.', unreportedWarning(totals)].filter(Boolean).join(' '),
    counted: `Counted by Spillway with the tokenizer ${encoding}, for text only. Cache hits are estimated.`,
    estimated:
      'Estimated by a what-if: counted, and adjusted to the provider’s figures if the original has any.',
  }[totals.basis];
  return (
    <Stack>
      <Facts
        facts={[
          ['Tokens are', basis, 'token'],
          [
            'Steps',
            `${formatInteger(totals.steps)}${threads.length > 1 ? `, in ${plural(threads.length, 'thread')}` : ''}`,
            'step',
          ],
          [
            'Context limit',
            `${formatInteger(session.budget.tokens)} tokens, ${BUDGET_SOURCES[session.budget.source]}`,
            'context-limit',
          ],
          ['Peak', `${formatInteger(totals.peakTokens)} tokens`, 'peak'],
          [
            'Input',
            `${formatInteger(totals.inputTokens)} tokens, ${formatPercent(totals.cachedTokens / (totals.inputTokens || 1))} from the prompt cache`,
            'input-tokens',
          ],
          [
            'Output',
            [orMore(plural(totals.outputTokens, 'token'), totals), outputWarning(totals)]
              .filter(Boolean)
              .join('. '),
            'output-tokens',
          ],
          !!totals.embeddingTokens && ['Embeddings', `${formatInteger(totals.embeddingTokens)} tokens`],
          ['Cost', `${orMore(formatUsd(totals.costUsd), totals)} at ${describePrices(session, prices)}`],
          [
            'Stored outside',
            `${plural(totals.offloads, 'result')}. The model opened ${formatInteger(totals.handlesOpened)}, in ${plural(totals.retrievals, 'retrieval')}.`,
            'offload',
          ],
          ['Compactions', formatInteger(totals.compactions), 'compaction'],
          !!policy && [
            'Policy',
            `${policy.name}. ${typeof policy.description === 'string' ? policy.description : ''}`,
            'policy',
          ],
        ]}
      />
    </Stack>
  );
}
