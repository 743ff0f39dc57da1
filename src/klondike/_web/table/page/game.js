// The game in hand: an address, and the turns taken. The referee answers each, one after another.
import { Refusal, askUntilAnswered, pause, say, tell } from "./server.js";
import { sound } from "./sound.js";
import { clockKey, noteLatest, recall, settings, store } from "./storage.js";

const RESTART = "restart";  // a turn like any other, so that it can be undone
const CARD_PACE_MS = 110, DRAW_PACE_MS = 35;

export const game = Object.assign(new EventTarget(), { address: null, saved: null, table: null });
let queue = Promise.resolve();

export const isMove = (step) => !step.includes("=");
export const stepsOf = (turns) => turns.slice(turns.lastIndexOf(RESTART) + 1).flat();
export const question = () => ({ address: game.address, steps: stepsOf(game.saved.turns), topOnly: settings.topOnly });
export const announce = (what, detail) => game.dispatchEvent(new CustomEvent(what, { detail }));
const keyOf = (address) => `?${new URLSearchParams(address)}`.replace(/(?<=deal=)0+(?=\d)/, "");

// However fast the taps come, each is read on the table that the last one left.
export function inTurn(action) {
  const done = queue.then(action);
  queue = done.catch((error) => (error instanceof Refusal ? say(error.message, true) : reportError(error)));
  return done.then(() => null, (error) => error);
}

// Only a turn saves the game, or a tab that merely follows it could put back an older one.
function save() {
  store(keyOf(game.address), game.saved);
}

export const seconds = () => recall(clockKey(keyOf(game.address)), 0);
export const setClock = (time) => store(clockKey(keyOf(game.address)), time);

function referee(address, turns, more = {}) {
  return askUntilAnswered("turn", { address, steps: stepsOf(turns), topOnly: settings.topOnly, reveal: settings.reveal, ...more });
}

export async function open(address, isEntered = false) {
  const key = keyOf(address), saved = recall(key, { turns: [], isBegun: false, isWon: false });
  if (isEntered && stepsOf(saved.turns).length) saved.turns.push(RESTART);
  let table, words = stepsOf(saved.turns).length ? "Your game is as you left it" : "Drag a card, or tap it and then its place";
  try {
    table = await referee(address, saved.turns);
  } catch (error) {
    table = await referee(address, []);  // the variant's rules may have been edited since
    saved.turns.push(RESTART);
    words = `Your saved game does not fit these rules: ${error.message}`;
  }
  if (location.search !== key) history[game.address ? "pushState" : "replaceState"](null, "", key);
  Object.assign(game, { address, saved, table });
  if (isEntered) (saved.isEntered = true), save();
  noteLatest(key);
  say(words);
  announce("opened");
  announce("changed");
}

async function goTo(turns, words) {
  game.table = await referee(game.address, turns);
  game.saved.turns = turns;
  save();
  say(words);
  announce("changed");
}

export async function refresh() {
  game.table = await referee(game.address, game.saved.turns);
  announce("changed");
}

export const undo = () => game.saved.turns.length && goTo(game.saved.turns.slice(0, -1), "Taken back");

export function restart() {
  setClock(0);
  return goTo([...game.saved.turns, RESTART], "The deal is as it began. Undo brings your game back");
}

// Either `more`, a list of steps, or `finish`.
export async function play(turn) {
  const table = await referee(game.address, game.saved.turns, turn), last = table.made.at(-1);
  if (last) {
    game.saved.turns.push(table.made.map(({ step }) => step));
    count(table.won);
    save();
    for (const { step, frame } of table.made.slice(0, -1)) {
      announce("frame", frame);
      await pause(step.includes(":") ? CARD_PACE_MS : DRAW_PACE_MS);
    }
  }
  game.table = table;
  tell(last?.words ?? table.objection ?? "", !last);
  announce("changed");
  sound(!last ? "objection" : table.won ? "win" : last.step.endsWith(":F") ? "home" : "move");
}

function count(isWon) {
  const tally = recall("tally", { begun: 0, won: 0 }), { saved } = game;
  store("tally", { begun: tally.begun + !saved.isBegun, won: tally.won + (isWon && !saved.isWon) });
  Object.assign(saved, { isBegun: true, isWon: saved.isWon || isWon });
}

// The same game may be open in another tab.
addEventListener("storage", ({ key }) => {
  if (!game.address || key !== keyOf(game.address)) return;
  inTurn(async () => {
    const before = JSON.stringify(game.saved.turns);
    game.saved = recall(keyOf(game.address), game.saved);
    if (JSON.stringify(game.saved.turns) !== before) await refresh();
  });
});
