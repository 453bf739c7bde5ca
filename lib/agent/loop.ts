import { WindowManager } from '../core/policy/window-manager';
import type { Block } from '../core/session/blocks';
import type { Attachment } from '../core/session/events';
import type { LogWriter } from '../core/session/log-writer';
import { plural } from '../core/text/format';
import { abilitiesFor } from './abilities/abilities';
import type { Ability } from './abilities/ability';
import { askModel } from './ask-model';
import { withAttachedNames } from './attachment-task';
import { CallRunner } from './call-runner';
import { Spending } from './caps';
import { CONTEXT_MARK } from './context-tools/wording';
import { draftOf, logResponse, offerTools } from './drafts';
import { awaitsResponse, endsUnfinished, questionsAsked, unseenArrivals } from './log-position';
import type { LoopOptions } from './loop-options';
import { transientMemory } from './memory/memory';
import { untilAborted, type Stop } from './stop';
import { summariserFor } from './summariser';
import type { Task } from './task';
import { joinTools } from './tool';
import { Toolbox } from './toolbox';
import { fitBudget } from './window-limit';

const DEFAULT_STEP_LIMIT = 200;
/** An answer is read and graded as one text, so the model is asked for the whole of it, and not for the rest. */
const CONTINUE_PROMPT =
  `${CONTEXT_MARK}Your last response broke off, and no tool call in it was run. Carry on with the task. ` +
  'If that was your answer, give it again in full, and more briefly.';

export interface FollowUp {
  text: string;
  attachments?: Attachment[];
}

/** Runs one thread, new or resumed, until it stops. */
export class Loop {
  private readonly window: WindowManager;
  private readonly abilities: Ability[];
  private readonly toolbox: Toolbox;
  private readonly workTools: Set<string>;
  private readonly spending: Spending;
  private readonly options: LoopOptions;
  private readonly calls: CallRunner;

  constructor(
    private readonly log: LogWriter,
    private readonly task: Task,
    options: LoopOptions,
  ) {
    const { tools = [] } = options;
    this.spending = options.spending ?? new Spending(log.session, options);
    this.options = { ...options, spending: this.spending };
    this.window = new WindowManager(log, { ...options, summariser: summariserFor(log, this.options) });
    const memory = task.memory ?? options.memory ?? transientMemory();
    this.abilities = abilitiesFor({
      log,
      window: this.window,
      task,
      options: { ...this.options, memory },
      memory,
      isWorkTool: (name) => this.workTools.has(name),
      runThread: (...args) => new Loop(...args).toEnd(),
    });
    const own = [...task.tools, ...this.abilities.flatMap((ability) => ability.tools ?? [])];
    const joined = joinTools(own, tools);
    this.workTools = new Set([...task.tools, ...joined.slice(own.length)].map(({ name }) => name));
    this.toolbox = new Toolbox(log.session, { ...this.options, tools: joined });
    this.calls = new CallRunner(log, this.window, this.toolbox, this.abilities, options);
  }

  async toEnd(followUp?: FollowUp): Promise<Stop> {
    const { thread } = this.log;
    this.task.onAsked?.(questionsAsked(thread).length);
    const wasCutOff = endsUnfinished(this.log.session, thread);
    await this.fitBudget();
    await this.catchUp(followUp !== undefined);
    if (followUp) {
      const { text, attachments = [] } = followUp;
      const attached = attachments.length > 0 && { attachments };
      await this.ask(withAttachedNames(text, attachments), { followUp: true, ...attached });
    } else if (wasCutOff) {
      await this.ask(CONTINUE_PROMPT, { reminder: true });
    }
    for (;;) {
      if (!awaitsResponse(thread)) {
        const asked = questionsAsked(thread).length;
        if (asked >= this.task.questions.length) return { reason: 'answered' };
        if (asked > 0) this.log.clock.elapse(this.task.pauseMs ?? 0);
        this.task.onAsked?.(asked + 1);
        await this.ask(this.task.questions[asked], asked === 0 ? { pinned: true } : {});
      }
      let stop: Stop | undefined;
      while (!stop) stop = await this.step();
      if (stop.reason !== 'answered') return stop;
    }
  }

  /** Does whatever an earlier run left undone, and opens a new log with its system text and tools. */
  private async catchUp(hasFollowUp: boolean): Promise<void> {
    const { log, task, options } = this;
    const { contents } = options;
    if (log.thread.history.length === 0) {
      log.action({
        ...(await draftOf('system', task.system, contents)),
        label: 'System prompt',
        pinned: true,
      });
    }
    await this.offerTools();
    for (const ability of this.abilities) await ability.open?.();
    for (const placed of unseenArrivals(log.session, log.thread)) await this.window.arrived(placed);

    // Readers and a task's own tools only read. Any other may change something, so it is not run twice unasked.
    const repeatable = this.abilities.flatMap(({ tools = [] }) => tools).filter((tool) => tool.isRepeatable);
    const safe = [...options.policy.readers, ...[...task.tools, ...repeatable].map(({ name }) => name)];
    await this.calls.finishInterrupted(hasFollowUp ? [] : safe);
  }

  private async offerTools(): Promise<void> {
    let definitions = this.toolbox.definitions();
    for (const ability of this.abilities) definitions = (await ability.offered?.(definitions)) ?? definitions;
    await offerTools(definitions, this.log, this.options.contents);
  }

  private async fitBudget(): Promise<void> {
    const { model, signal } = this.options;
    const window = await model.serverWindow?.(signal);
    if (window) fitBudget(this.log, model, window, this.options.isSmall);
  }

  private async prepareWindow(): Promise<void> {
    await this.fitBudget();
    for (const ability of this.abilities) await ability.beforeRules?.();
    if (this.abilities.some(({ offered }) => offered)) await this.offerTools();
    await this.window.beforeStep();
    for (const ability of this.abilities) await ability.afterRules?.();
  }

  private async ask(text: string, marks: Partial<Block>): Promise<void> {
    this.calls.forgetRepeats();
    const draft = await draftOf('user', text, this.options.contents);
    await this.window.arrived(this.log.action({ ...draft, ...marks }));
  }

  private async step(): Promise<Stop | undefined> {
    const { model, contents, signal, beforeStep } = this.options;
    if (beforeStep) await untilAborted(beforeStep(), signal);
    signal?.throwIfAborted();
    const limit = this.limitReached();
    if (limit) return { reason: 'step-limit', detail: limit };
    await this.prepareWindow();

    // A small model would sooner make an answer up than look. Later questions may need nothing new.
    const mustCall = this.task.tools.length > 0 && this.log.thread.steps.length === 0;
    const asked = await askModel(this.log, this.window, { ...this.options, mustCall });
    if ('stop' in asked) return asked.stop;
    const { response } = asked;
    const calls = await logResponse(response, model, this.log, contents);
    if (calls.length > 0) return this.calls.runAll(calls);
    if (!response.unfinished) return { reason: 'answered' };
    this.spending.checkCutOff(response);
    return { reason: 'error', detail: response.unfinished };
  }

  private limitReached(): string | undefined {
    const { stepLimit = DEFAULT_STEP_LIMIT, threadSteps = Infinity } = this.options;
    if (this.log.thread.steps.length >= threadSteps)
      return `It may take only ${plural(threadSteps, 'step')}.`;
    if (this.spending.steps >= stepLimit) return `There was no answer after ${plural(stepLimit, 'step')}.`;
    return undefined;
  }
}
