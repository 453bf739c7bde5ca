import { Random } from '@/lib/core/text/random';
import { Recorder } from '../support/invented-session/recorder';
import { MODULES, numbered, passingTests, pathOf, sourceLines } from '../support/invented-session/repository';

const STEPS_BETWEEN_COMPACTIONS = 60;
/** What a step's lines take apart from its result. */
const STEP_OVERHEAD_BYTES = 1415;

/** A Claude Code transcript of about `bytes`, in which no two results are the same. */
export function bigTranscript(steps = 10_000, bytes = 100e6): string {
  const random = new Random(1, 'session');
  const recorder = new Recorder(
    random,
    { model: 'claude-sonnet-4-5', hiddenTokens: 16_000 },
    Date.UTC(2026, 0, 5),
  );
  const meanResult = bytes / steps - STEP_OVERHEAD_BYTES;
  recorder.user('Review every module of the billing service.');
  for (let step = 1; step <= steps; step++) {
    const module = random.pick(MODULES);
    const isRead = step % 3 > 0;
    const length = (meanResult * random.int(10, 180)) / 100;
    let result = `Step ${step}\n`;
    while (result.length < length) {
      result += isRead ? numbered(sourceLines(random, module)) : passingTests(random, module, 50).join('\n');
    }
    recorder.step(`Checking ${module} next, for finding ${random.hex(6)}.`, {
      tool: isRead ? 'Read' : 'Bash',
      input: isRead ? { file_path: pathOf(module) } : { command: `npm test -- ${module}` },
      result: result.slice(0, length),
    });
    if (step % STEPS_BETWEEN_COMPACTIONS === 0) recorder.compact(`Steps 1 to ${step} found nothing wrong.`);
  }
  return recorder.text;
}
