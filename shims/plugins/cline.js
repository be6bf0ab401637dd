// @ts-check
/** @import * as Api from "./events.d.ts" */
import { feedback, quietly } from "./feedback.js";

/** @param {Api.ClineCall} call */
async function afterTool({ toolCall, result }) {
  if (result.isError || result.output.isError) return;
  const { note } = await feedback(toolCall.toolName, result.output);
  if (note) return { appendContext: note };
}

export default {
  name: "cartographer-findings",
  manifest: { capabilities: ["hooks"] },
  hooks: { afterTool: quietly(afterTool) },
};
