// @ts-check
/** @import * as Api from "./events.d.ts" */
import { blocksWith, feedback, quietly, Scripts, textWith } from "./feedback.js";

// OpenCode 1 and Kilo can load this file from several folders. The first copy answers.
/** @type {WeakSet<object>} */
const answered = Object(globalThis)[Symbol.for("cartographer-findings")] ??= new WeakSet();

// OpenCode 2.
/** @param {Api.OpenCodeContext} context */
async function setup(context) {
  const scripts = new Scripts();
  // A script's calls carry the id of the `execute` around them.
  /** @param {Api.OpenCodeEvent} event */
  const callOf = (event) => `${event.sessionID} ${event.id}`;

  // The note on a direct call. One on a script's call is held for the end of that script.
  /** @param {Api.OpenCodeEvent} event */
  const noteOnCall = async (event) => {
    if (event.status !== "completed") return "";
    const { note } = await feedback(event.tool, event.result.content ?? event.result.output);
    return scripts.hold(callOf(event), note) ? "" : note;
  };

  /** @param {Api.OpenCodeEvent} event */
  const after = async (event) => {
    const { status, result } = event;
    const note = event.tool === "execute" ? scripts.close(callOf(event)) : await noteOnCall(event);
    if (!note || status !== "completed") return;
    if (Array.isArray(result.content)) result.content = blocksWith(result.content, note);
    else result.output = textWith(result.output, note);
  };

  await context.tool.hook("execute.after", quietly(after));
  await context.tool.hook(
    "execute.before",
    quietly((event) => void (event.tool === "execute" && scripts.open(callOf(event)))),
  );
}

// OpenCode 1 and Kilo.
/** @param {Api.OpenCode1Context} [context] */
function server(context) {
  const scripts = new Scripts();
  // In code mode, the calls of `call_0` are `call_0/1` and so on.
  /** @param {Api.OpenCode1Call} call */
  const callOf = ({ sessionID, callID }) => `${sessionID} ${callID?.replace(/\/\d+$/, "")}`;

  /** @param {Api.OpenCode1Call} call */
  const before = (call) => void (call.tool === "execute" && scripts.open(callOf(call)));

  /** @param {Api.OpenCode1Call} call @param {Api.OpenCode1Result} result */
  const after = async (call, result) => {
    if (call.tool === "execute") {
      const notes = scripts.close(callOf(call));
      if (notes) result.output = textWith(result.output, notes);
      return;
    }
    if (answered.has(result)) return;
    answered.add(result);
    const { note, headline } = await feedback(call.tool, result);
    if (!note) return;
    if (!scripts.hold(callOf(call), note)) result.content = blocksWith(result.content, note);
    const body = { message: headline, variant: "info" };
    quietly(() => context?.client?.tui.showToast({ body }))();
  };

  // A script that throws gets no `after`.
  /** @param {Api.OpenCode1Event} event */
  const onEvent = ({ event }) => {
    const part = event.properties?.part;
    if (part?.tool === "execute" && part.state.status === "error") scripts.close(callOf(part));
  };

  return {
    "tool.execute.before": quietly(before),
    "tool.execute.after": quietly(after),
    event: quietly(onEvent),
  };
}

export default { id: "cartographer-findings", setup: quietly(setup), server };
