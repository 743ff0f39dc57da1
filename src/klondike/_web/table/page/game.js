// The game in hand: an address, and the turns taken. The referee answers each, one after another.
import { Refusal, askUntilAnswered, pause, say, tell } from "./server.js";
import { noteResult } from "./results.js";
import { sound } from "./sound.js";
import { clockKey, noteLatest, recall, settings, store, tickKey } from "./storage.js";

const RESTART = "restart";  // a turn like any other, so that it can be undone
const CARD_PACE_MS = 110, DRAW_PACE_MS = 35, LEAST_TICK_MS = 900;

// `latest` is for the coach: the player's last moves, and then what it has said of them.
export const game = Object.assign(new EventTarget(), { address: null, saved: null, table: null, latest: null });
let queue = Promise.resolve();

export const isMove = (step) => !step.includes("=");
const sinceRestart = (turns) => turns.slice(turns.lastIndexOf(RESTART) + 1);
const stepsOf = (turns) => sinceRestart(turns).flat();
export const question = () => ({ address: game.address, steps: stepsOf(game.saved.turns), topOnly: settings.topOnly });
export const announce = (what, detail) => game.dispatchEvent(new CustomEvent(what, { detail }));
export const keyOf = (address) => `?${new URLSearchParams(address)}`.replace(/(?<=deal=)0+(?=\d)/, "");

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
const setClock = (time) => store(clockKey(keyOf(game.address)), time);

// Of two windows on one game, only one counts each second.
export function tick() {
  const key = tickKey(keyOf(game.address));
  if (Math.abs(Date.now() - recall(key, 0)) < LEAST_TICK_MS) return;
  store(key, Date.now());
  setClock(seconds() + 1);
}

function referee(address, turns, more = {}) {
  return askUntilAnswered("turn", { address, steps: stepsOf(turns), topOnly: settings.topOnly, reveal: settings.reveal, ...more });
}

// A game that is entered again starts afresh, as does a finished one that is dealt again.
export async function open(address, { isEntered = false, isNew = false, isBack = false } = {}) {
  const key = keyOf(address), saved = recall(key, { turns: [], isBegun: false }), hasSteps = stepsOf(saved.turns).length;
  let table, words = hasSteps ? "Your game is as you left it" : "Drag a card, or tap it and then its place";
  try {
    table = await referee(address, saved.turns);
  } catch (error) {
    table = await referee(address, []);  // the variant's rules may have been edited since
    saved.turns.push(RESTART);
    words = `Your saved game does not fit these rules: ${error.message}`;
  }
  if (location.search !== key && !isBack) history[game.address ? "pushState" : "replaceState"](null, "", key);
  Object.assign(game, { address, saved, table, latest: null });
  noteLatest(key);
  say(words);
  announce("opened");
  if (!stepsOf(saved.turns).length || !(isEntered || (isNew && (table.won || table.isStuck)))) return announce("changed");
  await restart("You have played this deal before. Undo brings that game back", { id: `${Math.random()}`, isBegun: false });
}

// The game in hand goes on at a new address, in the same turns, as far as these steps go.
export async function openMended(address, steps) {
  const left = [...steps], turns = sinceRestart(game.saved.turns).map((turn) => left.splice(0, turn.length)).filter((turn) => turn.length);
  store(keyOf(address), { ...game.saved, id: game.saved.id ?? keyOf(game.address), turns, restarts: {} });
  store(clockKey(keyOf(address)), seconds());
  await open(address);
  await goTo(turns, "");
}

// The clock changes only with the turns, so that a reload while the referee thinks loses neither.
async function goTo(turns, words, clock) {
  game.table = await referee(game.address, turns);
  setClock(clock ?? seconds());
  Object.assign(game, { latest: null }).saved.turns = turns;
  if (game.saved.isBegun) noteResult(keyOf(game.address), game.saved, game.table);
  save();
  say(words);
  announce("changed");
}

export async function refresh() {
  game.table = await referee(game.address, game.saved.turns);
  announce("changed");
}

export function undo() {
  const { turns, restarts } = game.saved, { clock, ...before } = (turns.at(-1) === RESTART && restarts?.[turns.length - 1]) || {};
  Object.assign(game.saved, before);
  return goTo(turns.slice(0, -1), "Taken back", clock);
}

// It notes what Undo must bring back. For the statistics it is the same game, unless `afresh` gives it another id.
export function restart(words = "The deal is as it began. Undo brings your game back", afresh = {}) {
  const { saved } = game, { id = keyOf(game.address), isBegun, turns, restarts } = saved;
  Object.assign(saved, { restarts: { ...restarts, [turns.length]: { clock: seconds(), id, isBegun } } }, afresh);
  return goTo([...turns, RESTART], words, 0);
}

// Either `more`, a list of steps, or `finish`.
export async function play(turn) {
  const table = await referee(game.address, game.saved.turns, turn), last = table.made.at(-1);
  if (last) {
    const steps = table.made.map(({ step }) => step), count = steps.filter(isMove).length;
    game.saved.turns.push(steps);
    if (count) game.latest = { count: count + (game.latest?.isAwaited ? game.latest.count : 0) };
    noteResult(keyOf(game.address), game.saved, table);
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

// The same game may be open in another tab.
addEventListener("storage", ({ key }) => {
  if (!game.address || key !== keyOf(game.address)) return;
  inTurn(async () => {
    const before = JSON.stringify(game.saved.turns);
    game.saved = recall(keyOf(game.address), game.saved);
    if (JSON.stringify(game.saved.turns) !== before) (game.latest = null), await refresh();
  });
});
