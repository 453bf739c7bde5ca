import { useCallback, useEffect, type ReactNode } from 'react';
import { Session } from '@/lib/core/session/session';
import { REAL_MODEL_CARD } from '@/lib/demo/lessons/course';
import { OUTCOMES, recordedRun, type RecordedRun } from '@/lib/demo/lessons/recorded-run';
import { RECORDINGS, type Recording } from '@/lib/demo/recordings';
import { fetchRecording } from '@/lib/state/drop-store';
import { callEngine, useLoaded } from '@/lib/state/engine-calls';
import { randomId } from '@/lib/state/ids';
import {
  addGuess,
  changeProgress,
  NO_PROGRESS,
  passPart,
  useLessonProgress,
  type Progress,
} from '@/lib/state/lesson-library';
import { select } from '@/lib/state/view-store';
import { Button } from '../ui/controls';
import { ErrorNotice } from '../ui/feedback';
import type { Fact } from '../ui/pane';
import { Concealed } from '../workbench/concealed';
import { PredictFirst } from './curtain';
import { LessonScreen } from './lesson-screen';
import { LessonActions, LessonWorkbench, useConcealed } from './lesson-workbench';
import { useModelRun } from './model-run';
import { OwnQuestion } from './own-question';
import { PredictStage } from './predict-stage';
import { Takeaway } from './takeaway';
import { showRun } from './use-part';

const { key, parts } = REAL_MODEL_CARD;

const OPENING =
  'The built-in agent always does what its rules say. A language model may miss a clue, ignore a tool or make something up. This lesson replays runs of a small one, as they were recorded.\n';
const HINT =
  'Read what it wrote in the inspector. Beside that are the checks of the grader, the code that marks an answer.';
const TAKEAWAY =
  'A policy only puts the facts within reach. Whether a model uses them is another matter, so test with the model that you will use.\nThese were a few runs of one small model. They show what can happen, and not how often.';
const NO_PANE = {};

async function loadRecording({ file }: Recording): Promise<RecordedRun & { id: string; session: Session }> {
  const { id, events } = await callEngine('lessonRecording', randomId(), await fetchRecording(file));
  const session = Session.from(events);
  return { id, session, ...recordedRun(session) };
}

export function RealModelLesson(): ReactNode {
  const progress = useLessonProgress((state) => state.byLesson[key]) ?? NO_PROGRESS;
  const index = Math.min(progress.part, parts - 1);
  return <RecordingPart key={index} index={index} progress={progress} />;
}

/** A prediction about one recording. The last part goes on to the learner's own question, as its stage 1. */
function RecordingPart({ index, progress }: { index: number; progress: Progress }): ReactNode {
  const recording = RECORDINGS[index];
  const isLast = index === parts - 1;
  const isAsking = isLast && progress.stage > 0;
  const { value: run, error } = useLoaded(useCallback(() => loadRecording(recording), [recording]));
  const guesses = progress.answers[index]?.guesses ?? [];
  const shown = guesses.length > 0 ? run : undefined;
  const hasPassed = !!run && guesses.includes(run.outcome);
  const modelRun = useModelRun();
  const concealed = useConcealed([key, index, 0], modelRun.isShown);
  const facts: Fact[] = run
    ? [
        ['Task', run.question],
        ['It gets', run.given],
        ['Model', recording.model],
      ]
    : [];
  // Going back from the learner's own run shows the recording again.
  useEffect(() => shown && showRun(shown), [shown, isAsking]);
  useEffect(() => {
    if (hasPassed) passPart(key, index);
  }, [hasPassed, index]);
  const goTo = (part: number, stage = 0): void => changeProgress(key, () => ({ part, stage }));

  return (
    <Concealed value={concealed}>
      <LessonScreen
        card={REAL_MODEL_CARD}
        part={index}
        stage={Number(isAsking)}
        heading={isAsking ? 'Your own question' : (run?.given ?? 'A recorded run')}
        actions={shown && <LessonActions />}
        isDocked={!!shown}
        beside={
          shown ? (
            <LessonWorkbench showing={modelRun.showing ?? NO_PANE} canConceal={!modelRun.isShown} />
          ) : (
            <PredictFirst facts={facts} terms={index === 0 ? ['grader'] : []} />
          )
        }
        onBack={isAsking ? () => goTo(index) : index > 0 ? () => goTo(index - 1) : undefined}
        next={
          isAsking
            ? undefined
            : {
                label: isLast ? 'Finish' : 'Next part',
                isAllowed: hasPassed,
                go: () => (isLast ? goTo(index, 1) : goTo(index + 1)),
              }
        }
      >
        <ErrorNotice error={error} />
        {!run && !error && <p role="status">Opening the recording…</p>}
        {run && !isAsking && (
          <PredictStage
            intro={`${index === 0 ? OPENING : ''}The model ${recording.model} is asked: “${run.question}”\n${run.setting}`}
            predict={{
              question: 'How does it do?',
              options: OUTCOMES.map((label) => ({ label })),
              hint: HINT,
              explain: `${recording.description}\n${run.account}`,
            }}
            rightOption={run.outcome}
            guesses={guesses}
            onGuess={(option) => addGuess(key, index, option, option === run.outcome)}
          />
        )}
        {shown?.standIn && !isAsking && (
          <Button onClick={() => select({ type: 'block', id: shown.standIn!.id })}>
            Show what the model got
          </Button>
        )}
        {run && isAsking && (
          <Takeaway lessonKey={key} text={TAKEAWAY}>
            <OwnQuestion result={run.result} modelRun={modelRun} />
          </Takeaway>
        )}
      </LessonScreen>
    </Concealed>
  );
}
