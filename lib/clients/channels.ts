/** What the hook prints, where, and the code it exits with. */
export interface Answer {
  stream: "stdout" | "stderr";
  text: string;
  code: 0 | 2;
}

/** The text for the model, and the line for the person. */
type Note = { note: string; headline: string };

const json = (value: unknown): Answer => ({
  stream: "stdout",
  text: `${JSON.stringify(value)}\n`,
  code: 0,
});

const eventContext = (hookEventName: string) => ({ note, headline }: Note): Answer =>
  json({ hookSpecificOutput: { hookEventName, additionalContext: note }, systemMessage: headline });

/** The ways in which clients accept a note. */
export const CHANNELS = {
  stderr: ({ note }: Note): Answer => ({ stream: "stderr", text: `${note}\n`, code: 2 }),
  context: eventContext("PostToolUse"),
  gemini: eventContext("AfterTool"),
  copilot: ({ note }: Note): Answer => json({ additionalContext: note }),
};

export type Channel = keyof typeof CHANNELS;

export function isChannel(name: string): name is Channel {
  return Object.hasOwn(CHANNELS, name);
}
