// One finding as a line of the note.
import type { Finding } from "./findings.ts";
import { byteLength, inert, inertJson } from "./inert.ts";

const MAX_KEY_BYTES = 32;

/** The finding's words and then its other fields, within `bytes`. Only the words are ever cut. */
export function lineFor(finding: Finding, bytes: number): string {
  const { severity, check, path, message, others } = finding;
  const subject = [severity && `[${severity}]`, check, path].filter(Boolean).join(" ");
  const separator = (check || path) && message ? ": " : " ";
  const words = `- ${[subject, message].filter(Boolean).join(separator)}`.trimEnd();

  // Long words cannot push the fields off the line, nor the fields the words.
  const reserved = byteLength(inert(words, Math.floor(bytes / 2)));
  const ending = fieldsText(others, bytes - reserved);
  return inert(words, bytes - byteLength(ending)) + ending;
}

/** The fix has the first claim on the room, and comes last on the line. */
function fieldsText({ fix, ...others }: Record<string, unknown>, bytes: number): string {
  const ending = fieldText("fix", fix, bytes);
  let text = "";
  for (const [key, value] of Object.entries(others)) {
    const room = bytes - byteLength(text + ending);
    const field = fieldText(inert(key, MAX_KEY_BYTES), value, room);
    if (byteLength(field) > room) break;
    text += field;
  }
  return text + ending;
}

/** A value is shown whole and exact, or not at all: a model may apply it to the page. */
function fieldText(key: string, value: unknown, bytes: number): string {
  if (value === undefined || value === null) return "";
  const json = JSON.stringify(value);
  if (json.length <= bytes && !hasRoundedNumber(value)) {
    const whole = ` (${key}: ${inertJson(json)})`;
    if (byteLength(whole) <= bytes) return whole;
  }
  return ` (${key}: in the response)`;
}

/** Whether parsing may have changed a number, as it does a 64-bit id. */
function hasRoundedNumber(value: unknown): boolean {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return typeof value === "object" && Object.values(value ?? {}).some(hasRoundedNumber);
}
