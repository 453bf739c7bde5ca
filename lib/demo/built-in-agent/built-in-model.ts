import type { Model, ModelResponse } from '../../agent/model';
import { extractiveSummariser } from '../../core/policy/summariser';
import { CANNOT_ANSWER } from '../../core/session/answers';
import { BUILT_IN } from '../../core/session/model-names';
import type { ModelRequest } from '../../core/session/request';
import { loadCounter } from '../../core/tokens/counter';
import type { TokenCounter } from '../../core/tokens/encodings';
import { askForNames, loadingFirst } from './loadout';
import { replay } from './replay';
import { DeadEnd, type Skill, type Work } from './skill';
import { contractsSkill } from './skills/contracts';
import { kvSkill } from './skills/dialogue/kv';
import { logSkill } from './skills/dialogue/log';
import { needleSkill } from './skills/dialogue/needle';
import { sudokuSkill } from './skills/dialogue/sudoku';
import { filesSkill } from './skills/files/files-skill';
import { incidentSkill } from './skills/incident/incident-skill';
import { jobLogSkill } from './skills/job-log/job-log-skill';
import { knowledgeSkill } from './skills/knowledge';
import { ordersSkill } from './skills/orders';
import { paymentsSkill } from './skills/payments';
import { projectSkill } from './skills/project';
import { recordsSkill } from './skills/records';
import { releaseSkill } from './skills/release';
import { testRunSkill } from './skills/test-run';
import { preparedAnswer, tidy } from './tidy/tidy';
import { View } from './view';

const SKILLS: Skill[] = [
  filesSkill,
  incidentSkill,
  testRunSkill,
  jobLogSkill,
  paymentsSkill,
  ordersSkill,
  projectSkill,
  releaseSkill,
  contractsSkill,
  recordsSkill,
  needleSkill,
  sudokuSkill,
  kvSkill,
  logSkill,
  knowledgeSkill,
];
const NO_SKILL =
  `${CANNOT_ANSWER}. I follow rules, and have none for this task. I can answer simple questions about attached ` +
  'files, and work through the built-in scenarios. Anything else needs a language model.';

/** An agent made of rules, which stands in for a language model. Its response depends only on the request. */
export const builtInModel: Model = {
  id: BUILT_IN,
  respond: async (request) => respond(request, await loadCounter()),
  ...extractiveSummariser,
};

async function respond(request: ModelRequest, counter: TokenCounter): Promise<ModelResponse> {
  const view = new View(request);
  const prepared = preparedAnswer(view);
  if (prepared !== undefined) return { text: prepared, calls: [] };

  const skill = SKILLS.find((candidate) => candidate.suits(view));
  await skill?.prepare?.(view);
  const next = replay(answer(view, skill), view);
  const intent = next.done ? next.value : loadingFirst(view, next.value);
  const moves = tidy(view, skill, intent, counter) ?? [intent];
  const last = moves[moves.length - 1];
  return {
    text: [...view.remarks, typeof last === 'string' ? last : last.why].join(' '),
    calls: moves.flatMap((move) =>
      typeof move === 'string' ? [] : { tool: move.tool, arguments: JSON.stringify(move.args) },
    ),
  };
}

function* answer(view: View, skill: Skill | undefined): Work<string> {
  const listing = askForNames(view);
  if (listing) yield listing;
  try {
    return skill ? yield* skill.answer(view) : NO_SKILL;
  } catch (error) {
    if (error instanceof DeadEnd) return error.message;
    throw error;
  }
}
