/** Claude Code and Codex write `mcp__server__tool`, and Gemini CLI writes `mcp_server_tool`. */
const MCP_TOOL = /^mcp__(.+?)(?:__|$)|^mcp_([^_]+)_./;

/** The MCP server that offers a tool, where the tool's name says so. */
export function mcpServerOf(tool: string): string | undefined {
  const match = MCP_TOOL.exec(tool);
  return match?.[1] ?? match?.[2];
}

/** Codex calls a server's tool from the JavaScript that it gives to `exec`. */
export const mcpToolCalledBy = (tool: string, input: string): string | undefined =>
  tool === 'exec' ? /\btools\.(mcp__\w+)\(/.exec(input)?.[1] : undefined;
