// The formats that an imported session can come from. The start page and reports name them without loading the importers.

export interface TranscriptLocation {
  format: string;
  name: string;
  /** One agent's own session, a log or trace of a run, or a plain list of messages. */
  kind: 'agent' | 'log' | 'messages';
  /** A path with the default settings, or else how to get a file. */
  where: string;
}

const ofKind = (kind: TranscriptLocation['kind'], rows: [string, string, string][]): TranscriptLocation[] =>
  rows.map(([format, name, where]) => ({ format, name, kind, where }));

export const LOCATIONS: readonly TranscriptLocation[] = [
  ...ofKind('agent', [
    ['claude-code', 'Claude Code', '~/.claude/projects/<project>/<session>.jsonl'],
    ['codex', 'Codex', '~/.codex/sessions/<year>/<month>/<day>/rollout-*.jsonl'],
    ['amp', 'Amp', 'amp threads export <thread> > thread.json'],
    ['cline', 'Cline or Roo Code', 'A folder in the extension’s globalStorage/<id>/tasks/'],
    ['copilot', 'Copilot CLI', '~/.copilot/session-state/<id>/events.jsonl'],
    ['cursor', 'Cursor', '~/.cursor/projects/<project>/agent-transcripts/<id>/'],
    ['droid', 'Droid', '~/.factory/sessions/<project>/<id>.jsonl'],
    ['gemini-cli', 'Gemini CLI', '~/.gemini/tmp/<project>/chats/session-*'],
    ['goose', 'Goose', '~/.local/share/goose/sessions/'],
    ['mini-swe-agent', 'mini-swe-agent', '<config folder>/last_mini_run.traj.json'],
    ['opencode', 'opencode', '~/.local/share/opencode/opencode.db, with its -wal file'],
    ['openhands', 'OpenHands', '~/.openhands/conversations/<id>/events/'],
    ['pi', 'pi', '~/.pi/agent/sessions/<project>/*.jsonl'],
    ['qwen-code', 'Qwen Code', '~/.qwen/projects/<project>/chats/<id>.jsonl'],
    ['swe-agent', 'SWE-agent', 'trajectories/<user>/<run>/<task>/<task>.traj'],
    ['vscode-chat', 'VS Code chat', 'The command “Chat: Export Chat…”'],
  ]),
  ...ofKind('log', [
    ['atif', 'ATIF', 'jobs/<job>/<trial>/agent/trajectory.json, from Harbor'],
    ['codex-exec', 'codex exec', 'codex exec --json <task> > run.jsonl'],
    ['har', 'HAR', 'Calls to a model’s API, saved by a browser or a proxy'],
    ['inspect', 'Inspect', 'logs/*.eval, or a JSON log'],
    ['langfuse', 'Langfuse', 'A trace, downloaded as JSON'],
    ['langsmith', 'LangSmith', 'A trace’s runs, as JSON or JSONL'],
    ['otel', 'OpenTelemetry', 'A trace, exported as OTLP JSON'],
  ]),
  ...ofKind('messages', [
    [
      'anthropic-messages',
      'Anthropic Messages',
      'A request body, or Cline’s ~/.cline/data/sessions/<id>/<id>.messages.json',
    ],
    ['openai-chat', 'OpenAI Chat Completions', 'A request body, its messages, or a log of requests'],
    ['openai-responses', 'OpenAI Responses', 'A request body, its items, or a log of requests'],
    ['langchain', 'LangChain', 'A list of messages, or a LangGraph thread’s state'],
    ['vercel-ai', 'Vercel AI SDK', 'Model messages, UI messages, or result.steps'],
  ]),
];

export const formatName = (format: string): string =>
  LOCATIONS.find((location) => location.format === format)?.name ?? format;
