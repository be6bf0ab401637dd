// A scripted model on loopback that speaks each client's API and keeps every request.

/** A tool call. `input` is text for a free-form tool. */
export interface Call {
  name: string;
  input: unknown;
  namespace?: string;
}

/** What the client sent back after a call. */
export interface Reply {
  request: unknown;
  /** The call's own result within that request. */
  result: unknown;
  isError: boolean;
}

// deno-lint-ignore no-explicit-any
type Json = any;

interface Api {
  path: RegExp;
  /** The events that stream a call or, without one, a closing text. */
  events(call: Call | undefined, id: string): Json[];
  result(request: Json, id: string): Json;
  /** Chat Completions and Responses have no mark for this: there, a failure loses the result. */
  isError?(result: Json): boolean;
}

const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };

const APIS: Api[] = [{
  path: /\/messages$/,
  events: (call, id) => [
    {
      type: "message_start",
      message: { id, type: "message", role: "assistant", model: "m", content: [], usage },
    },
    {
      type: "content_block_start",
      index: 0,
      content_block: call
        ? { type: "tool_use", id, name: call.name, input: {} }
        : { type: "text", text: "" },
    },
    {
      type: "content_block_delta",
      index: 0,
      delta: call
        ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
        : { type: "text_delta", text: "Done." },
    },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ],
  result: (request, id) =>
    request.messages.flatMap((message: Json) => message.content).find((block: Json) =>
      block.tool_use_id === id
    ),
  isError: (result) => result.is_error === true,
}, {
  path: /\/chat\/completions$/,
  events: (call, id) => {
    const chunk = (choice: Json): Json => ({
      id,
      object: "chat.completion.chunk",
      model: "m",
      choices: [{ index: 0, ...choice }],
    });
    const invocation = call && { name: call.name, arguments: JSON.stringify(call.input) };
    const delta = call
      ? { tool_calls: [{ index: 0, id, type: "function", function: invocation }] }
      : { content: "Done." };
    return [
      chunk({ delta: { role: "assistant", ...delta } }),
      chunk({ delta: {}, finish_reason: call ? "tool_calls" : "stop" }),
      "[DONE]",
    ];
  },
  result: (request) => request.messages.findLast((message: Json) => message.role === "tool"),
}, {
  path: /\/responses$/,
  events: (call, id) => {
    const item = !call
      ? {
        type: "message",
        role: "assistant",
        id,
        content: [{ type: "output_text", text: "Done." }],
      }
      : typeof call.input === "string"
      ? { type: "custom_tool_call", call_id: id, ...call }
      : { type: "function_call", call_id: id, ...call, arguments: JSON.stringify(call.input) };
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id, usage } },
    ];
  },
  result: (request, id) => request.input.find((item: Json) => item.call_id === id && item.output),
}, {
  path: /:streamGenerateContent$/,
  events: (call) => {
    const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: "Done." };
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
  },
  result: (request) =>
    request.contents.flatMap((turn: Json) => turn.parts).findLast((part: Json) =>
      part.functionResponse
    ),
  isError: (result) => "error" in result.functionResponse.response,
}];

/** One agent's turns: it is known by `prompt`, and makes `calls` in order. */
export interface Conversation {
  prompt: string;
  calls: Call[];
  requests: unknown[];
  replies: Map<Call, Reply>;
}

export function conversation(prompt: string, calls: Call[]): Conversation {
  return { prompt, calls, requests: [], replies: new Map() };
}

/** Serves the conversations; a request belongs to the first whose prompt it holds. */
export function serveModel(conversations: Conversation[]): Deno.HttpServer<Deno.NetAddr> {
  return Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (http) => {
    const api = APIS.find(({ path }) => path.test(new URL(http.url).pathname));
    if (!api) return new Response("{}", { status: 404 });
    const body = await http.text();
    const request = JSON.parse(body);
    // Requests for a title or a summary offer no tools.
    const offersTools = request.tools?.length || body.includes('"additional_tools"');
    const at = offersTools ? conversations.findIndex(({ prompt }) => body.includes(prompt)) : -1;
    const { calls, requests, replies } = conversations[at] ?? conversation("", []);

    const turn = requests.push(request) - 1;
    const result = calls[turn - 1] && api.result(request, `call_${at}_${turn - 1}`);
    if (result) {
      replies.set(calls[turn - 1], { request, result, isError: api.isError?.(result) ?? false });
    }

    const stream = api.events(calls[turn], `call_${at}_${turn}`).map((event) =>
      (event.type ? `event: ${event.type}\n` : "") +
      `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`
    );
    return new Response(stream.join(""), { headers: { "content-type": "text/event-stream" } });
  });
}
