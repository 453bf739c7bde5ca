import type { Model } from '../../../agent/model';
import { browserModel } from '../../../agent/models/browser/browser-model';
import { connectModel } from '../../../agent/models/connect-model';
import { builtInModel } from '../../../demo/built-in-agent/built-in-model';
import type { AgentSpec, WorkDone } from '../protocol';
import { chatRuntime } from './chat-runtime';

/** The model that a run uses. One in the browser reports its loading, reading and writing to `onProgress`. */
export async function modelFor(
  agent: AgentSpec | undefined,
  onProgress: (progress: WorkDone) => void,
): Promise<Model> {
  if (!agent) return builtInModel;
  const { connection, modelFile } = agent;
  if (!modelFile) return connectModel(connection);
  const onStage = (label: string): void => onProgress({ label, detail: connection.model });
  return browserModel(connection.model, chatRuntime(modelFile, onStage), onProgress);
}
