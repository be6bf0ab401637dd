import { feedback, quietly } from "./feedback.js";

export default {
  name: "cartographer-findings",
  manifest: { capabilities: ["hooks"] },
  hooks: {
    afterTool: quietly(async ({ toolCall, result }) => {
      if (result.isError || result.output.isError) return;
      const note = await feedback(toolCall.toolName, result.output);
      if (note) return { appendContext: note };
    }),
  },
};
