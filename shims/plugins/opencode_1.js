import { feedback, quietly, Scripts, withNote } from "./feedback.js";

export default {
  id: "cartographer-findings",
  server() {
    const scripts = new Scripts();
    // In code mode, the calls of `call_0` are `call_0/1` and so on.
    const callOf = ({ sessionID, callID }) => `${sessionID} ${callID?.replace(/\/\d+$/, "")}`;

    return {
      "tool.execute.before": quietly((call) => {
        if (call.tool === "execute") scripts.open(callOf(call));
      }),
      "tool.execute.after": quietly(async (call, result) => {
        if (call.tool === "execute") {
          const notes = scripts.close(callOf(call));
          if (notes) result.output = withNote(result.output, notes);
          return;
        }
        const note = await feedback(call.tool, result);
        if (note && !scripts.hold(callOf(call), note)) {
          result.content = withNote(result.content, note);
        }
      }),
      // A script that throws gets no `after`.
      event: quietly(({ event }) => {
        const part = event.properties?.part;
        if (part?.tool === "execute" && part.state.status === "error") scripts.close(callOf(part));
      }),
    };
  },
};
