// What is known of common programs' arguments. A word of a command gets into its key only by one of these rules.

const setOf = (words: string): Set<string> => new Set(words.split(/\s+/));

/** Splits each list of options. A map, because a command may well be called `constructor`. */
const optionsOf = (table: Record<string, string>): Map<string, Set<string>> =>
  new Map(Object.entries(table).map(([program, options]) => [program, setOf(options)]));

/** These run the command that follows their own options. Each is listed with the options that take a value. */
export const WRAPPERS = optionsOf({
  sudo: '-u -g -h -p -C -D -R -T -U --user --group',
  doas: '-u -C',
  env: '-u -C --unset --chdir',
  time: '-f -o --format --output',
  timeout: '-k -s --kill-after --signal',
  gtimeout: '-k -s --kill-after --signal',
  xargs: '-I -J -n -P -L -d -a -E -s --max-args --max-procs --delimiter --arg-file',
  nice: '-n --adjustment',
  stdbuf: '-i -o -e',
  watch: '-n --interval',
  exec: '-a',
  nohup: '',
  setsid: '',
  command: '',
  builtin: '',
  'cross-env': '',
});

export const SHELLS = setOf('sh bash zsh dash ksh fish pwsh powershell cmd');

/** A command may follow each of these on the same line. */
export const KEYWORDS = setOf('if then elif else while until do ! { }');
/** What follows these is no command. */
export const CLAUSES = setOf('for select case function fi done esac');

/** These prepare for a script's real work, or label its output. */
export const PREPARATIONS = setOf(
  `cd pushd popd export unset set source . eval alias local declare read shift trap ulimit umask shopt echo printf true
  false : test [ [[ sleep wait exit return break continue mkdir touch chmod clear pwd yes nvm Set-Location Write-Host`,
);

const KUBECTL = '-n --namespace --context --kubeconfig --cluster --user -s --server --token --as -o';
const NPM = '--prefix -w --workspace -C --dir --filter -F --cwd --registry --loglevel -p --package';
const DOCKER =
  '-H --host -c --context --config -l --log-level -f --file -p --project-name --env-file --profile';

/** Programs whose first argument is a sub-command, with the options that take a value and may come before it. */
export const SUBCOMMANDED = optionsOf({
  ...Object.fromEntries(
    [
      ...setOf(
        `apk apt apt-get az bazel brew bundle composer conda dart deno dnf dotnet flutter fly gcloud gem go golangci-lint
        hatch hg ip jj kind mamba micromamba minikube mise mix next ng nix openssl pdm pip pip3 pipenv pipx playwright pod
        poetry pre-commit prisma pulumi rails ruff rustup spillway supabase svn swift systemctl terraform tmux tofu
        vagrant vercel wrangler yum zig`,
      ),
    ].map((program) => [program, '']),
  ),
  git: '-C -c --git-dir --work-tree --namespace',
  gh: '-R --repo',
  glab: '-R --repo',
  kubectl: KUBECTL,
  oc: KUBECTL,
  helm: `${KUBECTL} --kube-context`,
  docker: DOCKER,
  'docker-compose': DOCKER,
  podman: DOCKER,
  aws: '--profile --region --output --endpoint-url --query',
  cargo: '-C -Z --config --color',
  uv: '--directory --project --with --python -p --extra --group --package --env-file',
  npm: NPM,
  pnpm: NPM,
  yarn: NPM,
  bun: NPM,
});

/** Their arguments are the names of tasks or of files, so only a usual task gets into a key. */
export const TASK_RUNNERS = setOf(
  'make gmake just task rake mvn mvnw gradle gradlew sbt ninja tox nox turbo nx',
);

/** Safe in a key wherever they stand. */
export const USUAL_WORDS = setOf(
  `add all apply assemble bench build check checkout ci clean clone commit compile compose config coverage create delete
  deploy describe dev diff docs exec fetch fmt format generate get grep init inspect install lint list log logs ls
  package plan ps pull push release remove run show start status sync test tests typecheck up update upgrade verify`,
);

/** These run a program that a package installed. */
export const PACKAGE_RUNNERS = setOf('npx pnpx bunx uvx');
/** After one of these comes the name of a program, or of one of the project's tasks. */
export const RUNNING_SUBCOMMANDS = new Set(
  `npm run,npm run-script,npm exec,pnpm run,pnpm exec,pnpm dlx,yarn run,yarn dlx,bun run,bun x,uv run,poetry run,pdm run,pipenv run,pipx run,hatch run,bundle exec,mise run,deno task`.split(
    ',',
  ),
);

/** After `python -m`, any other name may be one of the user's own files. */
export const PYTHON_MODULES = setOf(
  `pytest unittest pip venv mypy ruff black flake8 pylint isort coverage build tox nox compileall py_compile json.tool
  http.server django flask uvicorn pdb cProfile timeit doctest pyright sphinx twine`,
);

const READERS = setOf(
  'cat bat sed awk head tail nl less more grep egrep rg ag diff jq yq Get-Content Select-String',
);

/** The command with this key prints text that the agent asked to read. */
export const readsFiles = (key: string): boolean =>
  READERS.has(key) || /^git (?:diff|show|blame|grep)$|^gh (?:pr|issue)$/.test(key);
