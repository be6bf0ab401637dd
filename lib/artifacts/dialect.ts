import type { Dialect } from "../providers/client.ts";
import { lineAt, Refusal } from "./artifact.ts";
import { items, member, type Node, nodeAt, parseJson } from "./json_text.ts";

/** Refuses a file that the client would not load, or that has no place for a list at `keys`. */
export function checkAccepted(text: string, keys: string[], dialect: Dialect): Node | undefined {
  const lineOf = (node: Node): number => lineAt(text, node.offset);

  const root = parseAs(dialect, text);
  for (let depth = 0; depth <= keys.length; depth++) {
    const node = nodeAt(root, keys.slice(0, depth));
    const type = depth === keys.length ? "array" : "object";
    if (node && node.type !== type) {
      const name = depth ? `"${keys[depth - 1]}"` : "its top level";
      throw new Refusal(`needs an ${type} for ${name}`, lineOf(node));
    }
  }
  for (const { children: [key, value] = [] } of root?.children ?? []) {
    const type = Object.hasOwn(dialect.types ?? {}, key.value) && dialect.types![key.value];
    if (!type && dialect.strict) refuse("an unknown top-level key", lineOf(key));
    if (type && value.type !== type && !(dialect.strict && value.type === "null")) {
      refuse(`a "${key.value}" that is not of type ${type}`, lineOf(key));
    }
  }
  const events = dialect.strict ? member(root, keys[0])?.children ?? [] : [];
  const groups = events.flatMap((event) => items(event.children![1]));
  for (const node of groups.flatMap((group) => items(member(group, "hooks")))) {
    if (member(node, "type")?.value === "command" && !member(node, "command")) {
      refuse("a handler without a command", lineOf(node));
    }
  }
  return root;
}

/** Parses as strictly as the client does. Only a failure is read again, to name its cause. */
function parseAs({ comments, byteOrderMark }: Dialect, text: string): Node | undefined {
  const hasBadMark = text.startsWith("\uFEFF") && !byteOrderMark;
  const refuseIfFails = (cause: string, strictly: { comments: boolean }): Node | undefined => {
    try {
      return parseJson(text, strictly);
    } catch (error) {
      refuse(cause, (error as Refusal).line);
    }
  };
  try {
    if (!hasBadMark) return parseJson(text, { comments });
  } catch {
    // The cause is found below, from the most lenient reading to the client's.
  }
  parseJson(text);
  if (hasBadMark) refuse("a byte order mark", 1);
  refuseIfFails("a trailing comma", { comments: true });
  return refuseIfFails("a comment", { comments });
}

function refuse(cause: string, line?: number): never {
  throw new Refusal(`has ${cause}, so the client ignores this file or stops on it`, line);
}
