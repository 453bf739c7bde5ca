import type { PlacedBlock, Thread } from '../session/thread';

export interface BlockWeight {
  placed: PlacedBlock;
  steps: number;
  /** Tokens × steps in the window: what the block added to the input of all calls. */
  weight: number;
}

export interface ToolWeight {
  tool: string;
  calls: number;
  /** Of its results, as they first arrived. */
  tokens: number;
  weight: number;
  heaviest: PlacedBlock;
}

/** Heaviest first. */
export function blockWeights(thread: Thread): BlockWeight[] {
  return thread.history
    .flatMap((entry) => ('edit' in entry ? entry.inserted : [entry]))
    .map((placed) => {
      const steps = Math.max(0, Math.min(placed.until, thread.nextStep) - placed.from);
      return { placed, steps, weight: steps * placed.block.tokens };
    })
    .sort((a, b) => b.weight - a.weight);
}

/**
 * The heaviest results, each with its share of the thread's counted input.
 * A harness that has no tool calls gives its results as the user's messages.
 */
export function heaviestResults(thread: Thread, most: number): (BlockWeight & { share: number })[] {
  const weights = blockWeights(thread);
  const input = weights.reduce((total, { weight }) => total + weight, 0);
  const kind = weights.some(({ placed }) => placed.block.kind === 'result') ? 'result' : 'user';
  return weights
    .filter(({ placed, weight }) => placed.block.kind === kind && weight > 0)
    .slice(0, most)
    .map((each) => ({ ...each, share: each.weight / input }));
}

/** Heaviest first. A tool's weight covers its calls, its results and whatever stood in for them. */
export function toolWeights(thread: Thread): ToolWeight[] {
  const tools = new Map<string, ToolWeight>();
  for (const { placed, weight } of blockWeights(thread)) {
    const { call, kind, tokens } = placed.block;
    if (!call) continue;
    const total = tools.get(call.tool) ?? {
      tool: call.tool,
      calls: 0,
      tokens: 0,
      weight: 0,
      heaviest: placed,
    };
    total.weight += weight;
    if (!placed.addedBy && kind === 'call') total.calls++;
    if (!placed.addedBy && kind === 'result') total.tokens += tokens;
    tools.set(call.tool, total);
  }
  return [...tools.values()].sort((a, b) => b.weight - a.weight);
}
