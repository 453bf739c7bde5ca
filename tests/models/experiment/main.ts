// Does a real model do better with a digest than with a blind pointer or truncation? docs/small-models.md has the results.
//
//   npx tsx tests/models/experiment/main.ts FOLDER MODEL ROUTE TASK…
//
// MODEL is a key of `MODELS`, for llama.cpp, or else NAME@URL for a server that is running. ROUTE is "loop" or "gateway".
// Each run is saved in FOLDER as it ends, and is not made again. With FOLDER alone, it only prints the table.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startLlamaServer, WITH_TOOLS } from '../llama-server';
import { MODELS } from '../model-files';
import { ARMS } from './arms';
import { tableOf } from './table';
import { throughGateway } from './through-gateway';
import { throughLoop } from './through-loop';

const [folder, size, route, ...tasks] = process.argv.slice(2);
process.on('SIGTERM', () => process.exit(1));
mkdirSync(folder, { recursive: true });

if (tasks.length > 0) {
  const through = { loop: throughLoop, gateway: throughGateway }[route];
  const [name, baseUrl] = size.split('@');
  const server = baseUrl
    ? { connection: { provider: 'openai-compatible', baseUrl, model: name }, close() {} }
    : await startLlamaServer(MODELS[size], route === 'gateway' ? WITH_TOOLS : []);
  const { model } = server.connection;
  for (const task of tasks) {
    for (const [arm, policy] of Object.entries(ARMS)) {
      const path = join(folder, [model.replace(/\W/g, '-'), route, task, arm].join('_'));
      if (existsSync(`${path}.json`)) continue;
      const outcome = await through(task, policy, server.connection, `${path}.spillway`);
      writeFileSync(`${path}.json`, JSON.stringify({ model, route, task, arm, ...outcome }, null, 2));
      console.error(task, arm, outcome.answer);
    }
  }
  server.close();
}
console.log(tableOf(folder));
