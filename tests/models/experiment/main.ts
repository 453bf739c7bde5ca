// Does a real model do better with a digest than with a blind pointer or truncation? docs/small-models.md has the results.
//
//   npx tsx tests/models/experiment/main.ts FOLDER MODEL ROUTE TASK…
//
// MODEL is a key of `MODELS`, for llama.cpp, or else NAME@URL for a server that is running. ROUTE is "loop" or "gateway".
// A TASK is a task's name, or a key of `TASK_SETS`. Each run is saved in FOLDER as it ends, and is not made again.
// With FOLDER alone, it only grades what is there.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { startLlamaServer, WITH_TOOLS } from '../llama-server';
import { MODELS } from '../model-files';
import { ARMS } from './arms';
import { resultsIn } from './results';
import { tablesOf } from './table';
import { TASK_SETS } from './tasks';
import { throughGateway } from './through-gateway';
import { throughLoop } from './through-loop';

/** On a CPU, a server with this many slots writes all of their answers in little more time than one. */
const RUNS_AT_ONCE = 4;

const [folder, size, route, ...names] = process.argv.slice(2);
process.on('SIGTERM', () => process.exit(1));
mkdirSync(folder, { recursive: true });

if (names.length > 0) {
  const through = { loop: throughLoop, gateway: throughGateway }[route];
  const [name, baseUrl] = size.split('@');
  const server = baseUrl
    ? { connection: { provider: 'openai-compatible', baseUrl, model: name }, close() {} }
    : await startLlamaServer(MODELS[size], route === 'gateway' ? WITH_TOOLS : []);
  const { model } = server.connection;
  const tasks: string[] = names.flatMap((each) => TASK_SETS[each] ?? each);
  const waiting = tasks.flatMap((task) => Object.keys(ARMS).map((arm) => ({ task, arm }))).values();

  const work = async () => {
    for (const { task, arm } of waiting) {
      const path = join(folder, [model.replace(/\W/g, '-'), route, task, arm].join('_'));
      if (existsSync(`${path}.json`)) continue;
      const outcome = await through(task, ARMS[arm], server.connection, `${path}.spillway`);
      writeFileSync(`${path}.json`, JSON.stringify({ model, route, task, arm, ...outcome }, null, 2));
      console.error(task, arm, outcome.answer);
    }
  };
  await Promise.all(Array.from({ length: baseUrl ? RUNS_AT_ONCE : 1 }, work));
  server.close();
}

const results = resultsIn(folder);
writeFileSync(join(folder, 'results.csv'), `${Papa.unparse(results, { newline: '\n' })}\n`);
for (const model of new Set(results.map((run) => run.model)))
  console.log([model, ...tablesOf(results.filter((run) => run.model === model))].join('\n\n'));
