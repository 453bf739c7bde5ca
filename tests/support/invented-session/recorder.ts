import type { Random } from '@/lib/core/text/random';

export const SESSION_ID = '5e1f0c2a-7b3d-4c68-9a41-d2f6e8b07c15';
const TOKEN_LIKE = /[A-Za-z][a-z]{0,7}|\d{1,3}|[^\w\s]{1,2}|\s{2,}/g;

export interface ToolUse {
  tool: string;
  input: Record<string, unknown>;
  result: string;
  failed?: boolean;
  agentId?: string;
}

export interface Agent {
  model: string;
  /** The system text and tool definitions, which Claude Code does not record. */
  hiddenTokens: number;
  agentId?: string;
}

/** Stands in for the provider's tokenizer, which gives rather more tokens than ours. */
const tokensOf = (text: string): number => Math.ceil((text.match(TOKEN_LIKE)?.length ?? 0) * 1.15) + 8;

/** Writes lines as Claude Code does, with the usage that a provider with a prompt cache would report. */
export class Recorder {
  private readonly lines: string[] = [];
  private parentUuid: string | null = null;
  private tokens: number;
  private cached = 0;

  constructor(
    private readonly random: Random,
    private readonly agent: Agent,
    public time: number,
  ) {
    this.tokens = agent.hiddenTokens;
  }

  get text(): string {
    return `${this.lines.join('\n')}\n`;
  }

  user(text: string, fields: object = {}): void {
    this.write({ type: 'user', message: { role: 'user', content: text }, ...fields });
    this.tokens += tokensOf(text);
  }

  step(text: string, ...uses: ToolUse[]): void {
    const calls = uses.map(({ tool, input }) => ({
      type: 'tool_use',
      id: `toolu_${this.random.hex(24)}`,
      name: tool,
      input,
    }));
    const blocks = [...(text ? [{ type: 'text', text }] : []), ...calls];
    const usage = {
      input_tokens: 3,
      cache_read_input_tokens: this.cached,
      cache_creation_input_tokens: this.tokens - this.cached,
      output_tokens: tokensOf(text + JSON.stringify(calls.map(({ input }) => input))) + 20 * calls.length,
    };
    const message = { id: `msg_${this.random.hex(24)}`, role: 'assistant', model: this.agent.model, usage };
    for (const block of blocks) this.write({ type: 'assistant', message: { ...message, content: [block] } });
    this.cached = this.tokens;
    this.tokens += usage.output_tokens;

    uses.forEach(({ result, failed = false, agentId }, index) => {
      const content = [
        { type: 'tool_result', tool_use_id: calls[index].id, content: result, is_error: failed },
      ];
      this.write({ type: 'user', message: { role: 'user', content }, toolUseResult: agentId && { agentId } });
      this.tokens += tokensOf(result);
    });
  }

  compact(summary: string): void {
    this.write({
      type: 'system',
      subtype: 'compact_boundary',
      parentUuid: null,
      logicalParentUuid: this.parentUuid,
      compactMetadata: { trigger: 'auto', preTokens: this.tokens },
    });
    this.tokens = this.cached = this.agent.hiddenTokens;
    this.user(summary, { isCompactSummary: true });
  }

  private write(fields: object): void {
    const { parentUuid, agent } = this;
    const uuid = [8, 4, 4, 4, 12].map((length) => this.random.hex(length)).join('-');
    this.time += this.random.int(900, 9000);
    const timestamp = new Date(this.time).toISOString();
    const stamp = {
      isSidechain: !!agent.agentId,
      agentId: agent.agentId,
      sessionId: SESSION_ID,
      uuid,
      timestamp,
    };
    this.lines.push(JSON.stringify({ parentUuid, ...stamp, ...fields }));
    this.parentUuid = uuid;
  }
}
