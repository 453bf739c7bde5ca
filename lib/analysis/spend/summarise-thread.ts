import { SUMMARISER_TITLE } from '../../core/session/lineage';
import { HOUR_SECONDS } from '../../core/session/prefix-cache';
import { ANTHROPIC_CACHE } from '../../core/session/prices';
import { isHarnessNote } from '../../wire/parts';
import { hasFailed, isInterruption, textAction, type Attempt } from '../findings/attempts';
import { troubleIn, type Move } from '../findings/trouble';
import { quietings } from '../shell/quietings';
import type { Catalogue } from './catalogue';
import { textIn, type ModelCall, type Piece, type Rewrite, type ThreadHistory } from './history';
import { isNote, overheadItems } from './overhead';
import type { CallSummary, ResultSummary, ThreadSummary } from './summary';
import { WindowSizes, type Stay } from './window-sizes';

type Count = 'userTurns' | 'toolCalls' | 'failedCalls' | 'loops' | 'interruptions';
type Call = Attempt & { stay: Stay };

/** A slash command that starts the model working is the user's turn, though it is written in tags. */
const SLASH_COMMAND = /^\s*<command-message>/;

/** Follows one thread from its start to its end. */
export class ThreadSummariser {
  readonly sizes: WindowSizes;
  /** Compactions whose summary has no usage in this thread. */
  unreportedSummaries = 0;

  private readonly steps: CallSummary[] = [];
  private readonly others: CallSummary[] = [];
  private readonly moves: (Move | Call)[] = [];
  private readonly calls: Call[] = [];
  /** The step that made each tool call. */
  private readonly madeAt = new Map<Piece['call'], number>();
  /** Results that came as the user's messages, from an agent that has no tools. */
  private readonly textCalls = new Map<Piece, Piece['call']>();
  private readonly actsInText: boolean;
  /** Calls that wrote a summary. The workbench prices them as the step that follows. */
  private readonly summaries: Pick<ModelCall, 'time' | 'usage'>[] = [];
  private pricing: Pick<ModelCall, 'model' | 'price'>;
  private lastPiece?: Piece;
  private hasUserTurn = false;
  private isCompacted = false;

  constructor(
    private readonly history: ThreadHistory,
    private readonly catalogue: Catalogue,
    private readonly isMain: boolean,
    mostUnseen = Infinity,
  ) {
    this.sizes = new WindowSizes(mostUnseen);
    const { entries, copied } = history;
    this.pricing = { model: history.model };
    this.actsInText = !entries.some((entry) => entry.type === 'item' && entry.kind === 'call');
    entries.forEach((entry, at) => {
      if (entry.type === 'item') this.addPiece(entry, at < copied);
      else if (entry.type === 'response') this.addStep(entry);
      else if (entry.type === 'edit') this.addEdit(entry);
      else this.moves.push({ step: this.steps.length, interrupted: true });
    });
  }

  finish(): ThreadSummary {
    const { history, sizes, steps } = this;
    sizes.checkOutput();
    this.addSummaries();
    for (const call of history.otherCalls) {
      const before = steps.findLastIndex(({ time }) => time !== null && time <= (call.time ?? Infinity));
      this.others.push({ ...this.catalogue.call(call, Math.max(before + 1, 1)), kind: call.kind });
    }
    const { loops, interruptions } = troubleIn(this.moves.filter(({ step }) => step > 0));
    for (const [{ step }] of loops) this.count('loops', step);
    for (const { step } of interruptions) this.count('interruptions', step);
    for (const call of this.calls) if (hasFailed(call)) this.count('failedCalls', call.step);
    return {
      id: history.id,
      ...(history.title === SUMMARISER_TITLE && { isSummariser: true }),
      calls: [...steps, ...this.others],
      results: this.results(),
      overhead: overheadItems(sizes.opening ?? [], sizes.unseen),
    };
  }

  private count(name: Count, step: number): void {
    const call = this.steps[step - 1];
    if (call) call[name] = (call[name] ?? 0) + 1;
  }

  private addStep(response: ModelCall): void {
    const previous = this.steps.at(-1);
    const { model: before } = this.pricing;
    const { id, time, usage, price } = response;
    const model = response.model || before;
    this.pricing = { model, price };
    this.addSummaries();
    const call = this.catalogue.call(
      { type: 'response', id, time, usage, model, price },
      this.steps.length + 1,
    );
    Object.assign(call, this.sizes.step(usage));
    if (this.isCompacted) call.compacted = true;
    else if (previous && model === before) markExpiry(call, previous);
    if (this.hasUserTurn && this.isMain) call.userTurns = 1;
    this.steps.push(call);
    this.hasUserTurn = this.isCompacted = false;
  }

  private addSummaries(): void {
    for (const summary of this.summaries.splice(0)) {
      const call = this.catalogue.call(
        { type: 'response', ...summary, ...this.pricing },
        this.steps.length || 1,
      );
      this.others.push({ ...call, kind: 'summary' });
    }
  }

  private addEdit({ time, move, changes, summaryUsage: usage }: Rewrite): void {
    if (move === 'compact') {
      this.isCompacted = true;
      this.sizes.restart();
      const hasSummary = changes.some(({ insert }) => insert.some(({ kind }) => kind === 'summary'));
      if (hasSummary && !usage) this.unreportedSummaries++;
    }
    for (const { remove, insert } of changes) {
      for (const piece of remove) this.sizes.remove(piece);
      for (const piece of insert) this.sizes.add(piece, true);
    }
    if (usage) this.summaries.push({ time, usage });
  }

  private addPiece(piece: Piece, isCopy: boolean): void {
    const stay = this.sizes.add(piece, isCopy);
    const [step, before] = [this.steps.length, this.lastPiece];
    this.lastPiece = piece;
    if (isCopy) return;
    if (piece.kind === 'call') {
      this.madeAt.set(piece.call, step);
      this.count('toolCalls', step);
    } else if (piece.kind === 'result' && piece.call) {
      this.addCall(stay, piece.call, this.madeAt.get(piece.call) ?? step);
    } else if (piece.kind === 'user') {
      const action = this.actsInText && before?.kind === 'assistant' && textAction(textIn(before));
      if (!action) return this.addMessage(piece, step);
      const call = { tool: action.tool, arguments: action.input };
      this.textCalls.set(piece, call);
      this.count('toolCalls', step);
      this.addCall(stay, call, step);
    }
  }

  private addMessage(piece: Piece, step: number): void {
    const message = textIn(piece);
    this.moves.push({ step, message });
    this.hasUserTurn ||= isNote(piece)
      ? SLASH_COMMAND.test(message)
      : piece.texts.length === 0 || piece.texts.some((text) => !isHarnessNote(text) && !isInterruption(text));
  }

  private addCall(stay: Stay, { tool, arguments: input }: NonNullable<Piece['call']>, step: number): void {
    const call = { step, tool, input, output: textIn(stay.piece), failed: stay.piece.failed, stay };
    this.moves.push(call);
    this.calls.push(call);
  }

  private results(): ResultSummary[] {
    const quiet = new Map(
      [...quietings(this.calls)].map(([{ stay }, { fix, share }]) => [stay, { fix, share }]),
    );
    const results: ResultSummary[] = [];
    for (const stay of this.sizes.stays) {
      const { piece, from, until = this.steps.length + 1 } = stay;
      const call = piece.kind === 'result' ? piece.call : this.textCalls.get(piece);
      if (!call) continue;
      const tokens = Math.round(stay.tokens);
      const result: ResultSummary = { source: this.catalogue.source(call, tokens), tokens, from, until };
      if (stay.isCopy) result.isCopy = true;
      if (quiet.has(stay)) result.quiet = quiet.get(stay);
      results.push(result);
    }
    return results;
  }
}

/** The cache has expired if, after a pause that it may not outlast, much of the request before is not read from it. */
function markExpiry(call: CallSummary, previous: CallSummary): void {
  if (call.time === null || previous.time === null || !(previous.cacheRead || previous.cacheWrite)) return;
  const pauseMs = call.time - previous.time;
  const seconds = previous.cacheWriteHour ? HOUR_SECONDS : ANTHROPIC_CACHE.lifetimeSeconds;
  const tokens = Math.min(previous.input, call.input) - (call.cacheRead ?? 0);
  if (pauseMs > seconds * 1000 && tokens > ANTHROPIC_CACHE.shortestTokens) call.expired = { tokens, pauseMs };
}
