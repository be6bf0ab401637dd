// `explain`: the hook's own decision on one payload.
import { CONFIG_FILE } from "../base/names.ts";
import { loadConfig } from "../config/load.ts";
import { decide, type Silent } from "../hook/decide.ts";
import { readSavedResult } from "../hook/saved_result.ts";
import { inert } from "../note/inert.ts";
import { cause } from "../system/files.ts";
import { readInput } from "../system/io.ts";
import { thisMachine } from "../system/places.ts";
import { type Output, wrap } from "./text.ts";

/** Opened by name, it would fail on a socket, and Deno 2 would refuse it. */
const STANDARD_INPUT = ["-", "/dev/stdin", "/dev/fd/0"];
const NO_PAYLOAD = `this is not a whole payload of a client that is served.
If it is a server's response, wrap it like this:
{"tool_name": "concept_write", "tool_response": RESPONSE}`;

export async function explain(file = "-"): Promise<Output> {
  const config = await loadConfig(thisMachine());
  const decision = decide(await read(file), config, readSavedResult);
  if ("silent" in decision) {
    const { silent } = decision;
    return {
      text: wrap(`No note (${silent}): ${reasonFor(decision)}`),
      data: { silent },
      ok: true,
    };
  }
  const { tool, note } = decision;
  const findings = decision.findings.map(({ others, ...texts }) => ({ ...texts, ...others }));
  return { text: note, data: { tool, findings, note }, ok: true };
}

async function read(file: string): Promise<string> {
  try {
    return await readInput(STANDARD_INPUT.includes(file) ? undefined : file);
  } catch (error) {
    throw new Error(`${file}: cannot be read: ${cause(error)}`);
  }
}

function reasonFor({ silent, tool: name = "" }: Silent): string {
  const tool = inert(name, 160);
  switch (silent) {
    case "other tool":
      return `${tool} is not a write tool. To make it one, add it to write_findings_tools in ~/${CONFIG_FILE}.`;
    case "failed":
      return `${tool} was rejected, and the model sees that error itself.`;
    case "clean":
      return `the response of ${tool} has no findings.`;
    case "muted":
      return `each finding of ${tool} is of a check in write_findings_mute in ~/${CONFIG_FILE}.`;
    case "unreadable":
      return tool
        ? `the result of ${tool} is missing, cut off, or in a file that is gone.`
        : NO_PAYLOAD;
  }
}
