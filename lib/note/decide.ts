import { type Notice, unwrap } from "../clients/wire.ts";
import { type Finding, findingsIn } from "./findings.ts";
import { inert } from "./inert.ts";
import { leadingObject } from "./json_values.ts";
import { noteFor } from "./message.ts";
import { toolPattern, WRITE_TOOLS } from "./tools.ts";

export type Silence = "other tool" | "failed" | "clean" | "muted" | "unreadable";

/** What becomes of one payload. The channels, the log and `explain` only render this. */
export type Decision =
  | { tool: string; findings: Finding[]; model: string; human: string }
  | { tool?: string; findings?: Finding[]; silent: Silence };

/** The part of the config that bears on a note. */
export interface Rules {
  extraTools: string[];
  /** Checks, in lower case. */
  mute: string[];
}

/** `readSaved` gives the result that a client put into a file, if it may be read. */
export function decide(
  input: string,
  { extraTools, mute }: Rules,
  readSaved: (notice: Notice) => string | undefined,
): Decision {
  const payload = leadingObject(input);
  const call = payload && unwrap(payload);
  if (!call) return { silent: "unreadable" };
  const { tool, exactTool, failed, response, notice } = call;
  const listed = new RegExp(toolPattern(extraTools)).exec(exactTool ?? tool)?.[1];
  if (!listed) return { tool, silent: "other tool" };
  if (failed) return { tool, silent: "failed" };

  const saved = notice && readSaved(notice);
  const { findings: all, otherwise } = findingsIn(saved ?? response);
  if (all.length === 0) {
    const isLost = saved === undefined && (notice || response === undefined);
    return { tool, silent: isLost ? "unreadable" : otherwise };
  }
  const findings = mute.length
    ? all.filter(({ check }) => !mute.includes(check.toLowerCase()))
    : all;
  if (findings.length === 0) return { tool, findings: all, silent: "muted" };

  const count = `${findings.length} finding${findings.length === 1 ? "" : "s"}`;
  return {
    tool,
    findings,
    model: noteFor(tool, findings, WRITE_TOOLS.includes(listed)),
    human: `cartographer: ${count} after ${inert(listed, 128)}`,
  };
}
