// Each client's envelope. A rule about one of them stands in its branch, and applies to no other.
import { isRecord } from "../base/record.ts";

/** A tool call, out of its envelope. */
export interface Call {
  /** The tool as the client called it. */
  tool: string;
  /** The server's own name for it, where the client says. */
  exactTool?: string;
  failed: boolean;
  response: unknown;
  notice?: Notice;
}

/** A client's word that it saved a large result to a file. A server can forge one. */
export interface Notice {
  file: string;
  /** Where that client keeps such files: up from the session's transcript, or the temp folder. */
  folder: string | { temp: true };
  /** What the file's path inside that folder looks like. */
  name: RegExp;
}

/** Words that only a notice has, as an extended pattern for the shim's text test. */
export const NOTICE_WORDS =
  '"(Error: result \\(|Output too large to|Tool output was too large)|The full result is saved to';

/** Undefined for a payload that names no tool, or whose sender is not served. */
export function unwrap(payload: Record<string, unknown>): Call | undefined {
  const tool = payload.tool_name ?? payload.toolName;
  if (typeof tool !== "string") return;
  const response = payload.tool_response;
  const copilot = payload.toolResult ?? payload.tool_result;
  const transcript = typeof payload.transcript_path === "string" ? payload.transcript_path : "";
  const exact = isRecord(payload.mcp_context) ? payload.mcp_context.tool_name : undefined;
  const call = { tool, exactTool: typeof exact === "string" ? exact : undefined, failed: false };

  // Copilot CLI, in either of its spellings.
  if (isRecord(copilot) && response === undefined) {
    const text = copilot.textResultForLlm ?? copilot.text_result_for_llm;
    const start = /^Output too large to read at once .{1,99} Saved to: (.+)/;
    return {
      ...call,
      failed: text !== undefined &&
        (copilot.resultType ?? copilot.result_type ?? "success") !== "success",
      response: text ?? copilot,
      notice: noticeIn(text, start, { temp: true }, /^\d+-copilot-tool-output-[^/]+\.txt$/),
    };
  }

  // Gemini CLI and Qwen Code. `llmContent` is a second copy, wrapped in tags or cut short.
  if (isRecord(response) && (response.llmContent ?? response.returnDisplay) !== undefined) {
    const { llmContent, returnDisplay, error } = response;
    const isWhole = typeof returnDisplay === "string" && returnDisplay.includes("findings");
    const [first] = [llmContent].flat();
    const start = /^Tool output was too large .{1,99}\nThe full output has been saved to: (.+)/;
    const folder = payload.hook_event_name === "AfterTool" ? "" : up(transcript, 4);
    return {
      ...call,
      failed: Boolean(error),
      response: isWhole ? returnDisplay : llmContent ?? returnDisplay,
      notice: noticeIn(isRecord(first) ? first.text : first, start, folder, /^tmp\/.+\.output$/),
    };
  }

  if (typeof response === "string") {
    // VS Code loads Claude Code's and Copilot's hooks, and takes exit 2 for a blocked call.
    if (payload.timestamp && /^mcp_[^_]/.test(tool) && !payload.permission_mode) return;
    const droid = up(transcript, 3);
    const notice = droid.endsWith(".factory")
      ? noticeIn(
        response.slice(-REACH),
        /The full result is saved to\s(.{1,4096}?\.log)\.(?:\s.{0,999})?\s*(?:<\/[\w-]+>\s*)?$/,
        droid,
        /^artifacts\/tool-outputs\/[^/]+$/,
      )
      : noticeIn( // Claude Code
        response,
        /^Error: result \(.{1,99}\) exceeds .{1,99} has been saved to (.+)\.(?:\n|$)/,
        transcript.endsWith(".jsonl") ? transcript.slice(0, -".jsonl".length) : "",
        /^tool-results\/[^/]+$/,
      );
    return { ...call, response, notice };
  }

  // The events for a rejected call have `error` in place of a response.
  return { ...call, failed: response === undefined && Boolean(payload.error), response };
}

/** A notice stands within this many characters of the start or the end of its text. */
const REACH = 6000;

function noticeIn(
  text: unknown,
  words: RegExp,
  folder: Notice["folder"],
  name: RegExp,
): Notice | undefined {
  if (typeof text !== "string" || !folder) return;
  const start = text.slice(0, REACH);
  const file = start.includes("aved to") && words.exec(start)?.[1];
  return file ? { file, folder, name } : undefined;
}

function up(path: string, levels: number): string {
  return path.split(path.startsWith("/") ? "/" : /[\\/]/).slice(0, -levels).join("/");
}
