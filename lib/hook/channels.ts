/** What the hook prints, where, and the code it exits with. */
export interface Answer {
  stream: "stdout" | "stderr";
  text: string;
  code: 0 | 2;
}

const json = (value: unknown): Answer => ({
  stream: "stdout",
  text: `${JSON.stringify(value)}\n`,
  code: 0,
});

const eventContext = (hookEventName: string) => (additionalContext: string): Answer =>
  json({ hookSpecificOutput: { hookEventName, additionalContext } });

/** The ways in which clients accept a message for the model. */
export const CHANNELS = {
  stderr: (message: string): Answer => ({ stream: "stderr", text: `${message}\n`, code: 2 }),
  context: eventContext("PostToolUse"),
  gemini: eventContext("AfterTool"),
  copilot: (additionalContext: string): Answer => json({ additionalContext }),
};

export type Channel = keyof typeof CHANNELS;

export function isChannel(name: string): name is Channel {
  return Object.hasOwn(CHANNELS, name);
}
