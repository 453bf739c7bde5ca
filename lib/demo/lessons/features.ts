/** The parts of the workbench that the course brings in one by one. */
export type Feature =
  | 'panes'
  | 'costs'
  | 'search'
  | 'offloaded'
  | 'findings'
  | 'compaction'
  | 'cache'
  | 'transcript'
  | 'actions';
