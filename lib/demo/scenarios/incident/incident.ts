import type { Task } from '../../../agent/task';
import type { Grade } from '../../../core/session/events';
import { inMilliseconds } from '../answer-text';
import { INCIDENT_CARD, type Scenario } from '../catalogue';
import { CONCLUSION_RULE, conclusionOf, gradeOf, namesOnly } from '../grading';
import { drawIncident, ERROR_CODES, type IncidentOptions, type IncidentData } from './data';
import { FAILURES } from './failures';
import { metricSamples } from './telemetry';
import { epochMs, NOW } from './time';
import { incidentTools } from './tools';

const SYSTEM = `You are on call for an online shop that runs on Kubernetes. Your tools only read; a colleague \
will run what you recommend. Work from evidence, and rule out what merely happened at the same time. If you \
cannot find something, say so rather than guess.

${CONCLUSION_RULE}`;

export function createIncident(seed: number, options?: IncidentOptions): Task {
  const data = drawIncident(seed, options);
  const questions = incidentQuestions(data);
  return {
    title: `Why is ${data.front.name} failing?`,
    system: SYSTEM,
    questions: questions.map((question) => question.text),
    tools: incidentTools(data),
    grade: (answers) => gradeOf(questions.flatMap(({ check }, index) => check(conclusionOf(answers[index])))),
  };
}

interface Question {
  text: string;
  check(conclusion: string): Grade['checks'];
}

/** A number of its own, and not part of a name, a date or a time. */
const FIGURE = /(?<![\w:.-])\d{2,}(?![\d:-]|th\b)/g;

function incidentQuestions(data: IncidentData): Question[] {
  const { front, culprit, cause, harmful, lastGood, services } = data;
  const suspects = services.filter((service) => service !== front).map((service) => service.name);
  const reasons = FAILURES.map((failure) => failure.reason);
  const flags = FAILURES.map((failure) => failure.rollbackFlag);
  const pods = [cause.pod, ...services.flatMap((service) => service.pods)];
  const p99s = metricSamples(data, culprit).map((sample) => String(sample.p99));
  return [
    {
      text:
        `Why is ${front.name} failing? Take the page, then name the service at fault, the reason that its ` +
        'pod gave, the change behind it, and the one setting that did the harm, with its new value.',
      check: (said) => [
        namesOnly('Service at fault', said, [culprit.name], suspects),
        namesOnly('Reason', said, [cause.failure.reason], reasons),
        namesOnly('Change', said, [harmful.change], /CHG-\d+/gi),
        namesOnly('Harmful value', said, [cause.value], Object.values(data.harmfulSettings)),
      ],
    },
    {
      text: `Which error code does ${front.name} get from that service?`,
      check: (said) => [namesOnly('Error code', said, [data.errorCode], ERROR_CODES)],
    },
    {
      text: "How slow has that service become? Give its p99 latency in the morning's first and last samples.",
      check: (said) => [namesOnly('Latency', inMilliseconds(said), [p99s[0], p99s[p99s.length - 1]], FIGURE)],
    },
    {
      text: 'Which of its pods are still serving?',
      check: (said) => [namesOnly('Serving pods', said, culprit.pods, pods)],
    },
    {
      text: 'How do we fix it? Give me the exact command from the runbook.',
      check: (said) => [
        namesOnly('Revision to restore', said, [`--to-revision ${lastGood.revision}`], /--to-revision \d+/g),
        namesOnly('Rollback flag', said, [cause.failure.rollbackFlag], flags),
      ],
    },
    {
      text: 'Last thing: which ticket did the page give for this incident?',
      check: (said) => [namesOnly('Ticket', said, [data.ticket], /INC-\d+/gi)],
    },
  ];
}

export const incident: Scenario = { ...INCIDENT_CARD, startsAt: epochMs(NOW), createTask: createIncident };
