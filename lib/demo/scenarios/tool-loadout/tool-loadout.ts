import type { Task } from '../../../agent/task';
import { Random } from '../../../core/text/random';
import { TOOL_LOADOUT_CARD, type Scenario } from '../catalogue';
import { CONCLUSION_RULE, conclusionOf, gradeOf, namesOnly } from '../grading';
import { idsOf, KINDS, recordOf } from './records';
import { recordTools } from './tools';

const STARTS = ['ticket', 'complaint', 'refund', 'review'];
const QUESTIONS = 3;
const LINKS = 2;

const SYSTEM = `You look things up for a shop's support team, in the records of its systems. You may only read.

${CONCLUSION_RULE}`;

function drawTrail(seed: number, firstKind: string): { text: string; reference: string } {
  const random = new Random(seed, `trail from ${firstKind}`);
  const first = recordOf(seed, firstKind, random.pick(idsOf(firstKind)));
  const kinds = [firstKind];
  let record = first;
  while (kinds.length <= LINKS) {
    const next = random.pick(KINDS[kinds.at(-1)!].links);
    record = recordOf(seed, next, record[next]);
    kinds.push(next);
  }
  const text =
    `Start from ${firstKind} ${first.id}. Follow it to its ${kinds.slice(1).join(', then its ')}. ` +
    `What is that ${kinds.at(-1)}'s reference?`;
  return { text, reference: record.reference };
}

function createTask(seed: number): Task {
  const starts = new Random(seed, 'starts').shuffle(STARTS).slice(0, QUESTIONS);
  const trails = starts.map((kind) => drawTrail(seed, kind));
  return {
    title: TOOL_LOADOUT_CARD.title,
    system: SYSTEM,
    questions: trails.map(({ text }) => text),
    tools: recordTools(seed),
    grade: (answers) =>
      gradeOf(
        trails.map(({ reference }, at) =>
          namesOnly(`The trail from the ${starts[at]}`, conclusionOf(answers[at]), [reference], /ref_\w+/gi),
        ),
      ),
  };
}

export const toolLoadout: Scenario = { ...TOOL_LOADOUT_CARD, startsAt: Date.UTC(2026, 5, 2, 9), createTask };
