import type { Channel } from "../hook/channels.ts";

/**
 * A path as declarations write it. It starts with `~/`, `$VARIABLE`, or `./` for the current
 * project; any other is inside the client's config folder.
 */
export type Place = string;

/** Everything that is particular to one agent client. */
export interface Client {
  id: string;
  name: string;
  program: string;
  /** Where to look for the program after PATH. */
  programFolder?: Place;
  /** Variables to point at a scratch folder, so that `--version` leaves no files behind. */
  scratch?: string[];
  /** The config folder: the first of these whose variable is set. */
  folder: Place[];
  probed: string;
  /** The versions that this declaration is for. */
  range: string;
  /** Whether to install only on a version in `range`. */
  gated?: boolean;
  /** Why the user has to ask for this client, if so. */
  offByDefault?: string;
  hook: CommandHook | Plugin;
  instructions: Instructions;
  switches?: Switch[];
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
  /** The handler's fields beside its command. */
  fields: Record<string, string | number>;
  /** The shell that runs it on Windows, and fields that ask for that shell. */
  windows: { shell: Shell; fields?: Record<string, string> };
  /** Set for a file of our own whose entries are handlers, with the command under its shell. */
  dropIn?: { header: Record<string, number> };
  /** Files whose own list would hide ours. The first that exists takes our entry, if it has one. */
  hiddenBy?: HookList[];
  /** The file that records the user's approval of each hook, by its position in the list. */
  trust?: Place;
  /** Whether an identical command in two files runs only once. */
  dedupes?: boolean;
  dialect: Dialect;
}

export type Shell = "bash" | "powershell";

/** What the client accepts in its file. On anything else, it ignores the whole file or stops. */
export interface Dialect {
  comments: boolean;
  byteOrderMark: boolean;
  /** JSON types of top-level keys. */
  types?: Record<string, string>;
  /** Whether keys outside `types`, and handlers without a command, are refused. */
  strict?: boolean;
}

/** A generated plugin, for a client that has no suitable command hook. */
export interface Plugin {
  kind: "plugin";
  file: Place;
  source: "opencode" | "opencode_1" | "pi" | "cline";
}

/** A drop-in file of our own, or a marked block in the file that the client loads. */
export type Instructions = { dropIn: Place } | {
  /** The client loads the first of these that is there. */
  loads: Place[];
  /** The one to create when none is. */
  create: Place;
};

/** A setting that silences the hook. */
export interface Switch {
  /** The first of these files, JSON or TOML, that has the key decides. */
  files: Place[];
  keys: string[];
  /** The value that silences it; in a list, the member that does. */
  off: boolean | string;
}
