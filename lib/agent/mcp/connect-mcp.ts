import type { Tool } from '../tool';
import type { McpEndpoint } from './http-link';
import type { McpLink } from './link';
import { toolsOf, type Approve } from './mcp-tool';

export type McpTarget = McpEndpoint | McpLink;

export interface McpOptions {
  /** Asked before each call. Without it, every call is made. */
  approve?: Approve;
  /** Cancels connecting. A call is cancelled by the signal of its run. */
  signal?: AbortSignal;
  /** How long a server may stay silent, in place of the defaults for starting and for a call. */
  timeoutMs?: number;
}

interface McpServerInfo {
  name: string;
  address: string;
  tools: { name: string; description: string }[];
}

export interface McpConnection {
  tools: Tool[];
  servers: McpServerInfo[];
  close(): Promise<void>;
}

/** Connects to all of the servers, or to none: the first failure closes the others, and is an `InputError`. */
export async function connectMcp(
  targets: readonly McpTarget[],
  { approve, signal = new AbortController().signal, timeoutMs }: McpOptions = {},
): Promise<McpConnection> {
  // The SDK is large, and most runs have no use for it.
  const clients = await Promise.all(
    targets.map(async (target) => {
      const { McpClient } = await import('./mcp-client');
      const link = 'url' in target ? new (await import('./http-link')).HttpLink(target) : target;
      return new McpClient(link, timeoutMs);
    }),
  );
  const close = async (): Promise<void> => void (await Promise.all(clients.map((client) => client.close())));

  signal.throwIfAborted();
  try {
    await Promise.all(clients.map((client) => client.open(signal)));
  } catch (error) {
    await close();
    throw error;
  }
  const servers = clients.map(({ name, address, tools }) => ({
    name,
    address,
    tools: tools.map(({ name, description }) => ({ name, description })),
  }));
  return { tools: toolsOf(clients, approve), servers, close };
}
