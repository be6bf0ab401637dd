import { Refusal } from "../base/refusal.ts";
import type { Dialect } from "../clients/client.ts";
import { lineAt } from "./edit.ts";
import { items, member, type Node, nodeAt, parseJson } from "./json_text.ts";

/** Refuses a file that the client would not load, or that has no place for a list at `keys`. */
export function checkAccepted(text: string, keys: string[], dialect: Dialect): Node | undefined {
  const lineOf = (node: Node): number => lineAt(text, node.offset);

  const root = parseAs(dialect, text);
  for (let depth = 0; depth <= keys.length; depth++) {
    const node = nodeAt(root, keys.slice(0, depth));
    const type = depth === keys.length ? "array" : "object";
    if (node && node.type !== type && !(depth && node.type === "null")) {
      const name = depth ? `"${keys[depth - 1]}"` : "its top level";
      throw new Refusal("shape", `needs an ${type} for ${name}`, { line: lineOf(node) });
    }
  }
  const { only } = dialect;
  if (!only) return root;
  for (const { children: [key, value] = [] } of root?.children ?? []) {
    if (!Object.hasOwn(only, key.value)) refuse("an unknown top-level key", lineOf(key));
    if (value.type !== only[key.value] && value.type !== "null") {
      refuse(`a "${key.value}" that is not of type ${only[key.value]}`, lineOf(key));
    }
  }
  const groups = (member(root, keys[0])?.children ?? []).flatMap((event) =>
    items(event.children![1])
  );
  for (const node of groups.flatMap((group) => items(member(group, "hooks")))) {
    if (member(node, "type")?.value === "command" && !member(node, "command")) {
      refuse("a handler without a command", lineOf(node));
    }
  }
  return root;
}

/** Parses as strictly as the client does. Only a failure is read again, to name its cause. */
function parseAs({ comments, byteOrderMark }: Dialect, text: string): Node | undefined {
  if (text.startsWith("\uFEFF") && !byteOrderMark) refuse("a byte order mark", 1);
  try {
    return parseJson(text, { comments });
  } catch (strictError) {
    parseJson(text);
    try {
      parseJson(text, { comments: true });
    } catch (error) {
      refuse("a trailing comma", (error as Refusal).detail.line);
    }
    refuse("a comment", (strictError as Refusal).detail.line);
  }
}

function refuse(cause: string, line?: number): never {
  throw new Refusal("rejected", `has ${cause}, so the client ignores this file or stops on it`, {
    line,
  });
}
