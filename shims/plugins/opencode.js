import { feedback, quietly, Scripts, withNote } from "./feedback.js";

export default {
  id: "cartographer-findings",
  setup: quietly(async (ctx) => {
    const scripts = new Scripts();
    // A script's calls carry the id of the `execute` around them.
    const callOf = (event) => `${event.sessionID} ${event.id}`;

    const before = (event) => {
      if (event.tool === "execute") scripts.open(callOf(event));
    };
    const after = async (event) => {
      const { tool, status, result } = event;
      let note = tool === "execute" ? scripts.close(callOf(event)) : "";
      if (status !== "completed") return;
      if (tool !== "execute") {
        note = await feedback(tool, result.content ?? result.output);
        if (scripts.hold(callOf(event), note)) return;
      }
      if (!note) return;
      if (Array.isArray(result.content)) result.content = withNote(result.content, note);
      else result.output = withNote(result.output, note);
    };

    await ctx.tool.hook("execute.after", quietly(after));
    await ctx.tool.hook("execute.before", quietly(before));
  }),
};
