import { homedir } from 'node:os';
import { join } from 'node:path';

interface UsualFolder {
  path: string;
  /** Where an agent keeps other things in the folder too: the paths that are transcripts. */
  only?: RegExp;
  /** How many levels down they are, at most. */
  depth?: number;
}

/** Where the agents that we know keep their transcripts. Each variable is the agent's own. */
export function usualFolders(env = process.env): UsualFolder[] {
  const home = homedir();
  // Claude Code takes one folder. Other tools take a list in the same variable, so that is read too.
  const claude = env.CLAUDE_CONFIG_DIR
    ? [env.CLAUDE_CONFIG_DIR, ...env.CLAUDE_CONFIG_DIR.split(',').map((path) => path.trim())].filter(Boolean)
    : [join(home, '.claude'), join(env.XDG_CONFIG_HOME || join(home, '.config'), 'claude')];
  const codex = env.CODEX_HOME || join(home, '.codex');
  const pi = env.PI_CODING_AGENT_DIR || join(home, '.pi', 'agent');
  const openHands = env.OPENHANDS_PERSISTENCE_DIR || join(home, '.openhands');
  const cline = env.CLINE_DATA_DIR || join(env.CLINE_DIR || join(home, '.cline'), 'data');
  const data = env.XDG_DATA_HOME || join(home, '.local', 'share');
  const vsCode = join(settingsFolder(home, env), 'Code', 'User');
  return [
    ...[...new Set(claude)].map((path) => ({
      path: join(path, 'projects'),
      only: /\.jsonl$|[\\/]tool-results[\\/]/,
    })),
    { path: join(codex, 'sessions') },
    { path: join(codex, 'archived_sessions') },
    { path: env.PI_CODING_AGENT_SESSION_DIR || join(pi, 'sessions'), only: /\.jsonl$/ },
    {
      path: join(env.GEMINI_CLI_HOME || home, '.gemini', 'tmp'),
      only: /[\\/]chats[\\/].*\.jsonl?$/,
      depth: 4,
    },
    {
      path: env.OPENHANDS_CONVERSATIONS_DIR || join(openHands, 'conversations'),
      only: /[\\/]events[\\/].*\.json$/,
    },
    { path: env.CLINE_SESSION_DATA_DIR || join(cline, 'sessions'), only: /\.messages\.json$/ },
    ...['saoudrizwan.claude-dev', 'rooveterinaryinc.roo-cline'].map((extension) => ({
      path: join(vsCode, 'globalStorage', extension, 'tasks'),
      only: /[\\/](api_conversation_history|ui_messages)\.json$/,
    })),
    { path: join(vsCode, 'workspaceStorage'), only: /[\\/]chatSessions[\\/][^\\/]+\.jsonl?$/, depth: 3 },
    { path: join(data, 'opencode'), only: /[\\/]opencode[\w-]*\.db(-wal)?$/, depth: 1 },
    { path: join(data, 'goose', 'sessions'), only: /[\\/]sessions\.db(-wal)?$/ },
    { path: join(data, 'amp', 'threads'), only: /\.json$/ },
    { path: join(home, '.qwen', 'projects'), only: /\.jsonl$/ },
    { path: join(env.COPILOT_HOME || join(home, '.copilot'), 'session-state'), only: /\.jsonl$/, depth: 2 },
    { path: join(home, '.factory', 'sessions'), only: /\.(jsonl|settings\.json)$/ },
  ];
}

function settingsFolder(home: string, env: NodeJS.ProcessEnv): string {
  if (process.platform === 'darwin') return join(home, 'Library', 'Application Support');
  if (process.platform === 'win32') return env.APPDATA || join(home, 'AppData', 'Roaming');
  return env.XDG_CONFIG_HOME || join(home, '.config');
}
