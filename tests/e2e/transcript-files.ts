import { chain, prompt, reply, result, text, use } from '../unit/import/claude-lines';

export const jsonLines = (records: object[]) =>
  records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** A Claude Code session with one call for each result, and then an answer. */
export const claudeSession = (task: string, results: string[], sessionId = 's1') =>
  jsonLines(
    chain(
      prompt(task),
      ...results.flatMap((output, index) => [
        reply(`m${index}`, use(`t${index}`, 'Bash', { command: `check ${index + 1}` })),
        result(`t${index}`, output),
      ]),
      reply('last', text('All checked.')),
    ).map((line) => ({
      ...line,
      sessionId,
      uuid: sessionId + line.uuid,
      parentUuid: line.parentUuid && sessionId + line.parentUuid,
    })),
  );
