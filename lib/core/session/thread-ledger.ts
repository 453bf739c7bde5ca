import { calibrated } from './calibration';
import type { Usage } from './events';
import { Meter } from './meter';
import { costOf, priceFor, ratesAt, type Price, type PricedCall, type PriceTable } from './prices';
import type { Calibration, Totals } from './replay-origin';
import { isEdit, tokensIn, type PlacedBlock, type PlacedEdit, type Step, type Thread } from './thread';
import { missingOutput } from './usage-gaps';

export type Basis = Totals['basis'];

/** What a step adds to the totals. */
export interface Bill {
  price: Price;
  /** The usage of the step's own call. None for a refused step, or one that the provider did not report. */
  usage?: Usage;
  /** The calls made before it that are not steps: summaries, and a what-if's retrievals. */
  otherCalls: Usage[];
  /** Calls whose responses were not used. They have their own prices, as the model may have been another. */
  discarded?: PricedCall[];
}

/** How a session's calls are sized and priced. */
export interface Method {
  basis: Basis;
  table: PriceTable;
  calibrationOf(thread: Thread): Calibration;
}

const NO_SUMS = {
  steps: 0,
  peakTokens: 0,
  inputTokens: 0,
  cachedTokens: 0,
  outputTokens: 0,
  embeddingTokens: 0,
  costUsd: 0,
  compactions: 0,
  retrievals: 0,
  reportedCalls: 0,
  unreportedCalls: 0,
  /** The calls whose reported output is too low, and what that leaves out. */
  shortCalls: 0,
  missingTokens: 0,
  missingUsd: 0,
};
export type Sums = typeof NO_SUMS;

/** A call is compared with only this many examples, since a thread may change its model at every step. */
const EXAMPLES_SEARCHED = 32;

/** Calls of one kind use the same rates of their price. */
const kindOf = ({
  usage: { input, output, cacheRead, cacheWrite = 0, cacheWriteHour = 0 },
  price,
}: PricedCall): number =>
  [
    ratesAt(price, input) === price,
    output,
    cacheRead,
    cacheWrite > cacheWriteHour,
    cacheWriteHour,
  ].reduce<number>((bits, isUsed) => bits * 2 + Number(!!isUsed), 0);

export const embeddingCallOf = (
  { block: { embedding } }: PlacedBlock,
  table?: PriceTable,
): PricedCall | undefined =>
  embedding && {
    usage: { input: embedding.tokens, output: 0 },
    price: priceFor(embedding.model, table, embedding.price),
  };

export function* callsIn({ price, usage, otherCalls, discarded = [] }: Bill): Generator<PricedCall> {
  yield* discarded;
  for (const other of otherCalls) yield { usage: other, price };
  if (usage) yield { usage, price };
}

/** How far a thread has been billed. */
interface Position {
  meter: Meter;
  sums: Sums;
  history: number;
  discarded: number;
}

/** A thread's bills and their sums. As the thread grows, only its last step and the new ones are billed again. */
export class ThreadLedger {
  /** One for each step, and a final one for the calls made after the last step. */
  readonly bills: Bill[] = [];
  readonly embeddings: PricedCall[] = [];
  /** Enough of its model calls to show every rate that was used. */
  readonly examples: PricedCall[] = [];
  private readonly calibration: Calibration;
  private position: Position;
  /** As things stood before the last step, which may yet get more output, or be revised. */
  private settled: Position & { step?: Step; outputTokens?: number; embeddings: number; examples: number };

  constructor(
    private readonly thread: Thread,
    model: string | null,
    private readonly method: Method,
  ) {
    this.calibration = method.calibrationOf(thread);
    const meter = new Meter(model, method.table, this.calibration);
    this.position = { meter, sums: NO_SUMS, history: 0, discarded: 0 };
    this.settled = { ...this.position, embeddings: 0, examples: 0 };
    this.catchUp();
  }

  get sums(): Readonly<Sums> {
    return this.position.sums;
  }

  /** False if a step that was settled has been revised. The ledger is then of no more use. */
  catchUp(): boolean {
    const { settled, bills, embeddings, examples } = this;
    const { steps } = this.thread;
    const { step } = settled;
    if (step && (steps[step.number - 1] !== step || step.outputTokens !== settled.outputTokens)) return false;
    [bills.length, embeddings.length, examples.length] = [
      step?.number ?? 0,
      settled.embeddings,
      settled.examples,
    ];
    this.position = copyOf(settled);
    if (bills.length < steps.length - 1) {
      while (bills.length < steps.length - 1) this.bill(steps[bills.length]);
      const step = steps[bills.length - 1];
      const lengths = { embeddings: embeddings.length, examples: examples.length };
      this.settled = { ...copyOf(this.position), ...lengths, step, outputTokens: step.outputTokens };
    }
    while (bills.length <= steps.length) this.bill(steps.at(bills.length));
    return true;
  }

  /** With no step, it makes the final bill. */
  private bill(step?: Step): void {
    const { thread, position } = this;
    const { meter, sums } = position;
    const { basis, table } = this.method;
    const number = this.bills.length + 1;
    if (step) meter.follow(step);
    const otherCalls = step && !step.refused && basis !== 'reported' ? meter.send(step) : [];
    const bill: Bill = {
      price: meter.price,
      usage: basis === 'reported' ? step?.usage : otherCalls.pop(),
      otherCalls,
    };
    this.bills.push(bill);

    for (let entry; (entry = thread.history.at(position.history)); position.history++) {
      if ((isEdit(entry) ? entry.step : entry.from) > number) break;
      if (isEdit(entry)) this.addEdit(entry, bill);
      else this.addAction(entry);
    }
    while (thread.discarded.at(position.discarded)?.step === number) {
      const call = thread.discarded[position.discarded++];
      // A what-if leaves these out, because it compares policies and they were the server's fault.
      if (basis === 'estimated') continue;
      (bill.discarded ??= []).push({ usage: call.usage, price: priceFor(call.model, table, call.price) });
    }
    for (const call of callsIn(bill)) {
      sums.inputTokens += call.usage.input;
      sums.cachedTokens += call.usage.cacheRead ?? 0;
      sums.outputTokens += call.usage.output;
      sums.costUsd += costOf(call.usage, call.price);
      this.keepExample(call);
    }
    if (step) this.addStep(step, bill.price);
  }

  private addStep({ refused, skipped, usage, tokens, outputTokens }: Step, price: Price): void {
    const { sums } = this.position;
    const isReported = this.method.basis === 'reported' && !refused;
    const size = isReported ? (usage?.input ?? 0) : calibrated(tokens, this.calibration);
    sums.peakTokens = Math.max(sums.peakTokens, size);
    if (!refused && !skipped) sums.steps++;
    if (!refused) sums[usage ? 'reportedCalls' : 'unreportedCalls']++;
    const missing = usage ? missingOutput(usage.output, outputTokens) : 0;
    if (!usage || missing === 0) return;
    sums.shortCalls++;
    sums.missingTokens += missing;
    // The rate can depend on the size of the request.
    sums.missingUsd += costOf({ ...usage, output: outputTokens }, price) - costOf(usage, price);
  }

  private addAction(placed: PlacedBlock): void {
    const { sums } = this.position;
    if (placed.block.retrieval) sums.retrievals++;
    const call = embeddingCallOf(placed, this.method.table);
    if (!call) return;
    this.embeddings.push(call);
    sums.embeddingTokens += call.usage.input;
    sums.costUsd += costOf(call.usage, call.price);
  }

  private addEdit({ edit: { move, summaryCall: call }, removed, inserted }: PlacedEdit, bill: Bill): void {
    if (move === 'compact') this.position.sums.compactions++;
    if (!call) return;
    if (this.method.basis === 'reported') return void (call.reported && bill.otherCalls.push(call.usage));
    const { input, output } = call.reported
      ? { input: tokensIn(removed), output: tokensIn(inserted) }
      : call.usage;
    const { ratio } = this.calibration;
    bill.otherCalls.push({ input: Math.round(input * ratio), output: Math.round(output * ratio) });
  }

  private keepExample(call: PricedCall): void {
    const kind = kindOf(call);
    const isAlike = (example: PricedCall): boolean =>
      example.price === call.price && kindOf(example) === kind;
    if (!this.examples.slice(-EXAMPLES_SEARCHED).some(isAlike)) this.examples.push(call);
  }
}

const copyOf = ({ meter, sums, history, discarded }: Position): Position => ({
  meter: meter.copy(),
  sums: { ...sums },
  history,
  discarded,
});

export function sumsOf(ledgers: Iterable<ThreadLedger>): Sums {
  const total = { ...NO_SUMS };
  for (const { sums } of ledgers) {
    for (const name of Object.keys(total) as (keyof Sums)[]) {
      total[name] = name === 'peakTokens' ? Math.max(total[name], sums[name]) : total[name] + sums[name];
    }
  }
  return total;
}
