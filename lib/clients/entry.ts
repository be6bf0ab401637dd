// Our entry in the settings of a client that has a command hook.
import type { Edit } from "../edit/edit.ts";
import { type Handler, handlersIn } from "../edit/handlers.ts";
import { hookList } from "../edit/hook_list.ts";
import { parseIfValid } from "../edit/json_text.ts";
import { isToolPattern, toolPattern } from "../note/tools.ts";
import type { CommandHook } from "./client.ts";
import { isOurCommand } from "./command.ts";

/** The editor of `handler`'s entry in the list at `keys`. */
export function entryEdit(
  hook: CommandHook,
  keys: string[],
  handler: Record<string, unknown>,
  extraTools: string[],
): Edit {
  return hookList({
    keys,
    handler,
    matcher: toolPattern(extraTools),
    isOurCommand,
    isOurMatcher: isToolPattern,
    dialect: hook.dialect,
    header: hook.header,
    keepsPositions: hook.trustsByPosition ?? false,
  });
}

/** The handlers in the list at `keys`; none if `text` is not valid. */
export function handlersOf(text: string | undefined, keys: string[]): Handler[] {
  return handlersIn(parseIfValid(text), { keys, isOurCommand });
}
