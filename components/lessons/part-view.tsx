import { Crosshair } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { plural } from '@/lib/core/text/format';
import { cardOf } from '@/lib/demo/lessons/course';
import type { Lesson } from '@/lib/demo/lessons/format';
import { NEW_TERMS } from '@/lib/demo/lessons/terms';
import {
  addGuess,
  changeProgress,
  passPart,
  type KeyedLesson,
  type Progress,
} from '@/lib/state/lesson-library';
import { Button } from '../ui/controls';
import { ErrorNotice } from '../ui/feedback';
import { Link } from '../ui/link';
import { Concealed } from '../workbench/concealed';
import { ChangeStage } from './change-stage';
import { PredictFirst, settingFacts } from './curtain';
import { LessonScreen } from './lesson-screen';
import { LessonText } from './lesson-text';
import { LessonActions, LessonWorkbench, useConcealed } from './lesson-workbench';
import styles from './lesson.module.css';
import { RepeatOnModel, useModelRun } from './model-run';
import { PredictStage } from './predict-stage';
import { RunsTable } from './runs-table';
import { Takeaway } from './takeaway';
import { usePartRuns, useShowing } from './use-part';

interface PartProps {
  keyed: KeyedLesson;
  index: number;
  progress: Progress;
}

export function PartView({ keyed: { key, lesson, packed }, index, progress }: PartProps): ReactNode {
  const part = lesson.parts[index];
  const isLastPart = index === lesson.parts.length - 1;
  const changeStage = part.look.length + 1;
  const stage = Math.min(progress.stage, changeStage + Number(isLastPart));
  const answers = progress.answers[index] ?? { guesses: [] };
  const [{ value: open, error }, attempt] = usePartRuns(part, index, answers.tried);
  const yours = attempt.value?.scope.yours;
  const [showing, show] = useShowing(
    answers.guesses.length > 0 ? open : undefined,
    stage - 1,
    stage >= changeStage ? yours : undefined,
  );
  const modelRun = useModelRun();
  const concealed = useConcealed([key, index, stage], modelRun.isShown);
  const look = stage > 0 ? part.look.at(stage - 1) : undefined;
  const hasPassed = !attempt.isPending && !!attempt.value?.passed;
  const canGoOn = stage === 0 ? answers.guesses.includes(open?.rightOption ?? -1) : !!look || hasPassed;

  useEffect(() => {
    if (hasPassed) passPart(key, index);
  }, [hasPassed, key, index]);

  const tryChange = (tried: number): void =>
    changeProgress(key, (now) => ({ answers: { ...now.answers, [index]: { ...answers, tried } } }));
  const goTo = (part: number, stage: number): void => changeProgress(key, () => ({ part, stage }));
  const back = (): void =>
    stage > 0 ? goTo(index, stage - 1) : goTo(index - 1, lesson.parts[index - 1].look.length + 1);
  const phase = stage === 0 ? 'Predict' : look ? 'Look' : stage === changeStage ? 'Change' : 'Takeaway';
  const next = {
    label: phase !== 'Change' ? 'Next' : isLastPart ? 'Finish' : 'Next part',
    isAllowed: !!open && canGoOn,
    go: () => (stage === changeStage && !isLastPart ? goTo(index + 1, 0) : goTo(index, stage + 1)),
  };

  return (
    <Concealed value={concealed}>
      <LessonScreen
        card={cardOf(key, lesson)}
        part={index}
        stage={stage}
        phase={phase}
        heading={phase === 'Takeaway' ? phase : part.title}
        actions={showing && <LessonActions />}
        isDocked={!!showing}
        beside={
          showing ? (
            <LessonWorkbench
              showing={modelRun.showing ?? showing}
              canConceal={!packed && !modelRun.isShown}
            />
          ) : (
            <PredictFirst facts={settingFacts(part)} terms={NEW_TERMS.get(key)?.[index]} />
          )
        }
        onBack={index > 0 || stage > 0 ? back : undefined}
        next={phase === 'Takeaway' ? undefined : next}
      >
        <ErrorNotice error={error} />
        {!open && !error && <p role="status">Making the run…</p>}
        {open && phase === 'Predict' && (
          <PredictStage
            intro={part.intro}
            predict={part.predict}
            scope={open.scope}
            rightOption={open.rightOption}
            guesses={answers.guesses}
            onGuess={(option) => addGuess(key, index, option, option === open.rightOption)}
          />
        )}
        {open && look && (
          <>
            <LessonText text={look.text} scope={{ ...open.scope, shown: open.places[stage - 1] }} />
            <div className={styles.row}>
              <Button onClick={() => show()}>
                <Crosshair />
                Show me again
              </Button>
              <small>
                {look.pane} · {stage} of {part.look.length}
              </small>
            </div>
          </>
        )}
        {open && phase === 'Change' && (
          <ChangeStage open={open} tried={answers.tried} attempt={attempt} onTry={tryChange} />
        )}
        {phase === 'Takeaway' && (
          <Takeaway lessonKey={key} text={lesson.takeaway} scope={{}}>
            <Score lesson={lesson} progress={progress} />
          </Takeaway>
        )}
        {open && showing && (
          <div className={styles.foot}>
            {(modelRun.isShown || !concealed.includes('runs-table')) && (
              <RunsTable
                open={open}
                yours={yours}
                shown={modelRun.isShown ? undefined : showing.run}
                onShow={show}
              />
            )}
            <RepeatOnModel run={showing.run} modelRun={modelRun} />
          </div>
        )}
      </LessonScreen>
    </Concealed>
  );
}

function Score({ lesson, progress }: { lesson: Lesson; progress: Progress }): ReactNode {
  const { scenario, seed, policy } = lesson.parts[0].run;
  const game = new URLSearchParams({
    scenario,
    seed: String(seed + 1),
    ...(typeof policy === 'string' && { policy }),
  });
  return (
    <small>
      Lesson done, with {progress.foreseen.length} of {plural(lesson.parts.length, 'prediction')} right first
      time. These runs show what a policy keeps within reach, not how well a language model would do. To see
      it from the inside, <Link href={`/play/?${game}`}>be the model</Link>.
    </small>
  );
}
