import { blob } from 'node:stream/consumers';
import { storeAttachments } from '../../../agent/attachment-task';
import { liveThread } from '../../../agent/log-position';
import type { LoopOptions } from '../../../agent/loop-options';
import { parsePolicy, type Policy } from '../../../agent/policy';
import { resumeSession } from '../../../agent/resume-session';
import { runAttachments } from '../../../agent/run-session';
import { blobBytes } from '../../../core/payload/chunks';
import { Contents } from '../../../core/payload/contents';
import { pause } from '../../../core/payload/pause';
import { DEFAULT_POLICY } from '../../../core/policy/preset-data';
import { exchangesOf } from '../../../core/session/answers';
import type { Attachment } from '../../../core/session/events';
import type { Session } from '../../../core/session/session';
import { totalsOf } from '../../../core/session/totals';
import { checkLimit } from '../../../core/text/limits';
import { loadCounter } from '../../../core/tokens/counter';
import { resumeScenario } from '../../../demo/scenarios/resume-scenario';
import { runScenario } from '../../../demo/scenarios/run-scenario';
import { isArchive, openArchives } from '../../../import/open-archives';
import { DiskPayloadStore } from '../../../storage/node/disk-store';
import { folderMemory } from '../../../storage/node/folder-memory';
import { EXIT } from '../exit-status';
import { openInput, STANDARD_STREAM, type Input } from '../input';
import { onInterrupt } from '../interrupt';
import { loadPolicy } from '../load-policy';
import { withMcpTools } from '../mcp/servers';
import { embeddingsFrom } from '../run/embeddings';
import { loadCaps } from '../run/load-caps';
import { loadModel } from '../run/load-model';
import type { RunOptions } from '../run/options';
import { runProgress } from '../run/progress';
import { prepareSaving } from '../run/save-run';
import { runSummary } from '../run/summary';
import { threadSandbox } from '../../node/sandbox';
import { note, print, printJson } from '../terminal';
import { findFiles } from '../transcripts/find-files';
import { pathsToKeep } from '../transcripts/transcript-files';

export async function run(scenario: string | undefined, options: RunOptions): Promise<void> {
  const { seed, task, attach = [], resume, budget, out, json } = options;
  const { policy: policyName = DEFAULT_POLICY } = options;
  const policy = await loadPolicy(policyName);
  const model = await loadModel(options);
  const embeddings = await embeddingsFrom(options);
  const { caps, prices } = await loadCaps(options, model, embeddings);
  const resumed =
    resume === undefined
      ? undefined
      : await (await import('../run/load-resumed')).loadResumed(resume, options, policy, model);
  const memory = options.memory === undefined ? undefined : await folderMemory(options.memory);
  const notes = options.memory === undefined ? [] : await findFiles(options.memory);
  const inputs = [
    ...attach,
    policyName,
    options.prices ?? policyName,
    ...pathsToKeep(notes),
    ...(resumed?.inputs ?? []),
  ];
  const save = await prepareSaving(out, inputs, resumed?.grows);
  const contents = resumed?.contents ?? new Contents(new DiskPayloadStore(), await loadCounter());
  const stepsBefore = resumed ? liveThread(resumed.session).steps.length : 0;

  if (options.memory !== undefined) warnOfIdleMemory(resumed?.session, policy);

  const interrupt = onInterrupt();
  const { signal } = interrupt;
  const common = {
    ...runProgress(),
    model,
    contents,
    budget,
    signal,
    caps,
    prices,
    memory,
    sandbox: threadSandbox(),
    embeddings,
    // The pause lets Ctrl-C through: the built-in agent never waits for anything.
    beforeStep: pause,
  };
  const attachments = await store(attach, common);
  const session = await withMcpTools(options, signal, (tools) => {
    if (resumed) {
      const message = task === undefined ? undefined : { text: task, attachments };
      return resumeSession({ resumeScenario, ...common, tools, session: resumed.session, message });
    }
    return scenario === undefined
      ? runAttachments({ ...common, tools, policy, question: task ?? '', attachments })
      : runScenario({ ...common, tools, policy, scenario, seed });
  });

  const stop = session.stop!;
  const hasReplied = stop.reason === 'answered' || stop.reason === 'unanswered';
  const answer = hasReplied ? await answerAfter(stepsBefore, session, contents) : null;
  const hasNewSteps = liveThread(session).steps.length > stepsBefore;
  // Save before printing: if the reader of our output has gone, printing ends the process.
  const saving = save(session, contents.store, {
    hasNewSteps,
    isPaidFor: !!model.isConnected,
    annotations: resumed?.annotations,
  });
  await saving.catch(() => undefined);

  if (json)
    printJson({
      stop: stop.reason,
      passed: stop.grade?.passed ?? null,
      answer,
      totals: totalsOf(session, prices),
    });
  else (out === STANDARD_STREAM ? note : print)(runSummary(session, model, stop, answer, prices));

  if (stop.detail && (json || stop.reason === 'error')) note(`spillway: ${stop.detail}`);
  if (stop.reason === 'error') process.exitCode = EXIT.failed;
  if (stop.reason === 'cancelled') process.exitCode = interrupt.status;

  const saved = await saving;
  if (saved === undefined || saved === STANDARD_STREAM) return;
  if (out === undefined)
    note(`The session is saved. To go on, give the same model with: spillway run --resume ${saved}`);
  else if (!json) note(`\nSaved. To see it: spillway open ${saved}`);
}

function warnOfIdleMemory(resumed: Session | undefined, chosen: Policy): void {
  const { id, memory } = resumed?.start.policy ? parsePolicy(resumed.start.policy) : chosen;
  if (resumed?.start.origin.type === 'scenario') {
    note('spillway: --memory is not used, since a scenario brings its own.');
  } else if (!memory?.files && !memory?.knowledge) {
    note(
      `spillway: --memory is not used, since the policy "${id}" reads no memory. "spillway" and "memory" do.`,
    );
  }
}

async function store(
  paths: string[],
  options: Pick<LoopOptions, 'contents' | 'signal' | 'onProgress'>,
): Promise<Attachment[]> {
  const { contents, signal } = options;
  const inputs: Input[] = [];
  for (const path of paths) inputs.push(await openInput(path, signal));
  const storeAll = async (): Promise<Attachment[]> => {
    const files: Input[] = [];
    for (const input of inputs)
      files.push(...(isArchive(input.name) ? await filesIn(input, signal) : [input]));
    return storeAttachments(files, contents, options);
  };
  return storeAll().catch((error: unknown) => {
    // The run then stops before its first step, and is reported like any other cancelled run.
    if (signal?.aborted) return [];
    throw error;
  });
}

async function filesIn({ name, bytes, expectedBytes = 0 }: Input, signal?: AbortSignal): Promise<Input[]> {
  checkLimit('unpackedBytes', expectedBytes, name);
  const files = await openArchives([{ name, blob: (await blob(bytes)) as Blob }], signal);
  return files.map((file) => ({
    name: file.name,
    bytes: blobBytes(file.blob),
    expectedBytes: file.blob.size,
  }));
}

/** The answers that this run gave. A resumed session that had nothing left to do gives its last answer. */
async function answerAfter(step: number, session: Session, contents: Contents): Promise<string> {
  const all = exchangesOf(session, liveThread(session))
    .filter(({ isAcknowledgement }) => !isAcknowledgement)
    .map(({ answer }) => answer);
  const given = all.filter(({ from }) => from > step + 1);
  const shown = given.length > 0 ? given : all.slice(-1);
  return (await Promise.all(shown.map(({ block }) => contents.text(block.content)))).join('\n\n');
}
