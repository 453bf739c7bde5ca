import type { EmbeddingsSource } from '../../agent/embedder';
import type { ModelProgress } from '../../agent/models/browser/browser-model';
import type { ModelConnection } from '../../agent/models/connection';
import type { Progress } from '../../agent/toolbox';
import type { SpendQuery } from '../../analysis/spend/view/query';
import type { Attachment, SessionEvent } from '../../core/session/events';
import type { PriceTable } from '../../core/session/prices';
import type { Revision } from '../../core/session/session';
import type { Turn } from '../../demo/learner';

export interface DroppedFile {
  /** Its path within what was dropped. */
  name: string;
  blob: Blob;
}

/** A real model, with its tool servers and caps. The keys in it go to the worker, and are not logged. */
export interface AgentSpec {
  connection: ModelConnection;
  /** The id of its file, for a model that runs in the browser. */
  modelFile?: string;
  embeddings?: EmbeddingsSource;
  servers: { id?: string; url: string; token?: string }[];
  /** For the cost cap, if the user has edited the table. */
  prices?: PriceTable;
  caps: { tokens?: number; costUsd?: number };
}

export interface RunSettings {
  /** A preset's id, a whole policy, or its JSON. */
  policy: string | object;
  budget?: number;
  /** Absent for the built-in agent. */
  agent?: AgentSpec;
  /** The user plays the model. */
  isLearner?: boolean;
}

export type ForkSource = { session: string } & (
  { thread: string; step: number; windowText?: string } | { block: number; text: string }
);

type NewRun =
  | { type: 'scenario'; scenario: string; seed: number }
  | { type: 'files'; question: string; files: DroppedFile[] }
  | { type: 'attachments'; question: string; attachments: Attachment[] }
  | { type: 'restart'; session: string }
  | { type: 'fork'; from: ForkSource };

export type RunSpec =
  | (NewRun & RunSettings)
  | ({ type: 'resume'; message?: { text: string; files: DroppedFile[] } } & Pick<
      RunSettings,
      'agent' | 'isLearner'
    >);

export type Pace = 'run' | 'pause' | 'step';

export type WorkDone = Progress | ModelProgress | { label: string; share: number };

/** What `spillway open` serves under a token, and the key of a run in it. */
export interface ServedChoice {
  token: string;
  run?: string;
}

/** A served session's job starts before the session has an id, so it is cancelled by this name. */
export const SERVED_JOB = 'served';

/** Of a session in the store on disk. With the last three states, the page can no longer read it. */
export interface StoredStatus {
  state: 'running' | 'ended' | 'stopped' | 'deleted' | 'refused';
  message?: string;
}

export type SessionUpdate =
  /** New events of a run. */
  | { type: 'events'; events: SessionEvent[] }
  /** One part of a whole log, which replaces the one shown. It is split so that no message blocks the page. */
  | { type: 'log'; events: SessionEvent[]; isFirst: boolean; isLast: boolean }
  /** A change to the log of a file that is being followed. */
  | { type: 'revised'; revision: Revision }
  | { type: 'progress'; progress: WorkDone }
  /** The served files hold several runs, and none is chosen. */
  | { type: 'several' }
  /** The id of a served session, which depends on what its files hold. */
  | { type: 'named'; id: string }
  | { type: 'served'; isWatching: boolean; thread?: string }
  | { type: 'stored'; status: StoredStatus }
  | { type: 'streamed'; text: string; thread: string }
  | { type: 'turn'; turn: Turn }
  | { type: 'retry'; message: string }
  | { type: 'paused'; isPaused: boolean }
  /** With `isStalled`, the message says why a file is not being followed just now. */
  | { type: 'warning'; message: string | undefined; isUnsaved?: boolean; isStalled?: boolean };

/** The first and last of `count` events. They stay the same if a log grows, and differ if it was replaced. */
export const logFingerprint = (events: SessionEvent[], count: number): string =>
  JSON.stringify([events[0], events[count - 1]]);

export interface StorageStatus {
  /** `elsewhere`: another tab is writing it. `unsaved`: it is only in this worker's memory. */
  state: 'saved' | 'elsewhere' | 'unsaved' | 'replaced' | 'gone';
  warning?: string;
  /** What other tabs have added. */
  events: SessionEvent[];
}

export const RUNNING_ELSEWHERE = 'Another tab is running this session. Go on there, or fork it here.';

export type UpdateListener = (update: SessionUpdate) => void | Promise<void>;

export interface NoTranscript {
  type: 'other';
  reason: string;
  isDamaged: boolean;
}

export type Recognition = { type: 'session-file' | 'transcript' | 'several' } | NoTranscript;

/** Where the spend page's sessions come from. `machine` is the agents' usual folders and the store on disk. */
export type SpendSource =
  | { type: 'files'; files: DroppedFile[] }
  | { type: 'served'; token: string }
  | { type: 'machine' }
  | { type: 'browser' };

/** Some of the sessions of the source called `from`, as of one reading of it. */
export interface SpendScope {
  from: string;
  version: string;
  query: SpendQuery;
  prices: PriceTable;
}

export const spendJob = (from: string): string => `spend ${from}`;
export const RANKING_JOB = 'spend ranking';
