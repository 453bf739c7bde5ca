import { z } from 'zod';
import { transientMemory, type NoteStore } from '../../../agent/memory/memory';
import type { Task } from '../../../agent/task';
import { defineTool } from '../../../agent/tool';
import type { Grade } from '../../../core/session/events';
import { InputError } from '../../../core/text/errors';
import { formatList } from '../../../core/text/format';
import { Random } from '../../../core/text/random';
import { SHARED_WORKSPACE_CARD, type Scenario } from '../catalogue';
import { CONCLUSION_RULE, conclusionOf, gradeOf, namesOnly } from '../grading';

const NOTE = 'release-blockers';
const SERVICES = ['basket', 'billing', 'catalogue', 'gateway', 'ledger', 'mailer', 'search', 'stock'];
const AREAS = ['api', 'auth', 'backup', 'config', 'licence', 'load', 'schema', 'tls'];
const WRITERS = 3;
const CHECKS = 60;
const CHECK_NAME = /\b[a-z]+-\d{4}\b/gi;

const SYSTEM = `You prepare a software release. Only a check marked FAIL blocks it; a warning does not.

${CONCLUSION_RULE}`;

interface Service {
  name: string;
  failing: string;
  report: string;
}

function drawService(seed: number, name: string, position: number): Service {
  const random = new Random(seed, `checks of ${name}`);
  const checks = Array.from(
    { length: CHECKS },
    (_, at) => `${random.pick(AREAS)}-${(position + 1) * 1000 + at}`,
  );
  const [failing, ...warnings] = random.shuffle(checks).slice(0, 3);
  const rows = checks.map((check) => {
    const verdict = check === failing ? 'FAIL' : warnings.includes(check) ? 'WARN' : 'PASS';
    return `${verdict} ${check} in ${random.int(4, 900)} ms`;
  });
  return { name, failing, report: [`Release checks for ${name}`, ...rows].join('\n') };
}

function checkNote(text: string, expected: string[]): Grade['checks'][number] {
  const kept = expected.filter((check) => text.includes(check)).length;
  return namesOnly(`The shared note, which ended with ${kept} of them`, text, expected, CHECK_NAME);
}

function createTask(seed: number): Task {
  const names = new Random(seed, 'services').shuffle(SERVICES).slice(0, WRITERS);
  const services = names.map((name, position) => drawService(seed, name, position));
  const expected = services.map(({ failing }) => failing);

  const memory = transientMemory({ shared: { [NOTE]: 'Checks that block the release:' } });
  let lastWritten: string | undefined;
  const shared: NoteStore = {
    ...memory.shared,
    async write(...args) {
      const outcome = await memory.shared.write(...args);
      if (outcome.isWritten && outcome.note.name === NOTE) lastWritten = outcome.note.text;
      return outcome;
    },
  };

  const runChecks = defineTool({
    name: 'run_checks',
    description: "Runs a service's release checks, and reports each.",
    parameters: z.object({ service: z.string() }),
    title: ({ service }) => `${service} checks`,
    run({ service }) {
      const known = services.find(({ name }) => name === service);
      if (known) return known.report;
      throw new InputError(`There is no service "${service}". The services are: ${names.join(', ')}.`);
    },
  });
  return {
    title: SHARED_WORKSPACE_CARD.title,
    system: SYSTEM,
    questions: [
      `Run the checks for ${formatList(names)}. Name every check that fails. If you have sub-agents, give each ` +
        `one service. If you have shared notes, whoever finds a failure adds a line to the shared note "${NOTE}": ` +
        'the release manager goes by that note.',
    ],
    tools: [runChecks],
    memory: { ...memory, shared },
    // If the note was written to, its final text is graded, whatever the agents say that they wrote.
    grade: ([answer]) =>
      gradeOf([
        namesOnly('The failing checks', conclusionOf(answer), expected, CHECK_NAME),
        ...(lastWritten === undefined ? [] : [checkNote(lastWritten, expected)]),
      ]),
  };
}

export const sharedWorkspace: Scenario = {
  ...SHARED_WORKSPACE_CARD,
  startsAt: Date.UTC(2026, 2, 12, 14),
  createTask,
};
