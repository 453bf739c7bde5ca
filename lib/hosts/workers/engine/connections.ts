import { connectMcp, type McpConnection, type McpTarget } from '../../../agent/mcp/connect-mcp';

export { findLocalServers } from '../../../agent/models/local/find-servers';
export { testConnection } from '../../../agent/models/test-connection';

export async function testServer(target: McpTarget): Promise<McpConnection['servers'][number]> {
  const connection = await connectMcp([target]);
  await connection.close();
  return connection.servers[0];
}
