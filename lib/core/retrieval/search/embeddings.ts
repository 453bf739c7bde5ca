export interface Embedder {
  /** Names the endpoint and model, since vectors from different ones cannot be compared. It holds no secret. */
  id: string;
  /** What its price is looked up by. */
  model: { id: string; baseUrl?: string };
  /** One vector for each text. A failure's message is shown to the model and logged. `onUsage` gets the tokens billed. */
  embed(texts: string[], signal?: AbortSignal, onUsage?: (tokens: number) => void): Promise<Float32Array[]>;
}

export type VectorKey = [payload: string, embedder: string, passage: string];

/** Saved vectors, so that no passage is paid for twice. They are deleted with their payload. */
export interface VectorStore {
  get(keys: VectorKey[]): Promise<(Float32Array | undefined)[]>;
  put(entries: [VectorKey, Float32Array][]): Promise<void>;
}

export interface Embeddings {
  embedder: Embedder;
  vectors: VectorStore;
  /** For a slow model: how many new passages one search may embed, and how many go into one call. */
  pace?: { perSearch: number; perCall: number };
  /** Told the share of this search's new passages that have their vectors. */
  onProgress?(share: number): void;
}
