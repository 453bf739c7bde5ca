import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeAgentHome } from '../support/spend/agent-home';
import { finish, pathOf, start } from '../unit/cli/cli';
import { pythonWith, run } from './python';

const python = await pythonWith(['duckdb==2.0.0']);
const SUM = 'import duckdb, sys; print(duckdb.sql(sys.argv[1]).sum(sys.argv[2]).fetchall()[0][0])';

const sumOf = async (column: string, query: string) =>
  Number((await run(python, ['-c', SUM, query, column], { cwd: pathOf('.') })).stdout);

async function totalsOf(folder: string, out: string) {
  const { stdout } = await finish(
    start(['spend', folder, '--out', out, '--json'], { SPILLWAY_HOME: pathOf('store') }),
  );
  return JSON.parse(stdout).totals;
}

test('DuckDB gets the command’s total from two machines’ files, by the queries in the docs', async () => {
  writeAgentHome(pathOf('ada'), 14, { steps: 12 });
  cpSync(pathOf('ada/.codex'), pathOf('ben/copied'), { recursive: true });
  const totals = await totalsOf('ada', 'ada.parquet');
  expect((await totalsOf('ben', 'ben.parquet')).modelCalls).toBeGreaterThan(0);
  await totalsOf('ada', 'ada.csv');

  const docs = readFileSync(join(import.meta.dirname, '../../docs/spend-advice.md'), 'utf8');
  const queries = [...docs.matchAll(/```sql\n(.*?)```/gs)].map(([, query]) => query);
  expect(queries).toHaveLength(2);
  for (const query of [...queries, "FROM 'ada.csv'"])
    expect(await sumOf('costUsd', query)).toBeCloseTo(totals.costUsd, 5);
  expect(await sumOf('calls', queries[0])).toBe(totals.modelCalls);
  expect(await sumOf('inputTokens', "FROM 'ada.parquet'")).toBe(totals.inputTokens);
}, 120_000);
