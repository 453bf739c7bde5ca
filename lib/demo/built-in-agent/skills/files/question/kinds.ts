// Questions that are about a file as a whole, and so are matched whole.

const FILE = String.raw`(?:it|this|(?:this|the|my|these|both) (?:whole |attached )?(?:\w+ )?(?:files?|logs?|csv|tsv|jsonl?|table|spreadsheet|data|data ?set|document|doc|text|output|archive|zip))`;
const IN_FILE = `(?: (?:in|of|with|from|about) ${FILE}| here)?`;
const TOOLS =
  'jenkins|github|actions|gitlab|travis|circleci|ci|maven|gradle|docker|npm|nightly|test|unit|last|latest';
const RUN = `(?:it|this|things|(?:(?:the|my|this|our) )?(?:(?:${TOOLS}) )*(?:build|job|run|ci|pipeline|workflow|tests?|test suite|deploy|deployment|app|application|program|process|service|server|script|compilation|step|check)s?)`;
const FAIL =
  '(?:fail|failed|failing|crash|crashed|crashing|break|broke|broken|breaking|die|died|red|go wrong|not (?:work|working|pass|passing))';
const FAULT = '(?:(?:the|this) )?(?:(?:build|test|job) )?(?:failures?|crash|problems?|errors?)';

const KINDS = {
  overview: [
    `(?:summari[sz]e|describe|analy[sz]e|tell me about)(?: ${FILE})?`,
    `(?:(?:give|show)(?: me)? |what is )?(?:an? |the )?(?:quick |short |brief )?(?:summary|overview|description|tl;?dr)${IN_FILE}`,
    `what(?: is| are) (?:in ${FILE}|${FILE}(?: about)?)`,
    `what (?:kind of (?:data|file) )?(?:does ${FILE} (?:contain|hold|have|show)|is (?:in )?${FILE})`,
  ],
  size: [`how (?:big|large|long) is ${FILE}`],
  duration: [
    `how long did (?:it|(?:the|my|this) (?:whole )?(?:build|job|run|pipeline|workflow)) (?:take|run|last)(?: for)?`,
  ],
  files: [
    '(?:how many|which|what|list(?: the)?) files(?: are (?:there|attached)| did i attach| do you have)?' +
      IN_FILE,
  ],
  testTotals: [
    `how many tests(?: are there| (?:were |have )?(?:failed|passed|skipped|run|ran)(?: and (?:how many )?(?:failed|passed))?| are (?:failing|passing)| did not pass)?(?: in total)?${IN_FILE}`,
    `did (?:all )?(?:the |any |my )?tests? (?:all )?(?:pass|fail)${IN_FILE}`,
  ],
  failedTests: [
    `(?:which|what) tests? (?:failed|(?:is|are) failing|did not pass)${IN_FILE}`,
    `(?:list|show)(?: me)?(?: all)?(?: the)? fail(?:ed|ing) tests${IN_FILE}`,
  ],
  outcome: [`(?:did|has|was|is) ${RUN} (?:fail|failed|succeed|succeeded|successful|pass|passed)${IN_FILE}`],
  cause: [
    `why(?: (?:did|does|do|is|are|was|has|have))? ${RUN} ${FAIL}${IN_FILE}`,
    `what (?:went|is|was|is going) wrong(?: (?:with|in) ${RUN})?${IN_FILE}`,
    `is (?:there )?(?:anything|something) wrong${IN_FILE}`,
    `what (?:failed|broke|is failing|is broken)${IN_FILE}`,
    `what broke ${RUN}`,
    `what (?:caused|is causing|made) (?:${FAULT}|${RUN} (?:to )?${FAIL})${IN_FILE}`,
    `(?:what (?:is|was)|find) the (?:root cause|cause|reason|problem)(?: (?:of|for) ${FAULT})?${IN_FILE}`,
    `${RUN} (?:is |has )?${FAIL}[.,!?]* (?:why|what went wrong|what happened)`,
  ],
  outliers: [
    `(?:is there |do you see )?anything (?:odd|unusual|strange|weird|suspicious|interesting)${IN_FILE}`,
    `what (?:stands out|is unusual)${IN_FILE}`,
  ],
  /** No plan answers these, so no file need be surveyed to find that out. */
  open: [
    String.raw`(?:why|where(?!.* (?:mentioned|appear|occur)$)|explain|should|how (?:do|can|to|should))\b.*`,
  ],
};

export type Kind = keyof typeof KINDS;

const PATTERNS = Object.entries(KINDS).map(
  ([kind, forms]) => [kind as Kind, new RegExp(`^(?:${forms.join('|')})$`)] as const,
);

export function kindOf(question: string): Kind | undefined {
  const plain = question
    .slice(0, 300)
    .toLowerCase()
    .replace(/\bwhat'?s\b/, 'what is')
    .replace(/n't\b/g, ' not')
    .replace(/\s+/g, ' ')
    .replace(/[ ?.!]+$/, '');
  return PATTERNS.find(([, pattern]) => pattern.test(plain))?.[0];
}
