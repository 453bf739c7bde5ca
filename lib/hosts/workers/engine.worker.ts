import '../../core/text/no-eval';
import './inherit-policy';
import { expose } from 'comlink';
import * as analyses from './engine/analyses';
import { annotationsOf, changeAnnotations } from './engine/annotations';
import { comparedRun } from './engine/compared-runs';
import * as connections from './engine/connections';
import { cancel } from './engine/host';
import * as lab from './engine/lab';
import * as lessons from './engine/lessons';
import * as matrix from './engine/matrix';
import * as memory from './engine/memory';
import * as opening from './engine/opening';
import * as reading from './engine/reading';
import { makeMove, run, setPace } from './engine/runs';
import {
  expireHandle,
  exportSession,
  listSessions,
  loadSession,
  removeSession,
  setBudget,
  sweep,
} from './engine/saved-sessions';
import { openServed } from './engine/served';
import * as spend from './engine/spend';
import { locateSpendSession, openSpendSession } from './engine/spend-sessions';
import { readSpend } from './engine/spend-sources';
import * as storageStatus from './engine/storage-status';
import { followStored } from './engine/stored';
import { suggestedQuestions } from './engine/suggestions';
import * as windowEditing from './engine/window-editing';

const engine = {
  ...analyses,
  ...connections,
  ...storageStatus,
  ...lab,
  ...lessons,
  ...matrix,
  ...memory,
  ...opening,
  ...reading,
  ...spend,
  ...windowEditing,
  readSpend,
  locateSpendSession,
  openSpendSession,
  annotationsOf,
  changeAnnotations,
  comparedRun,
  openServed,
  followStored,
  suggestedQuestions,
  run,
  setPace,
  makeMove,
  cancel,
  loadSession,
  listSessions,
  removeSession,
  exportSession,
  setBudget,
  expireHandle,
  sweep,
};
export type Engine = typeof engine;

expose(engine);

// Frees what closed tabs left behind. An error is ignored here, and reported when storage is next used.
sweep().catch(() => undefined);
