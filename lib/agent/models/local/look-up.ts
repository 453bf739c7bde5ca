import type { Endpoint } from '../endpoint';
import { llamaCpp } from './llama-cpp';
import { lmStudio } from './lm-studio';
import { ollama } from './ollama';
import { asking, type ServedModel, type ServerApi } from './server-api';

/** By their names in `READY_SETTINGS`. */
export const SERVER_APIS: Record<string, ServerApi> = {
  Ollama: ollama,
  'llama.cpp': llamaCpp,
  'LM Studio': lmStudio,
};

const SMALL_PARAMETERS = 3e9;

export const isSmall = ({ parameters = Infinity }: ServedModel): boolean => parameters < SMALL_PARAMETERS;

/** A model that reasons needs room to, so if it knows tools it is left to call them its own way. */
export const needsGuiding = (model: ServedModel): boolean =>
  model.knowsTools === false || (isSmall(model) && !model.reasons);

/**
 * Looks the model up before its first response, and once more after it if the window is still unknown: LM Studio knows
 * that only once the model is loaded.
 */
export class ModelLookUp {
  private served: ServedModel = {};
  private isDue = true;
  private hasResponded = false;

  constructor(
    private readonly model: string,
    private readonly endpoint: Endpoint,
    private readonly timeoutMs: number,
  ) {}

  async get(signal?: AbortSignal): Promise<ServedModel> {
    if (this.isDue && !this.served.window) {
      const ask = asking(this.endpoint, this.timeoutMs, signal);
      // The port does not say which kind of server it is.
      const found = await Promise.all(Object.values(SERVER_APIS).map((api) => api.inspect(this.model, ask)));
      this.served = found.find((served) => served?.window) ?? found.find(Boolean) ?? this.served;
    }
    this.isDue = false;
    return this.served;
  }

  noteResponse(): void {
    this.isDue ||= !this.hasResponded;
    this.hasResponded = true;
  }
}
