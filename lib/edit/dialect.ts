// What a client accepts in its JSON settings.
import { attempt, Refusal } from "../base/refusal.ts";
import { lineAt } from "./edit.ts";
import {
  childrenOf,
  items,
  keyOf,
  member,
  type Node,
  nodeAt,
  parseJson,
  valueNodeOf,
} from "./json_text.ts";

/** On anything else, the client ignores the whole file or stops. */
export interface Dialect {
  comments: boolean;
  byteOrderMark: boolean;
  /** For a strict client, the top-level keys and their types. A handler then needs a command. */
  only?: Record<string, string>;
}

/** Refuses a file that the client would not load, or that has no place for a list at `keys`. */
export function checkAccepted(text: string, keys: string[], dialect: Dialect): Node | undefined {
  const root = parseAs(dialect, text);
  checkPlaceForList(text, root, keys);
  if (dialect.only) {
    checkTopLevel(text, root, dialect.only);
    checkHandlers(text, member(root, keys[0]));
  }
  return root;
}

function parseAs({ comments, byteOrderMark }: Dialect, text: string): Node | undefined {
  if (text.startsWith("\uFEFF") && !byteOrderMark) throw rejected("a byte order mark", 1);
  const strict = attempt(() => parseJson(text, { comments }));
  if (!(strict instanceof Refusal)) return strict;

  // The most lenient reading that fails names the cause.
  parseJson(text);
  const withComments = attempt(() => parseJson(text, { comments: true }));
  if (withComments instanceof Refusal) throw rejected("a trailing comma", withComments.detail.line);
  throw rejected("a comment", strict.detail.line);
}

/** Below the top level, `null` stands for an empty list or object. */
function checkPlaceForList(text: string, root: Node | undefined, keys: string[]): void {
  for (let depth = 0; depth <= keys.length; depth++) {
    const node = nodeAt(root, keys.slice(0, depth));
    const type = depth === keys.length ? "array" : "object";
    if (!node || node.type === type || depth > 0 && node.type === "null") continue;
    const name = depth > 0 ? `"${keys[depth - 1]}"` : "its top level";
    throw new Refusal("shape", `needs an ${type} for ${name}`, { line: lineAt(text, node.offset) });
  }
}

function checkTopLevel(text: string, root: Node | undefined, types: Record<string, string>): void {
  for (const property of childrenOf(root)) {
    const key = keyOf(property);
    const { type } = valueNodeOf(property);
    const isKnown = Object.hasOwn(types, key);
    if (isKnown && (type === types[key] || type === "null")) continue;
    const cause = isKnown
      ? `a "${key}" that is not of type ${types[key]}`
      : "an unknown top-level key";
    throw rejected(cause, lineAt(text, property.offset));
  }
}

function checkHandlers(text: string, events: Node | undefined): void {
  const groups = childrenOf(events).flatMap((event) => items(valueNodeOf(event)));
  for (const handler of groups.flatMap((group) => items(member(group, "hooks")))) {
    if (member(handler, "type")?.value === "command" && !member(handler, "command")) {
      throw rejected("a handler without a command", lineAt(text, handler.offset));
    }
  }
}

function rejected(cause: string, line?: number): Refusal {
  const message = `has ${cause}, so the client ignores this file or stops on it`;
  return new Refusal("rejected", message, { line });
}
