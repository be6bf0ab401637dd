// Each client's envelope. A rule about one of them stands in its function, and applies to no other.
import { isRecord, valueAt } from "../base/record.ts";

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

type Payload = Record<string, unknown>;
/** What an envelope says of the call's outcome. */
type Outcome = Pick<Call, "failed" | "response" | "notice">;

/** How one client words its notice, and where it keeps the file. Group 1 of `words` is the path. */
type NoticeForm = Omit<Notice, "file"> & { words: RegExp };

/** A notice stands within this many characters of the start or the end of its text. */
const REACH = 6000;

/** Undefined for a payload that names no tool, or whose sender is not served. */
export function unwrap(payload: Payload): Call | undefined {
  const tool = payload.tool_name ?? payload.toolName;
  if (typeof tool !== "string" || isFromVsCode(payload, tool)) return undefined;
  const exact = valueAt(payload, ["mcp_context", "tool_name"]);
  const outcome = fromCopilot(payload) ?? fromGeminiOrQwen(payload) ?? fromDroid(payload) ??
    fromClaudeOrAnother(payload);
  return { tool, exactTool: typeof exact === "string" ? exact : undefined, ...outcome };
}

/** VS Code loads Claude Code's and Copilot's hooks, and takes exit 2 for a blocked call. */
function isFromVsCode(
  { tool_response, timestamp, permission_mode }: Payload,
  tool: string,
): boolean {
  return typeof tool_response === "string" && Boolean(timestamp) && !permission_mode &&
    /^mcp_[^_]/.test(tool);
}

/** Copilot CLI has two spellings of each key. */
function fromCopilot(payload: Payload): Outcome | undefined {
  const result = payload.toolResult ?? payload.tool_result;
  if (!isRecord(result) || payload.tool_response !== undefined) return undefined;
  const text = result.textResultForLlm ?? result.text_result_for_llm;
  const type = result.resultType ?? result.result_type ?? "success";
  const notice = noticeIn(text, {
    words: /^Output too large to read at once .{1,99} Saved to: (.+)/,
    folder: { temp: true },
    name: /^\d+-copilot-tool-output-[^/]+\.txt$/,
  });
  return { failed: text !== undefined && type !== "success", response: text ?? result, notice };
}

/** `llmContent` is a second copy of the result, wrapped in tags or cut short. */
function fromGeminiOrQwen(payload: Payload): Outcome | undefined {
  if (!isRecord(payload.tool_response)) return undefined;
  const { llmContent, returnDisplay, error } = payload.tool_response;
  const isWhole = typeof returnDisplay === "string" && returnDisplay.includes("findings");
  const response = isWhole ? returnDisplay : llmContent ?? returnDisplay;
  if (response === undefined) return undefined;
  // Only Qwen Code saves a result before the hook runs.
  if (payload.hook_event_name === "AfterTool") return { failed: Boolean(error), response };

  const [first] = [llmContent].flat();
  const notice = noticeIn(isRecord(first) ? first.text : first, {
    words: /^Tool output was too large .{1,99}\nThe full output has been saved to: (.+)/,
    folder: up(transcriptOf(payload), 4),
    name: /^tmp\/.+\.output$/,
  });
  return { failed: Boolean(error), response, notice };
}

/** Droid's envelope differs from Claude Code's only in where its transcript is. */
function fromDroid(payload: Payload): Outcome | undefined {
  const response = payload.tool_response;
  const folder = up(transcriptOf(payload), 3);
  if (typeof response !== "string" || !folder.endsWith(".factory")) return undefined;
  const notice = noticeIn(response.slice(-REACH), {
    words: /The full result is saved to\s(.{1,4096}?\.log)\.(?:\s.{0,999})?\s*(?:<\/[\w-]+>\s*)?$/,
    folder,
    name: /^artifacts\/tool-outputs\/[^/]+$/,
  });
  return { failed: false, response, notice };
}

/** The events for a rejected call have `error` in place of a response. */
function fromClaudeOrAnother(payload: Payload): Outcome {
  const response = payload.tool_response;
  const transcript = transcriptOf(payload);
  const notice = noticeIn(response, {
    words: /^Error: result \(.{1,99}\) exceeds .{1,99} has been saved to (.+)\.(?:\n|$)/,
    folder: transcript.endsWith(".jsonl") ? transcript.slice(0, -".jsonl".length) : "",
    name: /^tool-results\/[^/]+$/,
  });
  return { failed: response === undefined && Boolean(payload.error), response, notice };
}

function noticeIn(text: unknown, { words, folder, name }: NoticeForm): Notice | undefined {
  if (typeof text !== "string" || !folder) return undefined;
  const file = words.exec(text.slice(0, REACH))?.[1];
  return file ? { file, folder, name } : undefined;
}

function transcriptOf({ transcript_path }: Payload): string {
  return typeof transcript_path === "string" ? transcript_path : "";
}

function up(path: string, levels: number): string {
  return path.split(path.startsWith("/") ? "/" : /[\\/]/).slice(0, -levels).join("/");
}
