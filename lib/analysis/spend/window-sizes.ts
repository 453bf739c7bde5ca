// Sizes the pieces of a thread's window without a tokenizer. How much the reported input grew from one step to the next
// is shared among the pieces that arrived in between.

import { isModelOutput, isPreamble } from '../../core/session/categories';
import type { Usage } from '../../core/session/events';
import { missingOutput } from '../../core/session/usage-gaps';
import { sumOf } from '../lists';
import { estimatedTokens, type Piece } from './history';
import { isNote } from './overhead';
import type { CallSummary } from './summary';

/** A larger correction has another cause, such as text that the file does not show. */
const CORRECTION = { least: 0.6, most: 1.8 };

/** It was in the requests of steps `from` to `until - 1`. */
export interface Stay {
  piece: Piece;
  tokens: number;
  from: number;
  until?: number;
  isOverhead: boolean;
  isCopy: boolean;
}

const tokensIn = (stays: readonly Stay[]): number => sumOf(stays, ({ tokens }) => tokens);

export class WindowSizes {
  readonly stays: Stay[] = [];
  /** The overhead of the first step that has usage. */
  opening?: Stay[];
  /** What that step's reported input held beyond all that the file shows. */
  unseen = 0;
  /** Tokens that the model is seen to have written, beyond the output that was reported. */
  missingOutput = 0;
  steps = 0;

  private readonly present = new Map<Piece, Stay>();
  private arrived: Stay[] = [];
  private previous?: Usage;
  private hasLost = false;
  /** A harness puts its standing notes at the start, and again after a compaction. */
  private isAtStart = true;
  private readonly sent = { overhead: 0, rest: 0 };

  /** Of what the file does not show, any more than `mostUnseen` is history and not overhead. */
  constructor(private readonly mostUnseen: number) {}

  add(piece: Piece, isCopy: boolean): Stay {
    const isOverhead = isPreamble(piece) || (this.isAtStart && isNote(piece));
    const stay: Stay = { piece, tokens: estimatedTokens(piece), from: this.steps + 1, isOverhead, isCopy };
    this.stays.push(stay);
    this.arrived.push(stay);
    this.present.set(piece, stay);
    return stay;
  }

  remove(piece: Piece): void {
    const stay = this.present.get(piece);
    if (!stay) return;
    this.present.delete(piece);
    stay.until = this.steps + 1;
    if (stay.from === stay.until) return;
    this.sent[stay.isOverhead ? 'overhead' : 'rest'] -= stay.tokens;
    this.hasLost = true;
  }

  restart(): void {
    this.isAtStart = true;
  }

  /** Compares the last step's reported output with its response. */
  checkOutput(): void {
    const written = sumOf(this.arrived, ({ piece, tokens, isCopy }) =>
      !isCopy && isModelOutput(piece) ? tokens : 0,
    );
    if (this.previous) this.missingOutput += missingOutput(this.previous.output, written);
  }

  step(usage: Usage | undefined): Pick<CallSummary, 'fixed' | 'added' | 'scale'> {
    const { previous, sent } = this;
    const arrived = this.arrived.filter(({ until }) => until === undefined);
    this.checkOutput();
    if (usage && previous && !this.hasLost) fit(arrived, usage.input - previous.input, previous.output);
    let added = 0;
    for (const { isOverhead, tokens } of arrived) {
      if (isOverhead) sent.overhead += tokens;
      else added += tokens;
    }
    sent.rest += added;
    // Text that the file does not show is new too.
    if (usage && previous) added = Math.max(added, usage.input - previous.input);
    this.steps++;
    [this.arrived, this.previous, this.hasLost, this.isAtStart] = [[], usage, false, false];
    if (!usage) return {};

    if (!this.opening) {
      this.opening = [...this.present.values()].filter(({ isOverhead }) => isOverhead);
      this.unseen = Math.min(Math.max(0, usage.input - sent.overhead - sent.rest), this.mostUnseen);
    }
    // A file that starts in mid-session hides history too, which shows once a request is smaller than that.
    if (usage.input < this.unseen) this.unseen = Math.max(0, usage.input - sent.overhead - sent.rest);
    const fixed = Math.min(Math.round(this.unseen + sent.overhead), usage.input);
    const scale = (usage.input - fixed) / sent.rest;
    return { fixed, added: Math.round(added), ...(scale < 0.995 && { scale: Number(scale.toFixed(3)) }) };
  }
}

function fit(arrived: readonly Stay[], growth: number, output: number): void {
  const written = arrived.filter(({ piece }) => isModelOutput(piece));
  const reasoning = written.find(({ piece }) => piece.kind === 'reasoning');
  // Reasoning may be encrypted or summarised, so only the reported output shows its size.
  if (reasoning) reasoning.tokens += Math.max(0, Math.min(output, growth) - tokensIn(written));
  const rest = arrived.filter((stay) => stay !== reasoning);
  const ratio = (growth - (reasoning?.tokens ?? 0)) / (tokensIn(rest) || 1);
  for (const stay of rest) stay.tokens *= Math.max(CORRECTION.least, Math.min(ratio, CORRECTION.most));
}
