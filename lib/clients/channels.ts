/** What the hook prints, and the code that it exits with. */
export interface Answer {
  stdout: string;
  stderr: string;
  code: 0 | 2;
}

/** The note for the model, and the line for the person. */
type Feedback = { note: string; headline: string };

function jsonLines(...values: unknown[]): Answer {
  const stdout = values.map((value) => `${JSON.stringify(value)}\n`).join("");
  return { stdout, stderr: "", code: 0 };
}

function eventContext(hookEventName: string, { note, headline }: Feedback): Answer {
  const hookSpecificOutput = { hookEventName, additionalContext: note };
  return jsonLines({ hookSpecificOutput, systemMessage: headline });
}

/** The ways in which clients accept a note. */
export const CHANNELS = {
  stderr: ({ note }) => ({ stdout: "", stderr: `${note}\n`, code: 2 }),
  plugin: ({ note, headline }) => ({ stdout: `${headline}\n`, stderr: `${note}\n`, code: 2 }),
  context: (feedback) => eventContext("PostToolUse", feedback),
  gemini: (feedback) => eventContext("AfterTool", feedback),
  copilot: ({ note, headline }) =>
    jsonLines({ type: "progress", message: headline }, { additionalContext: note }),
} satisfies Record<string, (feedback: Feedback) => Answer>;

export type Channel = keyof typeof CHANNELS;

export function isChannel(name: string): name is Channel {
  return Object.hasOwn(CHANNELS, name);
}
