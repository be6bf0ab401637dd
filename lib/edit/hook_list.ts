import { SHIM_NAME } from "../base/names.ts";
import { canonicalJson } from "../base/record.ts";
import { Refusal } from "../base/refusal.ts";
import type { CommandHook } from "../clients/client.ts";
import { isOurCommand } from "../clients/command.ts";
import { checkAccepted } from "./dialect.ts";
import { type Edit, lineAt, lineEnding, notOurs } from "./edit.ts";
import {
  appendItem,
  hasComment,
  items,
  member,
  members,
  type Node,
  nodeAt,
  parseJson,
  removeItem,
  replaceItem,
  strings,
  valueOf,
} from "./json_text.ts";

/** Each removal reads the whole text again. */
const MAX_COPIES = 100;
const COMMAND_FIELDS = ["command", "commandWindows", "bash", "powershell"];
/** The fields of our entries. Any other is the user's, and its value is never shown. */
const FIELDS = [
  ...COMMAND_FIELDS,
  "type",
  "name",
  "statusMessage",
  "shell",
  "timeout",
  "timeoutSec",
  "matcher",
  "hooks",
];
/** A matcher that some release or config of ours gave. */
const OUR_MATCHER = /^\^.{6,20}\(concept_write\|concept_new\|.+\{8\}\)\?\$$/;

/** One handler in a list of hooks. */
export interface Handler {
  node: Node;
  /** Its entry in the list: a group of handlers, or the handler itself. */
  entry: Node;
  commands: string[];
  matcher: unknown;
  isOurs: boolean;
}

/** What we register: the handler, and the tool names that it is for. */
export interface Registration {
  handler: Record<string, unknown>;
  matcher: string;
}

/** Every handler of the lists at `keys`: also those that a later duplicate of a key hides. */
export function handlersIn(root: Node | undefined, keys: string[]): Handler[] {
  const lists = keys.reduce(
    (nodes, key) => nodes.flatMap((node) => members(node, key)),
    root ? [root] : [],
  );
  return lists.flatMap(items).flatMap((entry) => {
    const group = member(entry, "hooks");
    return (group ? items(group) : [entry]).map((node) => {
      const commands = COMMAND_FIELDS.flatMap((key) => members(node, key)).map(({ value }) =>
        String(value)
      );
      const isOurs = commands.length > 0 && commands.every(isOurCommand);
      return { node, entry, commands, matcher: member(entry, "matcher")?.value, isOurs };
    });
  });
}

export function ourHandlers(text: string, keys: string[]): Handler[] {
  return text.includes(SHIM_NAME)
    ? handlersIn(parseJson(text), keys).filter(({ isOurs }) => isOurs)
    : [];
}

/** Where a command of ours stands in a text, valid or not, in any list or encoding. */
function findCommand(text: string): number | undefined {
  const plain = text.includes("\0") ? text.replaceAll("\0", "") : text;
  if (!plain.includes(SHIM_NAME)) return;
  for (const { value, offset } of strings(plain)) if (isOurCommand(value)) return offset;
}

/** For a text with all our entries taken out: where it still calls the shim, if it does. */
export function findLeftOver(text: string): Refusal | undefined {
  const offset = findCommand(text);
  if (offset === undefined) return;
  return new Refusal("left-over", "has our command in a place where we did not put it", {
    line: lineAt(text, offset),
    fix: "Delete it there",
  });
}

/** Our entry in the list at `keys` of a client's JSON settings. */
export function hookList(
  hook: CommandHook,
  keys: string[],
  { handler, matcher }: Registration,
): Edit {
  const entry = hook.dropIn ? { ...handler, matcher } : { matcher, hooks: [handler] };
  const root = JSON.stringify(hook.dropIn?.header ?? {}, null, 2);
  // The blank line after a root of our making tells it from a user's own `{}`, which has to stay.
  const ourRoot = (text: string): string => `${root}\n\n`.replaceAll("\n", lineEnding(text));
  const isBare = (parsed: Node | undefined): boolean =>
    !parsed?.children?.length || JSON.stringify(valueOf(parsed), null, 2) === root;
  const wantedFor = (found: Handler): unknown => own(found) === found.entry ? entry : handler;
  const isCurrent = (found: Handler): boolean =>
    canonicalJson(valueOf(own(found))) === canonicalJson(wantedFor(found));

  /** Our handlers, and the index of the first that the client reads and that we may update. */
  const survey = (parsed: Node | undefined): [Handler[], number] => {
    const ours = handlersIn(parsed, keys).filter(({ isOurs }) => isOurs);
    const list = nodeAt(parsed, keys);
    // In a group shared with the user's handlers, the matcher is theirs too: it may not change.
    const isUsable = (found: Handler): boolean =>
      found.entry.parent === list && (own(found) === found.entry || found.matcher === matcher);
    return [ours, ours.findIndex(isUsable)];
  };

  /** Removes our handlers but the `keep`th, last first, so that the earlier ones stay in place. */
  const prune = (text: string, copies: number, keep = -1): string => {
    if (copies > MAX_COPIES) {
      throw new Refusal("copies", `has over ${MAX_COPIES} copies of our entry`, {
        fix: "Delete them",
      });
    }
    for (let at = copies - 1; at >= 0; at--) {
      if (at !== keep) text = removeHandler(text, ourHandlers(text, keys)[at], Boolean(hook.trust));
    }
    return text;
  };

  return {
    where: keys.join("."),
    holds: (text) => findCommand(text) !== undefined,

    show: (text) =>
      ourHandlers(text, keys).map((found) => {
        const isShown = (key: string): boolean =>
          key === "matcher"
            ? OUR_MATCHER.test(String(found.matcher))
            : /^\d*$/.test(key) || FIELDS.includes(key);
        return JSON.stringify(valueOf(own(found)), (key, value) => isShown(key) ? value : "…", 2);
      }).join("\n"),

    drift(text) {
      const parsed = parseJson(text);
      const [ours, at] = survey(parsed);
      const found = ours[at] ?? ours[0];
      if (!found) return { drift: "missing", works: false };
      const edits = Object.entries(valueOf(found.node)).filter(([key, value]) =>
        ![...COMMAND_FIELDS, "matcher", "shell"].includes(key) && value !== handler[key]
      );
      const hasOurMatcher = OUR_MATCHER.test(String(found.matcher));
      const isIntact = hasOurMatcher && edits.length === 0;
      const onlyWaitsLonger = edits.every(([key, value]) =>
        typeof value === "number" && value > Number(handler[key])
      );
      const callsShim = found.commands.some((command) =>
        command === (handler.command ?? handler.bash)
      );
      const works = hasOurMatcher && onlyWaitsLonger && callsShim &&
        found.entry.parent === nodeAt(parsed, keys);
      return { drift: ours.length > 1 ? "duplicated" : isIntact ? "out of date" : "edited", works };
    },

    add({ text, linked }) {
      text ??= linked ? `${root}\n` : "";
      const parsed = checkAccepted(text, keys, hook.dialect);
      const [ours, keep] = survey(parsed);
      if (ours.length === 1 && keep === 0 && isCurrent(ours[0])) return text;
      if (hook.dropIn && ours.length === 0 && !isBare(parsed)) throw notOurs();
      if (!parsed) text += (/\/\/.*$/.test(text) ? lineEnding(text) : "") + ourRoot(text);
      text = prune(text, ours.length, keep);
      const [kept] = ourHandlers(text, keys);
      if (!kept) return append(text, keys, entry);
      return isCurrent(kept)
        ? text
        : replaceItem(text, withoutComment(text, own(kept)), wantedFor(kept));
    },

    remove({ text, linked }) {
      const rest = prune(text, ourHandlers(text, keys).length);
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

/** A part of ours that is about to go, unless the user wrote into it. */
function withoutComment(text: string, node: Node): Node {
  if (!hasComment(text, node)) return node;
  throw new Refusal("foreign-text", "has a comment inside our entry", {
    line: lineAt(text, node.offset),
    fix: "Move the comment out of the entry",
  });
}

function append(text: string, keys: string[], entry: unknown): string {
  let container = parseJson(text)!;
  for (const [at, key] of keys.entries()) {
    const next = member(container, key);
    const value = keys.slice(at + 1).reduceRight<unknown>((inner, name) => ({ [name]: inner }), [
      entry,
    ]);
    if (!next) return appendItem(text, container, value, key);
    if (next.type === "null") return replaceItem(text, next, value);
    container = next;
  }
  return appendItem(text, container, entry);
}

function removeHandler(text: string, handler: Handler, keepPositions: boolean): string {
  const ours = withoutComment(text, own(handler));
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
    const [first] = members(property.parent, property.children![0].value);
    if (first !== item.parent || hasComment(text, property, ours)) break;
    item = property;
  }
  return removeItem(text, item);
}
