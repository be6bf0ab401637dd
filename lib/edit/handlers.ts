// Reading a list of hooks, in the layout that most clients took over from Claude Code.
import { items, member, members, type Node } from "./json_text.ts";

export const COMMAND_FIELDS = ["command", "commandWindows", "bash", "powershell"];

/** One handler in a list of hooks. */
export interface Handler {
  node: Node;
  /** Its entry in the list: a group of handlers, or the handler itself. */
  entry: Node;
  /** Its commands, of which it can have one for each platform. */
  commands: string[];
  matcher: unknown;
  isOurs: boolean;
}

/** Where a list is in a file, and how to know our handler in it. */
export interface ListAddress {
  keys: string[];
  isOurCommand(command: string): boolean;
}

/** Every handler of the list, and of any that a later duplicate of a key hides. */
export function handlersIn(root: Node | undefined, { keys, isOurCommand }: ListAddress): Handler[] {
  let lists = root ? [root] : [];
  for (const key of keys) lists = lists.flatMap((node) => members(node, key));

  return lists.flatMap(items).flatMap((entry) => {
    const group = member(entry, "hooks");
    const matcher = member(entry, "matcher")?.value;
    return (group ? items(group) : [entry]).map((node) => {
      const commands = commandsOf(node);
      const isOurs = commands.length > 0 && commands.every(isOurCommand);
      return { node, entry, commands, matcher, isOurs };
    });
  });
}

function commandsOf(handler: Node): string[] {
  return COMMAND_FIELDS.flatMap((key) => members(handler, key)).map(({ value }) => String(value));
}
