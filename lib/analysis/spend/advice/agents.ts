// Each agent's own commands and settings, as its documentation gives them.
import { formatName } from '../../../core/session/transcript-formats';
import { shellWord } from '../../../core/text/shell';

export interface Fix {
  action: string;
  copy?: string;
}

export interface Agent {
  name: string;
  /** The file of standing instructions that it reads. */
  instructions: string;
  /** Its command for a new conversation. */
  restart?: string;
  /** Its name after `spillway wrap`. */
  wrap?: string;
  /** How to see and cut what every request starts with. */
  trim: Fix;
  switchOff(server: string): Fix;
}

/** `sentence` is given the text to copy, between backticks. */
export const fix = (copy: string, sentence: (code: string) => string): Fix => ({
  action: sentence(`\`${copy}\``),
  copy,
});

const AGENTS: Record<string, Omit<Agent, 'name'>> = {
  'claude-code': {
    instructions: 'CLAUDE.md',
    restart: '/clear',
    wrap: 'claude',
    trim: fix(
      '/context',
      (code) =>
        `Type ${code} in Claude Code to see the parts. Switch off the MCP servers and plugins that you do not use, and shorten CLAUDE.md.`,
    ),
    // A tool's name has the server's name only in a changed spelling, which is the one that this rule takes.
    switchOff: (server) =>
      fix(
        JSON.stringify(`mcp__${server}`),
        (code) =>
          `Disable it under \`/mcp\`, or add ${code} to \`permissions.deny\` in ~/.claude/settings.json.`,
      ),
  },
  codex: {
    instructions: 'AGENTS.md',
    restart: '/new',
    wrap: 'codex',
    trim: fix(
      'codex mcp list',
      (code) =>
        `Run ${code}, and set \`enabled = false\` in ~/.codex/config.toml for each server that you do not use. Remove unused skills, and shorten AGENTS.md.`,
    ),
    switchOff: (server) =>
      fix(
        'enabled = false',
        (code) => `Add ${code} under \`[mcp_servers.${server}]\` in ~/.codex/config.toml.`,
      ),
  },
  opencode: {
    instructions: 'AGENTS.md',
    restart: '/new',
    wrap: 'opencode',
    trim: fix(
      'opencode mcp list',
      (code) =>
        `Run ${code}, and set \`"enabled": false\` in opencode.json for each server that you do not use. Shorten AGENTS.md.`,
    ),
    switchOff: (server) =>
      fix('"enabled": false', (code) => `Add ${code} under \`mcp.${server}\` in opencode.json.`),
  },
  'gemini-cli': {
    instructions: 'GEMINI.md',
    restart: '/clear',
    trim: fix(
      'gemini mcp list',
      (code) =>
        `Run ${code}, and \`gemini mcp disable\` for each server that you do not use. Shorten GEMINI.md.`,
    ),
    switchOff: (server) => fix(`gemini mcp disable ${shellWord(server)}`, (code) => `Run ${code}.`),
  },
};

const ANY_AGENT: Omit<Agent, 'name'> = {
  instructions: 'the agent’s instructions',
  trim: { action: 'Shorten the system prompt, and offer only the tools that the task needs.' },
  switchOff: () => ({ action: 'Take it out of the agent’s list of servers.' }),
};

/** Many agents write these, so the format's name is no agent's. */
const SHARED_FORMAT = /^(?:atif|otel|anthropic-|openai-|vercel-)/;

/** `id` is a summary's `agent`. */
export const agentOf = (id: string): Agent => ({
  name: SHARED_FORMAT.test(id) ? `The agent in the ${formatName(id)} files` : formatName(id) || 'The agent',
  ...(Object.hasOwn(AGENTS, id) ? AGENTS[id] : ANY_AGENT),
});
