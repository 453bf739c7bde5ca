import { chain, prompt, reply, text, use } from '../unit/import/claude-lines';

export const LOOP = { first: 41, last: 56, error: 'String to replace not found in file.' };

/** A Claude Code session of 56 steps. It reads 40 files, and then makes the same failing edit 16 times. */
export function loopingRun() {
  const turns = Array.from({ length: LOOP.last }, (_, index) => {
    const [step, id] = [index + 1, `t${index + 1}`];
    const isStuck = step >= LOOP.first;
    const call = isStuck
      ? use(id, 'Edit', {
          file_path: 'src/retry.ts',
          old_string: 'maxRetries = 3',
          new_string: 'maxRetries = 5',
        })
      : use(id, 'Read', { file_path: `src/module-${step}.ts` });
    const content = isStuck
      ? `<tool_use_error>${LOOP.error}</tool_use_error>`
      : `export const limit${step} = ${step * 7};\n`.repeat(20);
    return [
      ...(step === LOOP.first ? [reply(`m${step}`, text('I will raise the limit in retry.ts.'))] : []),
      reply(`m${step}`, call),
      prompt([{ type: 'tool_result', tool_use_id: id, content, is_error: isStuck }]),
    ];
  });
  return chain(prompt('Make the uploads retry five times'), ...turns.flat())
    .map((line, index) => ({ ...line, timestamp: new Date(Date.UTC(2026, 0, 5, 9, 0, index)).toISOString() }))
    .map((line) => `${JSON.stringify(line)}\n`)
    .join('');
}
