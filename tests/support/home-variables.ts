/** The variables by which agents move their folders out of the home. */
const MOVED =
  /^(CLAUDE_CONFIG_DIR|APPDATA|(XDG_CONFIG|XDG_DATA|CODEX|GEMINI_CLI|COPILOT)_HOME|(PI|OPENHANDS|CLINE)_\w*DIR)$/;

/** What to add to the environment, so that a command looks for transcripts in `home`, and not among the user's own. */
export const homeVariables = (home: string) => ({
  ...Object.fromEntries(Object.keys(process.env).flatMap((name) => (MOVED.test(name) ? [[name, '']] : []))),
  HOME: home,
  USERPROFILE: home,
});
