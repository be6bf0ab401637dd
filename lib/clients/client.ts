import type { Channel } from "./channels.ts";

/**
 * A path as declarations write it. It starts with `~/`, `$VARIABLE`, `./` for the current project
 * or `@/` for the client's system folder; any other is inside the config folder. Of `a|b`, the
 * first counts whose variable is set. A last part of `*.json` is each such file, the last first.
 */
export type Place = string;

export type Os = "linux" | "darwin" | "windows";

/** Everything that is particular to one agent client. */
export interface Client {
  id: string;
  name: string;
  program: string;
  /** Where to look for the program after PATH. */
  programFolder?: Place;
  /** Variables to point at a scratch folder, so that `--version` leaves no files behind. */
  scratch?: string[];
  /** The config folder. */
  folder: Place;
  /** Another program's names in that folder, and those of both. They do not show this client. */
  sharedWith?: { own: RegExp; both: string[] };
  /** Where an administrator's settings are. */
  system?: Record<Os, string>;
  probed: string;
  /** The versions that this declaration is for: `>=X.Y.Z`, and perhaps ` <MAJOR`. */
  range: string;
  /** Whether to install only on a version in `range`. */
  gated?: boolean;
  /** Why the user has to ask for this client, if so. */
  offByDefault?: string;
  hook: CommandHook | Plugin;
  instructions: Instructions;
  switches?: Switch[];
  validation?: Validation;
  /** Other files, and folders of them, from which the client loads hooks. */
  alsoLoads?: Place[];
  /** The Go client's registration and shim folder, where it has a command hook for this client. */
  goClient?: { file: Place; shimFolder: Place };
  limits: string[];
}

/** A list of hooks in a JSON file. */
export interface HookList {
  file: Place;
  keys: string[];
}

/** A command that the client runs after a tool call. */
export interface CommandHook extends HookList {
  kind: "command";
  channel: Channel;
  /** The handler's fields, beside its command. */
  fields: Record<string, string | number>;
  /** `account` is the shell in the user's account record. */
  posix: Platform<"sh" | "bash" | "account">;
  /** With a `field` of its own, one handler has the commands of both platforms. */
  windows: Platform<"powershell" | "cmd">;
  /** Set for a file of our own whose entries are handlers. */
  dropIn?: { header: Record<string, number> };
  /** Files whose own list would hide ours. The first that exists takes our entry, if it has one. */
  hiddenBy?: HookList[];
  /** The file that records the user's approval of each hook, by its position in the list. */
  trust?: Place;
  /** Whether an identical command in two files runs only once. */
  dedupes?: boolean;
  dialect: Dialect;
}

/** How a client runs a command on one platform. */
export interface Platform<Shell> {
  shell: Shell;
  /** The handler's field for the command, if not `command`. */
  field?: string;
  /** Further fields of the handler. */
  fields?: Record<string, string>;
}

export type Syntax = "sh" | "powershell" | "cmd";

/** What the client accepts in its file. On anything else, it ignores the whole file or stops. */
export interface Dialect {
  comments: boolean;
  byteOrderMark: boolean;
  /** For a strict client, the top-level keys and their types. A handler then needs a command. */
  only?: Record<string, string>;
}

/** For a client that drops its whole settings file over one invalid value. */
export interface Validation {
  /** Common keys, each with its JSON type or its values. */
  known: Record<string, string | string[]>;
}

/** A generated plugin, for a client that has no suitable command hook. */
export interface Plugin {
  kind: "plugin";
  file: Place;
  source: "opencode" | "pi" | "cline";
}

/** A drop-in file of our own, or a marked block in the file that the client loads. */
export type Instructions = {
  dropIn: Place;
  /** The user's files that it loads as well. With our block in one, the drop-in would be a repeat. */
  alsoReads: Place[];
} | {
  /** The client loads the first of these that is there. */
  loads: Place[];
  /** The one to create when none is. */
  create: Place;
};

/** A setting that silences the hook. The variable decides, or else the first file with a key. */
export interface Switch {
  variable?: string;
  /** JSON or TOML. */
  files: Place[];
  /** One setting's spellings, with dots between the levels. */
  keys: string[];
  /** The values that silence it; in a list, the members that do. */
  off: (boolean | string)[];
  /** In a list, the members that undo an earlier one of those. */
  on?: string[];
  /** Whether a hook in one of those files still runs. */
  sparesManaged?: boolean;
  except?: Os;
}

/** In `off`, the path of the hook's own file. */
export const OUR_FILE = "<our file>";
