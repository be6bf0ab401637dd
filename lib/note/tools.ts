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
  "cross_link_rewrite",
];

// Clients that had to respell a name add a hash: 32 bits in base 36 (Qwen) or in hex (Cline).
const HASH = "(?:_[01][0-9a-z]{6}|_[0-9a-f]{8})?";
const PUNCTUATION = "[^A-Za-z0-9]";

/**
 * The pattern of a write tool's name, behind any prefix of a client, a server or a gateway. Group 1
 * is the tool. It has no look-around, which Codex's engine lacks.
 */
export function toolPattern(extraTools: readonly string[]): string {
  // Clients respell punctuation, so any stands for any; none of it reaches the pattern as syntax.
  const names = [...WRITE_TOOLS, ...extraTools].map((tool) => tool.replace(/\W/g, PUNCTUATION));
  return `^(?:.*${PUNCTUATION})?(${names.join("|")})${HASH}$`;
}

/** Whether `text` is such a pattern, from any release and with any extra tools. */
export function isToolPattern(text: string): boolean {
  return /^\^.{6,20}\(concept_write\|concept_new\|.+\{8\}\)\?\$$/.test(text);
}
