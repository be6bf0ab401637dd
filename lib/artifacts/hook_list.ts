import type { CommandHook } from "../providers/client.ts";
import { type Artifact, lineEnding, MENTIONS_SHIM, NOT_OURS, Refusal } from "./artifact.ts";
import { checkAccepted } from "./dialect.ts";
import {
  appendItem,
  canonicalJson,
  hasComment,
  items,
  member,
  type Node,
  nodeAt,
  parseJson,
  removeItem,
  replaceItem,
  valueOf,
} from "./json_text.ts";

/** Each removal reads the whole text again. */
const MAX_COPIES = 100;

/** One handler in a list of hooks. */
export interface Handler {
  node: Node;
  /** Its entry in the list: a group of handlers, or the handler itself. */
  entry: Node;
  command: string;
  matcher: unknown;
}

/** What we register: the handler, and the tool names that it is for. */
export interface Registration {
  matcher: string;
  handler: Record<string, unknown>;
}

/** Every handler of the list at `keys`. */
export function handlersIn(text: string, keys: string[]): Handler[] {
  const list = nodeAt(parseJson(text), keys);
  return items(list).flatMap((entry) => {
    const group = member(entry, "hooks");
    return (group ? items(group) : [entry]).map((node) => {
      const commands = ["command", "bash", "powershell"].map((key) => member(node, key)?.value);
      const command = commands.find((value) => typeof value === "string") ?? "";
      return { node, entry, command, matcher: member(entry, "matcher")?.value };
    });
  });
}

export function ourHandlers(text: string, keys: string[]): Handler[] {
  if (!MENTIONS_SHIM.test(text)) return [];
  return handlersIn(text, keys).filter(({ command }) => MENTIONS_SHIM.test(command));
}

/** Our entry in the list at `keys` of a client's JSON settings. */
export function hookList(hook: CommandHook, keys: string[], wanted: Registration): Artifact {
  const { matcher, handler } = wanted;
  const entry = hook.dropIn ? { ...handler, matcher } : { matcher, hooks: [handler] };
  const root = JSON.stringify(hook.dropIn?.header ?? {}, null, 2);
  // The blank line after a root of our making tells it from a user's own `{}`, which has to stay.
  const ourRoot = (text: string): string => `${root}\n\n`.replaceAll("\n", lineEnding(text));
  const isBare = (parsed: Node | undefined): boolean =>
    !parsed?.children?.length || JSON.stringify(valueOf(parsed), null, 2) === root;

  /** Removes our handlers but the `keep`th, last first, so that the earlier ones stay in place. */
  const prune = (text: string, keep = -1): string => {
    const copies = ourHandlers(text, keys).length;
    if (copies > MAX_COPIES) {
      throw new Refusal(`has over ${MAX_COPIES} copies of our entry; delete them`);
    }
    for (let at = copies - 1; at >= 0; at--) {
      if (at !== keep) text = removeHandler(text, ourHandlers(text, keys)[at], Boolean(hook.trust));
    }
    return text;
  };

  return {
    dropIn: Boolean(hook.dropIn),

    ours: (text) =>
      ourHandlers(text, keys).map((found) => JSON.stringify(valueOf(own(found)), null, 2))
        .join("\n"),

    add({ text, linked }) {
      text ??= linked ? `${root}\n` : "";
      const parsed = checkAccepted(text, keys, hook.dialect);
      if (hook.dropIn && !isBare(parsed) && !MENTIONS_SHIM.test(text)) {
        throw new Refusal(NOT_OURS);
      }
      if (!parsed) text += (/\/\/.*$/.test(text) ? lineEnding(text) : "") + ourRoot(text);

      // In a group shared with the user's handlers, the matcher is theirs too: it may not change.
      const usable = (found: Handler): boolean =>
        own(found) === found.entry || found.matcher === matcher;
      text = prune(text, ourHandlers(text, keys).findIndex(usable));
      const [kept] = ourHandlers(text, keys);
      if (!kept) return append(text, keys, entry);
      const value = own(kept) === kept.entry ? entry : handler;
      const current = canonicalJson(valueOf(own(kept))) === canonicalJson(value);
      return current ? text : replaceItem(text, own(kept), value);
    },

    remove({ text, linked }) {
      const rest = prune(text);
      if (rest === text) return rest;
      if (hook.dropIn && !linked && isBare(parseJson(rest))) return undefined;
      if (!rest.endsWith(ourRoot(rest))) return rest;
      return rest.slice(0, -ourRoot(rest).length) || (linked ? "" : undefined);
    },
  };
}

/** As much of a handler's entry as is ours alone. */
function own({ node, entry }: Handler): Node {
  return node === entry || node.parent!.children!.length === 1 ? entry : node;
}

function append(text: string, keys: string[], entry: unknown): string {
  let container = parseJson(text)!;
  for (const [at, key] of keys.entries()) {
    const next = member(container, key);
    if (!next) {
      const value = keys.slice(at + 1).reduceRight<unknown>((inner, k) => ({ [k]: inner }), [
        entry,
      ]);
      return appendItem(text, container, value, key);
    }
    container = next;
  }
  return appendItem(text, container, entry);
}

function removeHandler(text: string, handler: Handler, keepPositions: boolean): string {
  const ours = own(handler);
  if (keepPositions && ours.parent!.children!.at(-1) !== ours) {
    return replaceItem(
      text,
      ours,
      ours === handler.entry ? { hooks: [] } : { type: "command", command: "" },
    );
  }
  // Lists and objects that held nothing else go too, unless that would cost a comment or bring an
  // earlier duplicate of their key into force.
  let item = ours;
  while (item.parent!.children!.length === 1 && item.parent!.parent?.type === "property") {
    const property = item.parent!.parent;
    const namesakes = property.parent!.children!
      .filter((other) => other.children![0].value === property.children![0].value);
    if (namesakes.length > 1 || hasComment(text, property, ours)) break;
    item = property;
  }
  return removeItem(text, item);
}
