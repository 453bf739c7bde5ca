import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { ggufOf, labelOf, program, type ModelFile } from './model-files';

export const WINDOW_TOKENS = 4096;
/** Gives the model a chat template that knows tools. */
export const WITH_TOOLS = ['--chat-template-file', join(import.meta.dirname, 'tools.jinja')];
/** conda-forge's build uses no vector instructions outside its matrix library, which these settings make most use of. */
const FASTEST = ['--flash-attn', 'off', '-ctk', 'f32', '-ctv', 'f32', '--no-warmup'];

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** llama.cpp's server, on one thread and a port of its own. */
export async function startLlamaServer(model: ModelFile, flags: string[] = []) {
  const [file, port] = [await ggufOf(model), await freePort()];
  const settings = `--port ${port} --ctx-size ${WINDOW_TOKENS} --threads 1 --parallel 1 --cache-ram 2048 --seed 1`;
  const args = ['-m', file, '--alias', labelOf(model), ...settings.split(' '), ...FASTEST, ...flags];
  const child = spawn(await program('llama-server'), args, {
    env: { MKL_NUM_THREADS: '1' } as never,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let log = '';
  child.stderr.on('data', (text) => (log = (log + text).slice(-2000)));
  const close = () => void child.kill('SIGKILL');
  process.once('exit', close);

  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || child.signalCode) throw new Error(`llama-server ended:\n${log}`);
    await setTimeout(200);
  }
  const connection = { provider: 'openai-compatible' as const, baseUrl: `${url}/v1`, model: labelOf(model) };
  return { url, connection, close };
}
