import { Waves } from 'lucide-react';
import { useLayoutEffect, useMemo, type ReactNode } from 'react';
import { MASKING_CAVEAT, type Report } from '@/lib/analysis/report/report';
import { Session } from '@/lib/core/session/session';
import { fitViewTo, goToStep, resetView, useViewStore } from '@/lib/state/view-store';
import { Annotations } from './annotations';
import { Figures } from './figures';
import { Findings } from './findings';
import styles from './report.module.css';
import { shownOf } from './shown';
import { StepDetail } from './step-detail';
import { Timelines } from './timelines';

export function ReportPage({ report }: { report: Report }): ReactNode {
  const sessions = useMemo(() => report.sessions.map(({ events }) => Session.from(events)), [report]);
  const thread = useViewStore((state) => state.thread);
  const shown = useMemo(
    () => sessions.map((session, index) => shownOf(report.sessions[index], session, thread)),
    [report, sessions, thread],
  );
  const inThread = useMemo(
    () => shown.filter(({ open }) => !thread || open.thread.id === thread),
    [shown, thread],
  );
  const longest = inThread.reduce((most, each) =>
    each.open.figures.length > most.open.figures.length ? each : most,
  );
  useLayoutEffect(() => fitViewTo(longest.open.session, false), [longest]);

  function reveal(threadId: string, step: number): void {
    if (threadId === longest.open.thread.id) goToStep(step);
    else resetView({ thread: threadId, step });
    document.querySelector<SVGElement>('[role=slider]')?.focus();
  }
  const isOne = shown.length === 1;
  return (
    <main className={styles.page}>
      <header className={styles.header}>
        <p className={styles.brand}>
          <Waves size={15} /> Spillway report
        </p>
        <h1>{report.title}</h1>
        <p className={isOne ? 'muted' : styles.verdict}>{report.verdict ?? report.sessions[0].byline}</p>
      </header>
      <Figures shown={shown} />
      <Timelines shown={inThread} longest={longest} isNamed={!isOne} />
      {shown.map((each) => (
        <Annotations key={each.open.id} {...each} isNamed={!isOne} onReveal={reveal} />
      ))}
      <div className={styles.columns}>
        {inThread.map((each) => (
          <StepDetail key={each.open.id} {...each} isNamed={!isOne} />
        ))}
      </div>
      <div className={styles.columns}>
        {shown.map((each) => (
          <Findings key={each.open.id} {...each} isNamed={!isOne} onReveal={reveal} />
        ))}
      </div>
      <section className={styles.notes} aria-label="About these figures">
        <h2>About these figures</h2>
        <ul>
          {report.notes.map((note) => (
            <li key={note}>{note}</li>
          ))}
          <li>
            {report.hasText
              ? `This file quotes labels and the start of each message and result. ${MASKING_CAVEAT}`
              : 'This file has no tool results and no message text. Tools, handles and sub-agents are numbered, not named.'}
          </li>
          {shown.some(({ reported }) => reported.annotations.length > 0) && (
            <li>
              The notes were written by a person and not by Spillway. Likely secrets in them are masked.
            </li>
          )}
        </ul>
      </section>
    </main>
  );
}
