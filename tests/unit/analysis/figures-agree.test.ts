import { readFileSync } from 'node:fs';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { describe, expect, test } from 'vitest';
import { shownOf } from '@/components/report/viewer/shown';
import { chartDataOf } from '@/components/timeline/chart-data';
import { compactionMarks } from '@/components/timeline/edit-marks';
import { frameOf } from '@/components/timeline/frame';
import { Tooltip } from '@/components/timeline/tooltip';
import { Comparison } from '@/components/what-if/comparison';
import { parsePolicy } from '@/lib/agent/policy';
import { callCountSentence } from '@/lib/analysis/call-counts';
import { caveatsOf } from '@/lib/analysis/comparison/caveats';
import { sidesOf } from '@/lib/analysis/comparison/sides';
import { describeChange, editChange } from '@/lib/analysis/edit-change';
import { buildReport } from '@/lib/analysis/report/build-report';
import { stepFigures } from '@/lib/analysis/step-figures';
import { prepareWhatIf } from '@/lib/analysis/what-if/base';
import { quickWhatIf } from '@/lib/analysis/what-if/what-if';
import { Session } from '@/lib/core/session/session';
import { totalsOf } from '@/lib/core/session/totals';
import { isOutputIncomplete, missingOutput, usageWarnings } from '@/lib/core/session/usage-gaps';
import { formatCompact, formatInteger, formatUsd } from '@/lib/core/text/format';
import { totalsRows } from '@/lib/hosts/cli/totals-rows';
import { hasSharedData, sharedData } from '@/tests/support/shared-data';
import { fileAt, open } from '../import/open';

const samples = hasSharedData
  ? Object.keys(JSON.parse(readFileSync(sharedData('transcripts', 'expected.json'), 'utf8')))
  : [];
const opened = new Map<string, ReturnType<typeof open>>();
function sample(path: string) {
  if (!opened.has(path)) opened.set(path, fileAt(sharedData('transcripts', path)).then(open));
  return opened.get(path)!;
}

test('output is missing only where another tokenizer cannot explain the gap', () => {
  expect(missingOutput(3, 400)).toBe(397);
  expect(missingOutput(300, 400)).toBe(0);
  expect(missingOutput(2, 9)).toBe(0);
  expect(isOutputIncomplete(410, 33_000)).toBe(true);
  expect(isOutputIncomplete(180_000, 2000)).toBe(false);
  expect(isOutputIncomplete(0, 0)).toBe(false);
});

describe.skipIf(!hasSharedData)('real transcripts', { timeout: 60_000 }, () => {
  test.each(samples)('%s has one figure in every view, or says why it has two', async (path) => {
    const { session, contents, file } = await sample(path);
    const totals = totalsOf(session);
    const cost = formatUsd(totals.costUsd);

    const { report } = await buildReport([{ session, contents }]);
    expect(report.sessions[0].totals).toEqual(totals);
    const rows = Object.fromEntries(totalsRows(session, totals));
    expect(rows.Cost).toContain(cost);
    expect(rows.Steps).toBe(formatInteger(totals.steps));
    for (const warning of usageWarnings(totals)) {
      expect(report.notes).toContain(warning);
      expect(Object.values(rows).join(' ')).toContain(warning);
    }
    const steps = [...session.threads.values()].flatMap((thread) => thread.steps);
    if (totals.outputTokens < steps.reduce((sum, step) => sum + step.outputTokens, 0) / 2)
      expect(rows.Output).toContain('too few');

    const { modelCalls } = file.counts;
    if (modelCalls === null || modelCalls === totals.steps)
      expect(callCountSentence(session)).toBeUndefined();
    else
      expect(callCountSentence(session)).toMatch(new RegExp(`${totals.steps} calls?, .* ${modelCalls}: \\d`));

    const policy = parsePolicy({ id: 'recorded', name: 'As recorded', rules: [] });
    const whatIf = await quickWhatIf(await prepareWhatIf(session, contents), { policy });
    const estimated = formatUsd(whatIf.recorded.costUsd);
    if (estimated !== cost) {
      const both = new RegExp(`cost \\${cost} by [^$]+\\${estimated}, because`);
      expect(renderToStaticMarkup(createElement(Comparison, { figures: whatIf }))).toMatch(both);
      expect(caveatsOf(sidesOf([{ session }, whatIf])).join(' ')).toMatch(both);
    }

    // The report draws from an outline of the log, and must arrive at the workbench's figures.
    const { open: drawn } = shownOf(report.sessions[0], Session.from(report.sessions[0].events));
    const data = chartDataOf(drawn, 6);
    for (const { index, step } of data.compactions) {
      const change = editChange(session.main.edits[index], stepFigures(session, session.main));
      const frame = frameOf({ width: 1200, height: 300, range: [step - 1, step], ceiling: 1e6, lanes: 0 });
      const hover = { x: 0, y: 0, step, mark: { type: 'edit', index } as const };
      expect(compactionMarks({ frame, data })[0].draw().label?.text).toBe(
        `Compacted ${formatCompact(change.after - change.before)} tokens`,
      );
      expect(renderToStaticMarkup(createElement(Tooltip, { hover, frame, open: drawn }))).toContain(
        describeChange(change),
      );
    }
  });

  test('usage that was logged as each response began is said to be too low', async () => {
    const { session } = await sample('claude-code/entire-microcompact.jsonl');
    expect(totalsOf(session)).toMatchObject({ outputTokens: 410, missingOutput: { calls: 168 } });
    const compaction = session.main.edits.find(({ edit }) => edit.move === 'compact')!;
    expect(editChange(compaction, stepFigures(session, session.main))).toEqual({
      before: 150_210,
      after: 46_694,
      basis: 'reported',
    });
  });

  test('a response with no usage explains one more call than the file counts, and is no reason to doubt the output', async () => {
    const { session } = await sample('codex/agentv-compacted.jsonl');
    expect(callCountSentence(session)).toMatch(
      /183 calls, and this file counts 182: 1 response had no usage/,
    );
    expect(totalsOf(session).missingOutput).toBeUndefined();
  });
});
