import { CONFIG_FILE } from "../base/names.ts";
import type { Config } from "../config/load.ts";
import { decide, type Silence } from "../hook/decide.ts";
import { readSavedResult } from "../hook/saved_result.ts";
import { inert } from "../note/inert.ts";
import { cause } from "../system/files.ts";
import { readInput } from "../system/io.ts";
import { wrap } from "./text.ts";

const REASONS: Record<Silence, string> = {
  "other tool":
    `TOOL is not a write tool. To make it one, add it to write_findings_tools in ~/${CONFIG_FILE}.`,
  "failed": "TOOL was rejected, and the model sees that error itself.",
  "clean": "the response of TOOL has no findings.",
  "muted": `each finding of TOOL is of a check in write_findings_mute in ~/${CONFIG_FILE}.`,
  "unreadable":
    "this is not a whole payload of a client that is served, or its result cannot be read.",
};

/** The hook's own decision on the payload in `file`, or on standard input, as text and as data. */
export async function explain(
  file: string | undefined,
  config: Config,
): Promise<[string, unknown]> {
  let input: string;
  try {
    input = await readInput(file === "-" ? undefined : file);
  } catch (error) {
    throw new Error(`${file}: cannot be read: ${cause(error)}`);
  }
  const decision = decide(input, config, readSavedResult);
  if (!("silent" in decision)) {
    const { tool, note } = decision;
    const findings = decision.findings.map(({ others, ...texts }) => ({ ...texts, ...others }));
    return [note, { tool, findings, note }];
  }
  const { silent, tool = "" } = decision;
  return [wrap(`No note (${silent}): ${REASONS[silent].replace("TOOL", () => inert(tool, 160))}`), {
    silent,
  }];
}
