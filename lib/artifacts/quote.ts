/**
 * One word for sh, bash, zsh and fish. A backslash goes outside the quotes for fish, and a `$` so
 * that clients which expand `$NAME` in their settings find none.
 */
export function quoteSh(text: string): string {
  return `'${text.replace(/['\\$]/g, "'\\$&'")}'`;
}

/** One PowerShell expression. Curly quotes end a string there too, and `$` is as for sh. */
export function quotePowerShell(text: string): string {
  const quoted = `'${text.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
  return text.includes("$") ? `(${quoted.replaceAll("$", () => "$'+'")})` : quoted;
}

/** One word in a batch file without delayed expansion. Paths and tool names hold no `"`. */
export function quoteBatch(text: string): string {
  return `"${text.replaceAll("%", "%%")}"`;
}

/** Puts each value in place of its `@NAME@`, and of the quotes around that, in one pass. */
export function fill(template: string, values: Record<string, string>): string {
  return template.replace(/(['"]?)@([A-Z_]+)@\1/g, (_, _quote, name) => values[name]);
}
