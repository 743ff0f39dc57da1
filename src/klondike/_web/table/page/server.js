// Asking the server, and telling the player what it said.
import { byId, element, withSigns } from "./cards/cards.js";

const RETRY_MS = 1000, PATIENCE_MS = 5000;

export class Refusal extends Error {}

// A file's name keeps its small letter.
export const asSentence = (words) => words && words.replace(/^[a-z](?=[a-z]*[ ,]|[a-z]*$)/, (letter) => letter.toUpperCase()) + (/[.?!]$/.test(words) ? "" : ".");

export function say(words, objects = false) {
  byId("said").textContent = asSentence(words);
  if (objects) byId("said").scrollIntoView({ block: "nearest" });
  byId("said").classList.toggle("objects", objects);
}

export const tell = (words, objects) => say(withSigns(words), objects);
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export async function ask(path, question, signal) {
  const request = question && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(question) };
  const response = await fetch(`api/${path}`, { ...request, signal });
  if (response.ok) return response.json();
  const isJson = response.headers.get("Content-Type") === "application/json";
  throw new Refusal(isJson ? (await response.json()).error : await response.text());
}

// A move waits for a server that is being restarted, so none is lost.
export async function askUntilAnswered(path, question) {
  for (;;) {
    try {
      return await ask(path, question);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      say("The server does not answer. Your game is safe, and goes on when klondike serve runs again", true);
      await pause(RETRY_MS);
    }
  }
}

// Null if the player cancels it, or it is refused.
export async function askSlowly(doing, path, question, refuse = (words) => say(words, true)) {
  const request = new AbortController(), line = element("p"), words = element("span", `${doing}…`);
  line.append(words, element("button", "Cancel", { onclick: () => request.abort() }));
  byId("waiting").append(line);
  const excuse = setInterval(async () => {
    const { isCompiling } = await ask("compiling").catch(() => ({}));
    words.textContent = `${doing}… ${isCompiling ? "The first time, it has to compile." : "It is still searching."}`;
  }, PATIENCE_MS);
  try {
    return await ask(path, question, request.signal);
  } catch (error) {
    if (!request.signal.aborted) refuse(error instanceof Refusal ? error.message : "The server does not answer");
    return null;
  } finally {
    clearInterval(excuse);
    line.remove();
  }
}

export const choices = await askUntilAnswered("choices");
export const variantOptions = () => Object.entries(choices.variants).map(([name, { rules }]) => element("option", `${name}: ${rules}`, { value: name }));
