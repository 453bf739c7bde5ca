import { chain, prompt, reply, result, text, use } from '../unit/import/claude-lines';

/** What GitHub sends back for a new issue: 20 kB that the agent has no use for. */
const ECHO = JSON.stringify({
  body: 'PRIVATE-RESULT',
  links: Array.from({ length: 400 }, (_, index) => `https://api.github.test/repos/x/issues/${index}/events`),
});

/** A Claude Code session that files some issues, with a marker in each kind of text that a report must leave out. */
function noisySession(name: string, day: string, project: string, calls: number) {
  const billed = (step: number) => ({
    model: 'claude-sonnet-4-5',
    stop_reason: 'tool_use',
    usage: {
      input_tokens: 10,
      cache_read_input_tokens: step && 20_000 + (step - 1) * 7000,
      cache_creation_input_tokens: step ? 7000 : 20_000,
      output_tokens: 100,
    },
  });
  const command = 'cd /srv/PRIVATE-PATH && gh api repos/x/issues -f title=PRIVATE-ARGUMENT';
  return chain(
    prompt(`PRIVATE-TITLE ${name}`),
    ...Array.from({ length: calls }, (_, step) => [
      reply(`${name}-m${step}`, use(`${name}-t${step}`, 'Bash', { command }), billed(step)),
      result(`${name}-t${step}`, ECHO),
    ]).flat(),
    reply(`${name}-last`, text('PRIVATE-ANSWER'), billed(calls)),
  )
    .map((line, index) => ({
      ...line,
      sessionId: name,
      isSidechain: false,
      cwd: `/home/PRIVATE-USER/PRIVATE-${project}`,
      timestamp: new Date(Date.parse(`${day}T12:00:00Z`) + index * 1000).toISOString(),
    }))
    .map((line) => `${JSON.stringify(line)}\n`)
    .join('');
}

export const NOISY_FOLDER = {
  'PRIVATE-FILE-pumps.jsonl': noisySession('pumps', '2026-03-02', 'shop', 12),
  'PRIVATE-FILE-valves.jsonl': noisySession('valves', '2026-03-09', 'site', 3),
  'PRIVATE-FILE-list.txt': 'Not a transcript.',
};
