// The flags that make common programs print less. Each is from its program's own help or manual.
import type { Invocation } from './command-key';

export interface QuietFlag {
  /** An instruction for the agent. */
  advice: string;
  /** What it leaves out, written to follow "leaves out". */
  removes: string;
  /** Tried on a command's key. */
  key: RegExp;
  /** Tried on its arguments, each after a space. */
  when?: RegExp;
  unless?: RegExp;
  /** The lines that it removes. Without this it removes all output, and so is only for a call that succeeded. */
  lines?: RegExp;
}

const QUIET = / (?:-q+|--quiet|--silent)(?= |$)/;

export const QUIET_FLAGS = {
  'gh-write': {
    advice:
      'Add `--silent` to each `gh api` call that creates or changes something, or `--jq` if you need a field of the reply.',
    removes: 'the copy of the object that GitHub sends back, and still shows an error',
    key: /^gh api$/,
    // A field makes the request a POST, unless the method is given.
    when: / (?:-[fF]|--(?:raw-)?field|--input)[ =]| (?:-X ?|--method[ =])(?:POST|PUT|PATCH|DELETE)\b/i,
    unless:
      / (?:graphql|--silent|--jq|-q|--template|-t)(?=[ =]|$)| (?:-X ?|--method[ =])GET\b|^ api \/?markdown/i,
  },
  'git-transfer': {
    advice: 'Add `--quiet` to `git clone`, `git fetch` and `git pull`.',
    removes: 'progress and the lists of branches and changed files',
    key: /^git (?:clone|fetch|pull)$/,
    unless: QUIET,
    lines:
      /^(?:remote: (?:Enumerating|Counting|Compressing|Total)|Receiving objects|Resolving deltas| \* \[new (?:branch|tag)\]| \S.* \| +(?:\d+ ?[+-]*$|Bin)| (?:create|delete) mode )/,
  },
  'git-commit': {
    advice: 'Add `--quiet` to `git commit`.',
    removes: 'the list of files that were added or removed',
    key: /^git commit$/,
    unless: QUIET,
    lines: /^ (?:(?:create|delete) mode |rename )/,
  },
  'npm-install': {
    advice: 'Add `--loglevel=error` to `npm install` and `npm ci`.',
    removes: 'warnings and the log of requests, and still shows an error',
    key: /^npm (?:install|ci)$/,
    unless: / --(?:silent|loglevel[ =](?:error|silent))/,
    lines: /^npm (?:warn|WARN|notice|http|info|verbose|timing) /,
  },
  'pip-install': {
    advice: 'Add `-q` to `pip install`.',
    removes: 'the lines about each package, and still shows warnings and errors',
    key: /^(?:pip3? install|python[\d.]* -m pip)$/,
    unless: QUIET,
    lines:
      /^\s*(?:Requirement already satisfied|Collecting|Downloading|Using cached|Obtaining|Preparing metadata|Building wheel|Created wheel|Stored in directory|Installing (?:collected|build)|Getting requirements|Attempting uninstall|Found existing|Uninstalling|Successfully uninstalled|━)/,
  },
  'apt-install': {
    advice: 'Use `apt-get -qq` and send its standard output to /dev/null.',
    removes: 'the lines about each package, and still shows an error',
    key: /^apt(?:-get)? (?:install|update|upgrade)$/,
    lines:
      /^(?:(?:Get|Hit|Ign):\d|Selecting previously|Preparing to unpack|Unpacking|Setting up|Processing triggers|\(Reading database)/,
  },
  cargo: {
    advice: 'Add `--quiet` to `cargo build`, `check`, `clippy`, `run` and `test`.',
    removes: 'the line for each crate and each passing test, and still shows warnings and failures',
    key: /^cargo (?:build|check|clippy|test|run)$/,
    unless: QUIET,
    lines: /^(?: +(?:Compiling|Checking|Downloading|Downloaded|Fresh) \S+ v\d|test .* \.\.\. ok$)/,
  },
  pytest: {
    advice: 'Run `pytest` with `-q` in place of `-v`.',
    removes: 'the line for each passing test, and still shows failures',
    key: /(?:^| )pytest$/,
    unless: QUIET,
    lines: /^\S+::.* PASSED\b/,
  },
  'go-test': {
    advice: 'Run `go test` without `-v`.',
    removes: 'the lines for each passing test, and still shows failures',
    key: /^go test$/,
    when: / -v(?= |$)/,
    lines: /^\s*(?:=== (?:RUN|PAUSE|CONT|NAME) |--- PASS: )/,
  },
  vitest: {
    advice: 'Add `--reporter=dot` to `vitest`.',
    removes: 'the line for each passing test, and still shows failures',
    key: /(?:^| )vitest$/,
    lines: /^\s*✓ /,
  },
  jest: {
    advice: 'Add `--verbose=false` to `jest`.',
    removes: 'the line for each passing test, and still shows failures',
    key: /(?:^| )jest$/,
    lines: /^\s+[✓√] /,
  },
  maven: {
    advice: 'Add `--no-transfer-progress` to `mvn`.',
    removes: 'the lines about each download',
    key: /^mvnw?\b/,
    lines: /^(?:\[INFO\] )?(?:Download(?:ing|ed) from |Progress \(\d)/,
  },
  gradle: {
    advice: 'Add `--quiet` to `gradle`.',
    removes: 'the line for each task, and still shows errors',
    key: /^gradlew?\b/,
    unless: QUIET,
    lines: /^> Task :\S+(?: (?:UP-TO-DATE|NO-SOURCE|FROM-CACHE|SKIPPED))?$/,
  },
  'docker-build': {
    advice: 'Add `--quiet` to `docker build` and `docker pull`.',
    removes: 'the progress of each layer, and still shows an error',
    key: /^docker (?:build|pull)$/,
    unless: QUIET,
  },
  curl: {
    advice: 'Add `-sS` to `curl`.',
    removes: 'the progress meter, and still shows an error',
    key: /^curl$/,
    lines: /^\s*(?:% Total|Dload +Upload|\d+ +[\d.]+[kMG]? +\d+ .*(?:--:--:--|\d:\d\d:\d\d))/,
  },
  wget: {
    advice: 'Add `--no-verbose` to `wget`.',
    removes: 'the progress meter, and still shows an error',
    key: /^wget$/,
    lines: /^\s*\d+K[ .]{20}/,
  },
  unzip: {
    advice: 'Add `-q` to `unzip`.',
    removes: 'the line for each file',
    key: /^unzip$/,
    lines: /^ +(?:inflating|extracting|creating): /,
  },
} satisfies Record<string, QuietFlag>;

type QuietFlagId = keyof typeof QUIET_FLAGS;

/** A quiet flag or, for a program that has none, sending the output to a file and showing only its end. */
export type QuietFix = QuietFlagId | 'to-file';

/** A line for the agent's instructions. `key` is the command's. */
export const fixText = (fix: QuietFix, key: string): string =>
  fix === 'to-file'
    ? `Send the output of ${key.startsWith('(') ? 'a script' : `\`${key}\``} to a file, show its last 20 lines, and search the file for anything more.`
    : QUIET_FLAGS[fix].advice;

const FLAGS = Object.entries(QUIET_FLAGS) as [QuietFlagId, QuietFlag][];

export function quietFlagFor(key: string, { words }: Invocation): QuietFlagId | undefined {
  const [id, flag] = FLAGS.find(([, each]) => each.key.test(key)) ?? [];
  if (!flag) return undefined;
  // What follows a space in one argument is text, which may mention a flag.
  const args = ` ${words.map((word) => word.split(/\s/, 1)[0]).join(' ')} `;
  return (flag.when?.test(args) ?? true) && !flag.unless?.test(args) ? id : undefined;
}
