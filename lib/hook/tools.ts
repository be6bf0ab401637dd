/** Cartographer's tools that answer with `findings`. `deno task check-tools` keeps this true. */
export const WRITE_TOOLS: readonly string[] = [
  "concept_write",
  "concept_new",
  "concept_patch",
  "concept_batch",
  "concept_move",
  "concept_archive",
  "supersede",
  "index_patch",
];

// Clients that had to respell a name add a hash: 32 bits in base 36 (Qwen) or in hex (Cline).
const HASH = "(?:_[01][0-9a-z]{6}|_[0-9a-f]{8})?";

/** Clients respell punctuation, so any stands for any; none of it reaches the pattern as syntax. */
function anyTool(extraTools: readonly string[]): string {
  const names = [...WRITE_TOOLS, ...extraTools].map((tool) => tool.replace(/\W/g, "[^A-Za-z0-9]"));
  return `(${names.join("|")})${HASH}$`;
}

/** The pattern that decides whether a name is a write tool's. Group 1 is the tool. */
export function toolPattern(extraTools: readonly string[]): string {
  return `^(?:mcp__.+__|(?!mcp__).+[_-])?${anyTool(extraTools)}`;
}

/** The pattern for clients' settings: a little wider, as Codex's engine has no look-ahead. */
export function toolMatcher(extraTools: readonly string[]): string {
  return `^.+[_-]${anyTool(extraTools)}`;
}
