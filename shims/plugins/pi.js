import { feedback, quietly, Scripts, withNote } from "./feedback.js";

export default function (pi) {
  const scripts = new Scripts();

  const onResult = async (event) => {
    const { toolCallId, parentToolCallId, content, structuredContent, details } = event;
    let note = scripts.close(toolCallId);
    if (!note && !event.isError) {
      // Pi cuts `content` and long names short; `structuredContent` and `details.tool` are whole.
      note = await feedback(details?.tool ?? event.toolName, structuredContent ?? content);
    }
    if (!note) return;
    if (!parentToolCallId) return { content: withNote(content, note), structuredContent };
    if (!scripts.hold(parentToolCallId, note)) {
      scripts.open(parentToolCallId);
      scripts.hold(parentToolCallId, note);
    }
  };

  pi.on("tool_result", quietly(onResult));
}
