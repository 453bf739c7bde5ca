import type { FileCounts } from '../../core/session/events';
import { Tally } from '../file-counts';
import type { Importer } from '../importer';
import {
  isModelSpan,
  isToolSpan,
  readModelCalls,
  readToolRuns,
  usageIn,
  type ModelCall,
  type ToolRun,
} from './otel/calls';
import { joinSpans, spansIn, type Span } from './otel/spans';
import { readThreads } from './otel/threads';

function countSpans(spans: readonly Span[], calls: ModelCall[], runs: ToolRun[]): FileCounts {
  const tally = new Tally();
  // In OpenInference, each LLM span counts as a model call, even where two of them report the same call.
  const llmSpans = spans.filter(({ attributes }) => attributes['openinference.span.kind'] === 'LLM');
  for (const span of llmSpans) tally.response(span, usageIn(span));
  if (llmSpans.length === 0) for (const call of calls) tally.response(call, call.usage);
  for (const run of runs) {
    tally.call(run);
    if (run.output) tally.result(run, run.output);
  }
  return tally.counts;
}

export const openTelemetry: Importer = {
  format: 'otel',
  name: 'OpenTelemetry',
  detect: (records) =>
    records.some((record) => spansIn(record).some((span) => isModelSpan(span) || isToolSpan(span))),
  read(records) {
    const spans = joinSpans(records.flatMap(spansIn));
    const [calls, runs] = [readModelCalls(spans), readToolRuns(spans)];
    const threads = readThreads(spans, calls, runs);
    // A trace without tool spans still shows its calls in the messages.
    const { modelCalls, peakReportedInputTokens, ...ofTools } = countSpans(spans, calls, runs);
    return { threads, counts: { modelCalls, peakReportedInputTokens, ...(runs.length > 0 && ofTools) } };
  },
};
