import type { ReactNode } from 'react';
import type { Finding } from '@/lib/analysis/findings/finding';
import { PRESET_DATA } from '@/lib/core/policy/preset-data';
import type { Session } from '@/lib/core/session/session';
import { useFindings } from '@/lib/state/findings-store';
import type { OpenSession } from '@/lib/state/open-session';
import { select, showThread } from '@/lib/state/view-store';
import { changeWhatIf } from '@/lib/state/what-if';
import { Button, TextButton } from '../ui/controls';
import { Empty, Pending } from '../ui/feedback';
import { Pane } from '../ui/pane';
import { withCode } from '../ui/with-code';
import { FindingHeading } from '../workbench/finding-heading';
import { NO_FINDINGS } from '../workbench/wording';
import styles from './inspector.module.css';
import { TroubleCases } from './trouble-cases';

export function FindingsInspector({ open: { session } }: { open: OpenSession }): ReactNode {
  const { findings, error } = useFindings();
  return (
    <Pane name="Inspector" title="Findings" hint="problems in this session, the worst first" canEnlarge>
      {!findings && <Pending error={error}>Looking through the session…</Pending>}
      {findings?.length === 0 && <Empty>{NO_FINDINGS}</Empty>}
      {findings
        ?.toSorted((a, b) => Number(!!b.spans) - Number(!!a.spans))
        .map((finding) => (
          <FindingCard key={`${finding.kind} ${finding.thread}`} session={session} finding={finding} />
        ))}
    </Pane>
  );
}

function FindingCard({ session, finding }: { session: Session; finding: Finding }): ReactNode {
  const { kind, thread, message, tokens, evidence, spans, remedy } = finding;
  const preset =
    session.start.origin.type !== 'replay' && PRESET_DATA.find(({ id }) => id === remedy?.policy);
  function show({ step, block, handle, edit }: Finding['evidence'][number]): void {
    showThread(session, thread);
    if (edit) select({ type: 'edit', index: edit.index }, step);
    else if (handle) select({ type: 'handle', name: handle }, step);
    else select(block ? { type: 'block', id: block } : { type: 'step' }, step);
  }
  function replay(policy: string): void {
    showThread(session, thread);
    changeWhatIf({ policy });
  }
  return (
    <article className={styles.finding} aria-label={kind}>
      <header>
        <FindingHeading
          kind={kind}
          tokens={tokens}
          thread={thread === session.main.id ? undefined : thread}
          isTrouble={!!spans}
        />
        {preset && <Button onClick={() => replay(preset.id)}>Replay under {preset.name}</Button>}
      </header>
      {/* The message of trouble quotes a call, whose backticks are its own. */}
      <p>{spans ? message : withCode(message)}</p>
      {spans ? (
        <TroubleCases session={session} thread={thread} spans={spans} />
      ) : (
        <ul>
          {evidence.map((item, index) => (
            <li key={index}>
              <TextButton onClick={() => show(item)}>Step {item.step}</TextButton> {item.text}
            </li>
          ))}
        </ul>
      )}
    </article>
  );
}
