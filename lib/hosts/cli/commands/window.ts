import { figuresOf } from '../../../analysis/what-if/figures';
import { calibrated, calibrationOf } from '../../../core/session/calibration';
import { plural } from '../../../core/text/format';
import type { WireFormat } from '../../../wire/formats';
import { requestAtStep } from '../../../wire/request-at-step';
import { note, printJson, type OutputOptions } from '../terminal';
import { importWarnings } from '../transcripts/import-warnings';
import { loadTranscript, type ThreadChoice } from '../transcripts/load-transcript';
import { underPolicy, type WhatIfOptions } from '../transcripts/load-what-if';
import { findTranscript, readFiles } from '../transcripts/transcript-files';

interface WindowOptions extends OutputOptions, ThreadChoice, WhatIfOptions {
  step: number;
  format?: WireFormat;
}

/** The result is a request body, so it is JSON with or without `--json`. */
export async function window(path: string, options: WindowOptions): Promise<void> {
  const recorded = await loadTranscript(await readFiles(await findTranscript(path)), options);
  const { session, thread, contents } = await underPolicy(recorded, options);
  const request = await requestAtStep(session, thread, options.step, options.format, contents);
  printJson(request.body);
  for (const warning of importWarnings(recorded.session.start.origin)) note(warning);

  const { number, tokens, usage, refused } = thread.steps[options.step - 1];
  const hasOverflowed = figuresOf(session)?.overflows.some(
    (first) => first.thread === thread.id && first.step <= number,
  );
  const size = calibrated(tokens, calibrationOf(session, thread));
  if (hasOverflowed && size > session.budget.tokens) {
    note(
      `This request is over the context limit of ${plural(session.budget.tokens, 'token')}, and could not be sent.`,
    );
  }
  if (options.json) return;
  note(
    `\nStep ${number} of ${thread.steps.length}: ${plural(tokens, 'token')}, counted with ${session.start.encoding}.` +
      (usage ? ` The provider reported ${plural(usage.input, 'token')}.` : '') +
      (size === tokens ? '' : ` The provider would report about ${plural(size, 'token')}.`) +
      (refused ? ' It was over the context limit, and never sent.' : ''),
  );
  note(request.note);
}
