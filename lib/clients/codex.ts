// How Codex records what the user trusts, read from the value of its `config.toml`.
import { createHash } from "node:crypto";
import { canonicalJson, valueAt } from "../base/record.ts";
import type { Handler } from "../edit/hook_list.ts";
import { valueOf } from "../edit/json_text.ts";

/** Compares the hash that Codex stored at approval with that of `handler` in `file` as it is now. */
export function approval(
  config: unknown,
  file: string,
  handler: Handler,
  windows: boolean,
): "trusted" | "untrusted" | "disabled" {
  const [group, index] = [handler.entry, handler.node].map((node) =>
    node.parent!.children!.indexOf(node)
  );
  const state = valueAt(config, ["hooks", "state", `${file}:post_tool_use:${group}:${index}`]);

  // Only this platform's command is hashed.
  const { commandWindows, ...fields } = valueOf(handler.node);
  const identity = canonicalJson({
    event_name: "post_tool_use",
    matcher: handler.matcher,
    hooks: [{
      async: false,
      timeout: 600,
      ...fields,
      command: windows && commandWindows || fields.command,
    }],
  });
  const hash = createHash("sha256").update(identity).digest("hex");
  if (valueAt(state, ["trusted_hash"]) !== `sha256:${hash}`) return "untrusted";
  return valueAt(state, ["enabled"]) === false ? "disabled" : "trusted";
}

/** Of the folders from the current one up to the project's root, those whose settings Codex loads. */
export function trustedFolders(config: unknown, folders: string[]): string[] {
  const level = (folder: string): unknown => valueAt(config, ["projects", folder, "trust_level"]);
  return folders.filter((folder) => (level(folder) ?? level(folders.at(-1)!)) === "trusted");
}

/** Whether the config has hooks of its own, beside which `hooks.json` makes Codex warn. */
export function hasOwnHooks(config: unknown): boolean {
  return Object.values(valueAt(config, ["hooks"]) ?? {}).some((list) =>
    Array.isArray(list) && list.length > 0
  );
}
