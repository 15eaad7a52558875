// biome-ignore lint/suspicious/noExplicitAny: the protocol's parameters differ for each method
export type Message = { id?: number; method?: string; sessionId?: string; params?: any; result?: any; error?: object };

const MOST_VALUES = 2_000_000;
const [QUOTE, BACKSLASH, COMMA, BRACKET, BRACE] = Buffer.from('"\\,[{');

function countValues(json: Buffer): number {
  let [count, isInText] = [0, false];
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === BACKSLASH) at++;
    else if (byte === QUOTE) isInText = !isInText;
    else if (!isInText && (byte === COMMA || byte === BRACKET || byte === BRACE)) count++;
  }
  return count;
}

/** Once parsed, a list of empty objects takes twenty times the room of its text. */
export function parseMessage(json: Buffer): Message {
  if (json.length > MOST_VALUES && countValues(json) > MOST_VALUES)
    throw new Error(`a message holds more than ${MOST_VALUES} values`);
  return JSON.parse(json.toString());
}

/** Undefined for anything but a command. */
export function parseCommand(json: Buffer): Message | undefined {
  try {
    const { id, method, params, sessionId } = parseMessage(json);
    const isCommand =
      Number.isInteger(id) && typeof method === "string" && ["string", "undefined"].includes(typeof sessionId);
    return isCommand ? { id, method, params, sessionId } : undefined;
  } catch {
    return undefined;
  }
}
