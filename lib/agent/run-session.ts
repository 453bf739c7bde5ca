import { answerBlocks, isRefusal } from '../core/session/answers';
import { systemClock, type Clock } from '../core/session/clock';
import { DEFAULT_BUDGET } from '../core/session/defaults';
import type { Attachment, Budget, Origin } from '../core/session/events';
import { LogWriter } from '../core/session/log-writer';
import type { Session } from '../core/session/session';
import { messageOf } from '../core/text/errors';
import { attachmentTask } from './attachment-task';
import { answersToQuestions, liveThread } from './log-position';
import { Loop, type FollowUp } from './loop';
import type { LoopOptions } from './loop-options';
import { Halt, type Stop } from './stop';
import type { Task } from './task';

interface TaskOptions extends LoopOptions {
  task: Task;
  /** A connected model runs by the real clock, whatever this is. */
  clock: Clock;
}

export interface RunOptions extends TaskOptions {
  origin: Origin;
  budget: Budget;
}

export interface ContinueOptions extends TaskOptions {
  session: Session;
  message?: FollowUp;
  /** By default, the session's current budget. */
  budget?: number;
}

const clockOf = ({ model, clock }: TaskOptions): Clock => (model.isConnected ? systemClock : clock);

export function startLog(options: RunOptions): LogWriter {
  const { task, origin, model, budget, policy, contents, onEvent } = options;
  const { encoding } = contents.counter;
  const settings = { title: task.title, origin, encoding, budget, model: model.id, policy };
  return LogWriter.start(settings, clockOf(options), onEvent);
}

/** Runs a task to its end. It never throws: the log's last event says why it stopped. */
export const runSession = (options: RunOptions): Promise<Session> => runToStop(startLog(options), options);

/** Appends to a session, from wherever its log ends. It never throws either. */
export function continueSession(options: ContinueOptions): Promise<Session> {
  const { session, message, budget = session.budget.tokens, onEvent } = options;
  const log = new LogWriter(session, liveThread(session), clockOf(options), onEvent);
  if (budget !== session.budget.tokens)
    log.write({ type: 'budget', budget: { tokens: budget, source: 'user' } });
  return runToStop(log, options, message);
}

async function runToStop(log: LogWriter, options: TaskOptions, message?: FollowUp): Promise<Session> {
  const { session, clock } = log;
  const run = async (): Promise<Stop> => {
    const isSmall = await options.model.isSmall?.(options.signal);
    return new Loop(log, options.task, { ...options, isSmall }).toEnd(message);
  };
  const stop = await run().catch((error: unknown): Stop => {
    if (options.signal?.aborted) return { reason: 'cancelled' };
    return error instanceof Halt ? error.stop : { reason: 'error', detail: messageOf(error) };
  });
  // The session's stop is logged on the main thread, even if a fork ran in another thread.
  const main = new LogWriter(session, session.main, clock, options.onEvent);
  main.write({ type: 'stop', ...(await graded(stop, session, options)) });
  return session;
}

async function graded(stop: Stop, session: Session, { task, contents }: TaskOptions): Promise<Stop> {
  if (!task.grade) {
    const reply = stop.reason === 'answered' && answerBlocks(liveThread(session)).at(-1);
    return reply && isRefusal(reply) ? { reason: 'unanswered' } : stop;
  }
  try {
    const answers = answersToQuestions(session.main).map(({ block }) => contents.text(block.content));
    return { ...stop, grade: task.grade(await Promise.all(answers)) };
  } catch (error) {
    // An earlier fault is the one to report.
    if (stop.reason !== 'answered') return stop;
    return { reason: 'error', detail: `The answers could not be graded: ${messageOf(error)}` };
  }
}

export interface AttachmentRun extends Omit<RunOptions, 'task' | 'origin' | 'budget' | 'clock'> {
  question: string;
  attachments: Attachment[];
  budget?: number;
}

export function runAttachments({
  question,
  attachments,
  budget,
  ...options
}: AttachmentRun): Promise<Session> {
  const tokens = budget ?? DEFAULT_BUDGET;
  return runSession({
    ...options,
    task: attachmentTask(question, attachments),
    origin: { type: 'task', task: question, attachments },
    budget: { tokens, source: tokens === DEFAULT_BUDGET ? 'default' : 'user' },
    clock: systemClock,
  });
}
