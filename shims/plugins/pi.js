// @ts-check
/** @import * as Api from "./events.d.ts" */
import { blocksWith, feedback, quietly, Scripts, WRITE_TOOL } from "./feedback.js";

/** @param {Api.PiEvent} event @param {Api.PiContext} [context] */
async function noteOnCall({ toolName, content, structuredContent, details, isError }, context) {
  if (isError) return "";
  // Pi cuts `content` and long names short; `structuredContent` and `details` are whole.
  const isCut = details?.tool && !WRITE_TOOL.test(toolName);
  const name = isCut ? `mcp__${details.server}__${details.tool}` : toolName;
  const { note, headline } = await feedback(name, structuredContent ?? content);
  if (note && context?.hasUI) quietly(() => context.ui.notify(headline, "info"))();
  return note;
}

/** @param {Api.Pi} pi */
export default function (pi) {
  const scripts = new Scripts();

  /** @param {Api.PiEvent} event @param {Api.PiContext} [context] */
  const onResult = async (event, context) => {
    const { toolCallId, parentToolCallId, content, structuredContent } = event;
    const note = scripts.close(toolCallId) || await noteOnCall(event, context);
    if (!note) return;
    if (!parentToolCallId) return { content: blocksWith(content, note), structuredContent };
    scripts.open(parentToolCallId);
    scripts.hold(parentToolCallId, note);
  };

  pi.on("tool_result", quietly(onResult));
}
