// Values that came from JSON, YAML or TOML.

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** What `keys` lead to, one level each. */
export function valueAt(value: unknown, keys: string[]): unknown {
  return keys.reduce((inner, key) => isRecord(inner) ? inner[key] : undefined, value);
}

/** JSON text with sorted keys, equal for equal values. */
export function canonicalJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(",")}]`;
  if (!isRecord(value)) return JSON.stringify(value);
  const members: string[] = [];
  for (const key of Object.keys(value).sort()) {
    if (value[key] !== undefined) {
      members.push(`${JSON.stringify(key)}:${canonicalJson(value[key])}`);
    }
  }
  return `{${members.join(",")}}`;
}
