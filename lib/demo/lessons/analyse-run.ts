import { findingsOf } from '../../analysis/findings/findings';
import { traceText } from '../../analysis/trace';
import type { Contents } from '../../core/payload/contents';
import type { Session } from '../../core/session/session';
import type { LessonRun } from './figures';

/** What a lesson's figures need of a run, besides its log. */
export async function analyseRun(
  session: Session,
  traced: string | undefined,
  contents: Contents,
): Promise<Pick<LessonRun, 'findings' | 'trace'>> {
  return {
    findings: await findingsOf(session, contents),
    trace: traced ? await traceText(session, session.main.id, traced, contents) : [],
  };
}
