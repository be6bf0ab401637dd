import { type Answer, CHANNELS, isChannel } from "./channels.ts";
import { findingsIn } from "./findings.ts";
import { isRecord, jsonValues } from "./json_values.ts";
import { composeMessage } from "./message.ts";
import { readSavedResult } from "./saved_result.ts";
import { readStdin, writeAll } from "./stdio.ts";
import { toolPattern, WRITE_TOOLS } from "./tools.ts";

/** Runs `hook ARGS` on standard input and returns the exit code. Every failure is silence and 0. */
export async function runHook(args: string[]): Promise<number> {
  try {
    const reply = answer(args, await readStdin());
    if (!reply) return 0;
    writeAll(Deno[reply.stream], reply.text);
    return reply.code;
  } catch {
    return 0;
  }
}

/** What `hook ARGS` says about one payload, if anything. */
export function answer([hook, ...args]: string[], input: string): Answer | undefined {
  let channel = "stderr";
  const extraTools: string[] = [];
  const words = args.flatMap((arg) => arg.split("="));
  for (let at = 0; at < words.length; at += 2) {
    if (words[at] === "--channel") channel = words[at + 1];
    else if (words[at] === "--tool" && words[at + 1]) extraTools.push(words[at + 1]);
    else return;
  }
  if (hook !== "write-findings" || !isChannel(channel)) return;
  const message = feedback(input, extraTools);
  return message ? CHANNELS[channel](message) : undefined;
}

/** Each rule looks at one client's envelope alone: the same keys mean other things further in. */
function isFailure(payload: Record<string, unknown>): boolean {
  const [copilot, gemini] = [payload.toolResult ?? payload.tool_result, payload.tool_response];
  if (isRecord(copilot)) {
    return (copilot.resultType ?? copilot.result_type ?? "success") !== "success";
  }
  return isRecord(gemini) && "llmContent" in gemini && Boolean(gemini.error);
}

function feedback(input: string, extraTools: string[]): string | undefined {
  const [first] = jsonValues(input, { misses: 1 });
  const payload = first?.value;
  if (!isRecord(payload) || isFailure(payload)) return;

  const exactName = isRecord(payload.mcp_context) ? payload.mcp_context.tool_name : undefined;
  const name = exactName ?? payload.tool_name ?? payload.toolName;
  const tool = typeof name === "string" && new RegExp(toolPattern(extraTools)).exec(name)?.[1];
  if (!tool) return;

  const findings = findingsIn(
    payload.tool_response ?? payload.toolResult ?? payload.tool_result,
    (text) => readSavedResult(text, String(payload.transcript_path ?? "")),
  );
  if (findings.length === 0) return;
  return composeMessage(tool, findings, WRITE_TOOLS.includes(tool));
}
