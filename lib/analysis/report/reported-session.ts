import { PRESET_DATA } from '../../core/policy/preset-data';
import { markedShares } from '../../core/policy/scaling';
import type { Annotation } from '../../core/session/annotations';
import type { BlockId } from '../../core/session/blocks';
import type { PriceTable } from '../../core/session/prices';
import type { Side } from '../comparison/sides';
import { FINDING_MEANINGS } from '../findings/meanings';
import type { Finding } from '../findings/finding';
import { basisOfStep, stepFigures, type StepFigures } from '../step-figures';
import { figuresOf, type WhatIfFigures } from '../what-if/figures';
import type { Names, Quote } from './names';
import { outlineOf } from './outline';
import type { ReportedFinding, ReportedSession, StepMeasure } from './report';
import { bylineOf } from './wording';

const MOST_LOSSES = 50;

/** What was read from a session's texts. */
export interface Examined {
  names: Names;
  findings: Finding[];
  /** Those to include. */
  annotations: Annotation[];
  openings: Map<BlockId, string>;
  excerptLength: number;
}

export function reportedSession(
  { name, session, outcome, totals, cost, steps }: Side,
  { names, findings, annotations, openings, excerptLength }: Examined,
  prices: PriceTable | undefined,
  quote: Quote,
  quoteAnnotation: Quote,
): ReportedSession {
  const whatIf = figuresOf(session);
  return {
    name,
    byline: bylineOf(session, quote),
    outcome,
    totals,
    cost,
    trigger: markedShares(session.start.policy, session.budget.tokens).trigger,
    events: outlineOf(session.events, names, quote),
    steps: Object.fromEntries(
      [...session.threads].map(([id, thread]) => [
        names.thread(id),
        (thread === session.main ? steps : stepFigures(session, thread, prices)).map(measureOf),
      ]),
    ),
    findings: findings.map((finding) => findingOf(finding, names, quote)),
    annotations: annotations.map(({ thread, step, block, text }) => ({
      thread: names.thread(thread),
      step,
      block,
      text: quoteAnnotation(text, '', Infinity),
    })),
    whatIf: whatIf && whatIfOf(whatIf, names, quote),
    excerpts: Object.fromEntries([...openings].map(([id, text]) => [id, quote(text, '', excerptLength)])),
    checks: (session.stop?.grade?.checks ?? [])
      .map(({ label, expected, passed }) => ({ label: quote(label), expected: quote(expected), passed }))
      .filter(({ label }) => label),
  };
}

const measureOf = (figures: StepFigures): StepMeasure => {
  const { size, usage } = figures;
  return {
    size,
    basis: basisOfStep(figures),
    usage: usage && { input: usage.input, output: usage.output, cacheRead: usage.cacheRead },
  };
};

const findingOf = (
  { kind, thread, message, tokens, count, evidence, spans, remedy }: Finding,
  names: Names,
  quote: Quote,
): ReportedFinding => ({
  kind,
  thread: names.thread(thread),
  message: quote(message, FINDING_MEANINGS[kind]),
  tokens,
  count,
  evidence: evidence.map(({ step, text }) => ({ step, text: quote(text) })),
  spans: spans?.map(({ step, lastStep, block, text }) => ({ step, lastStep, block, text: quote(text) })),
  remedy: PRESET_DATA.find(({ id }) => id === remedy?.policy)?.name,
});

function whatIfOf(figures: WhatIfFigures, names: Names, quote: Quote): WhatIfFigures {
  const { recorded, replayed, hopefulCostUsd, wholeBlockCostUsd, reportedCostUsd, overflowStep, facts } =
    figures;
  return {
    recorded,
    replayed,
    hopefulCostUsd,
    wholeBlockCostUsd,
    controls: figures.controls,
    reportedCostUsd,
    countedCostUsd: figures.countedCostUsd,
    overflowStep,
    facts,
    overflows: figures.overflows.map(({ thread, step }) => ({ thread: names.thread(thread), step })),
    sizes: Object.fromEntries(Object.entries(figures.sizes).map(([id, sizes]) => [names.thread(id), sizes])),
    needs: figures.needs
      .filter(({ state }) => state === 'lost')
      .slice(0, MOST_LOSSES)
      .map(({ text, thread, step, state, block }) => ({
        text: quote(text),
        thread: names.thread(thread),
        step,
        state,
        block,
      })),
    notes: figures.notes.map((note) => quote(note)).filter(Boolean),
  };
}
