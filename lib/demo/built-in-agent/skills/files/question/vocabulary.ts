// Every English word that the agent knows. Any other word must be a name or a value in the file.

const PHRASES = {
  list: 'what|whats|which|who|list|show|display|print|give|get|find|tell|read|see',
  when: 'when|what time|on what date|on which date',
  count: 'how many|count|number of|total number of|total count|how many times|how often',
  share: 'percentage|percent|share|proportion|fraction|%',
  sum: 'sum|total|sum total|add up|combined|how much',
  mean: 'mean|average|avg',
  median: 'median',
  range: 'range|minimum and maximum|min and max|highest and lowest|lowest and highest',
  max: 'max|maximum|highest|largest|biggest|greatest|peak',
  min: 'min|minimum|lowest|smallest',
  top: 'top',
  bottom: 'bottom',
  most: 'most|highest number of|largest number of|greatest number of',
  fewest: 'fewest|least|lowest number of|smallest number of',
  common:
    'most common|commonest|most frequent|most frequently|most often|most commonly|most popular|most used|most visited|most requested|most viewed',
  rare: 'least common|rarest|least frequent|least often|least popular|least used',
  first: 'first|very first',
  last: 'last|final|very last',
  earliest: 'earliest',
  latest: 'latest|most recent|most recently|newest',
  distinct: 'distinct|unique|different|possible|kinds of|types of|kind of',
  by: 'by|per|each|every|grouped by|group by|broken down by|split by',
  breakdown: 'breakdown|break down|distribution|counts',
  not: 'not|never|non|other than|except|excluding|!=',
  no: 'no|without',
  duplicate: 'duplicate|duplicates|duplicated',
  blank: 'missing|empty|blank|null',
  true: 'true|yes',
  false: 'false',
  and: 'and',
  or: 'or|vs|versus',
  '=': '=|==|equals|equal to|exactly|named|called',
  '>': '>|over|above|more than|greater than|higher than|larger than|bigger than|exceeds|exceed|exceeded|exceeding',
  '<': '<|under|below|less than|fewer than|lower than|smaller than',
  '>=': '>=|at least|no less than',
  '<=': '<=|at most|up to|no more than',
  orMore: 'or more|or higher|or above|or greater|or over|and above|and over',
  orLess: 'or less|or fewer|or lower|or below|or under|and below|and under',
  between: 'between',
  before: 'before|earlier than|prior to',
  after: 'after|later than',
  since: 'since',
  contains:
    'contain|contains|containing|include|includes|including|mention|mentions|mentioning|mentions of|' +
    'mention of|match|matches|matching|search for|search|grep|grep for|look for|occurrences of|references to',
  appears: 'appear|appears|occur|occurs|mentioned|show up|shows up|come up|comes up|used',
  literal: 'word|phrase|string|term|keyword',
  words: 'words|word count',
  columns:
    'columns|column names|fields|field names|keys|headers|header|schema|attributes|column headers|names of the columns',
  period:
    'start and end|begin and end|what time range|what time period|what time span|date range|time range|time period|period|time span|timespan|range of dates|timeframe|time frame',
  any: 'any|anything|anyone|anybody|ever',
  all: 'all',
} as const;

export type Keyword = keyof typeof PHRASES;

export const KEYWORDS = new Map(
  Object.entries(PHRASES).flatMap(([tag, phrases]) =>
    phrases.split('|').map((phrase) => [phrase, tag as Keyword]),
  ),
);

const setOf = (phrases: string): Set<string> => new Set(phrases.split('|'));

/** Words that join others. They carry no meaning alone, but a rule may ask which of them came before a word. */
export const LINKS = setOf(
  'is|are|was|were|be|been|do|does|did|has|have|had|having|with|where|whose|that|of|in|on|at|for|from|to|during|as|there|across|among',
);

export const FILLERS = setOf(
  'the|a|an|me|us|my|our|we|i|it|this|here|please|just|still|currently|in total|altogether|overall|anywhere|' +
    'value|values|column|field|exist|present|listed|recorded|logged|reported|found|happen|happened|occurred|' +
    'marked|labelled|labeled|made|make|placed|place|got|work|works|live|lives|belong|belongs|come|comes|came|' +
    'cover|covers|covered|represented|included|available|calculate|compute|details|ended|get|scored|returned|assigned|involved|involve',
);

export const THE_FILE =
  /^(?:the|this|that|my|these|both|both the|all|all the) (?:whole |entire |attached )?(?:(?:csv|tsv|json|jsonl|log|text|data) file|file|log|csv|tsv|json|jsonl|table|spreadsheet|sheet|data|data ?set|document|doc|text|output|export|attachment|archive|zip)s?$/;

/** Words for a row of any file. */
export const ROW_NOUNS = setOf(
  'row|record|entry|item|line|object|element|observation|data row|data point|log line|log entry|everything',
);

/** Adjectives that say both which column is meant and which end of it. Each needs exactly one such column. */
export const ADJECTIVES: [phrases: Set<string>, tag: Keyword, column: RegExp][] = [
  [setOf('oldest'), 'max', /^age$/],
  [setOf('youngest'), 'min', /^age$/],
  [setOf('older than'), '>', /^age$/],
  [setOf('younger than'), '<', /^age$/],
  [
    setOf('slowest|longest|took the longest|took longest'),
    'max',
    /\b(duration|latency|elapsed|response time)\b/,
  ],
  [setOf('fastest|quickest|shortest'), 'min', /\b(duration|latency|elapsed|response time)\b/],
  [
    setOf('slower than|longer than|took longer than|took more than'),
    '>',
    /\b(duration|latency|elapsed|response time)\b/,
  ],
  [setOf('hottest|warmest'), 'max', /^(max )?temp(erature)?( max| c| f)?$/],
  [setOf('heaviest'), 'max', /^weight\b/],
  [setOf('lightest'), 'min', /^weight\b/],
  [setOf('highest rated|best rated|top rated'), 'max', /\brating$/],
  [setOf('lowest rated|worst rated'), 'min', /\brating$/],
  [setOf('strongest'), 'max', /^mag(nitude)?$/],
  [setOf('weakest'), 'min', /^mag(nitude)?$/],
  [setOf('coldest'), 'min', /^(min )?temp(erature)?( min| c| f)?$/],
  [setOf('most expensive|priciest|costliest'), 'max', /\b(price|cost|amount)\b/],
  [setOf('cheapest|least expensive'), 'min', /\b(price|cost|amount)\b/],
  [setOf('cost more than|costs more than|cost over'), '>', /^price$/],
  [setOf('cost less than|costs less than|cost under'), '<', /^price$/],
  [setOf('earn more than|earns more than|make more than|makes more than'), '>', /\b(salary|pay|wage)\b/],
  [setOf('earn less than|earns less than|make less than|makes less than'), '<', /\b(salary|pay|wage)\b/],
  [setOf('highest paid|best paid|earns the most'), 'max', /\b(salary|pay|wage)\b/],
  [setOf('lowest paid|earns the least'), 'min', /\b(salary|pay|wage)\b/],
];

/** What a log's lines are called, the levels that this means, and the text to look for if no line has those. */
export const LOG_WORDS: [phrase: RegExp, levels: string[], text: string][] = [
  [/^ERRORs?$/, ['error'], 'error'],
  [/^errors?$/i, ['error', 'fatal'], 'error'],
  [/^warn(ing)?s?$/i, ['warn'], 'warn'],
  [/^(fatal|critical)( errors?)?$/i, ['fatal'], 'fatal'],
  [/^info$/i, ['info'], 'info'],
  [/^debug$/i, ['debug'], 'debug'],
  [/^exceptions?$/i, [], 'exception'],
];

/** Other words for a column, which count if no column has them for a name. */
export const SYNONYMS: [word: RegExp, column: string][] = [
  [/^(page|url|endpoint|route)$/, 'path'],
  [/^(client )?ip address$|^client ip$|^visitor$/, 'ip'],
  [/^(http |response )?status code$|^(http status|response code)$/, 'status'],
];

export const MILLISECONDS: [unit: RegExp, length: number][] = [
  [/^(ms|millis|milliseconds?)$/i, 1],
  [/^(s|secs?|seconds?)$/i, 1000],
  [/^(mins?|minutes?)$/i, 60_000],
  [/^(hrs?|hours?)$/i, 3_600_000],
];

export const NUMBER_WORDS = 'zero one two three four five six seven eight nine ten'.split(' ');
export const MONTHS =
  'January February March April May June July August September October November December'.split(' ');
