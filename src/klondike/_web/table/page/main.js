// Joins the parts: what each control does, and what is shown when the game changes.
import { askSolver, follow, hint, markAdvice, openReplay, switchCoach, update } from "./advisers.js";
import { board, drawBoard, layBoard } from "./board.js";
import { STOCK, byId } from "./cards/cards.js";
import { enterGame, markChosen } from "./entering.js";
import { game, inTurn, isMove, open, play, question, refresh, restart, seconds, setClock, undo } from "./game.js";
import { hand, markHeld, pressKey } from "./hand.js";
import { askForName } from "./naming.js";
import { offerNewGame, randomDeal } from "./new_game.js";
import { typeCard } from "./pack.js";
import { choices, say } from "./server.js";
import { recall, settings, store } from "./storage.js";

// Slow ones are started in their turn, but not waited for.
const COMMANDS = {
  new: { key: "n", run: () => offerNewGame() },
  undo: { key: "u", run: undo, isOff: () => !game.saved.turns.length },
  restart: { key: "r", run: restart, isOff: () => !question().steps.length },
  hint: { key: "h", run: hint, isOff: () => game.table.won },
  follow: { key: "y", run: follow },
  finish: { key: "a", run: () => play({ finish: true }), isOff: () => game.table.won },
  coach: { key: "c", run: switchCoach },
  verdict: { key: "s", run: () => void askSolver(), isOff: () => game.table.won || game.table.hasUnknown },
  replay: { key: "v", run: () => void openReplay(), isOff: () => game.table.hasUnknown },
  enter: { key: "e", run: enterGame },
  settings: { key: "?", run: () => byId("settings").showModal() },
};
const clock = (time) => `${Math.floor(time / 60)}:${`${time % 60}`.padStart(2, "0")}`;

function command({ run, isOff }) {
  inTurn(() => (hand.lentTo || isOff?.() ? null : run()));
}

function showGame() {
  const { frame, legal, layout, won, rules } = game.table, moves = question().steps.filter(isMove).length;
  const tally = recall("tally", { begun: 0, won: 0 }), time = clock(seconds());
  const texts = {
    rules: rules + (layout.hasWaste && frame.pass > 1 ? ` · pass ${frame.pass}` : ""),
    moves, time, score: frame.score, wins: `${tally.won}/${tally.begun}`,
    "victory-words": `${moves} moves in ${time}, for a score of ${frame.score}.`,
  };
  for (const [id, text] of Object.entries(texts)) byId(id).textContent = text;
  byId("victory").hidden = !won;
  for (const button of document.querySelectorAll("[data-does]")) button.disabled = COMMANDS[button.dataset.does].isOff?.();
  board.table.places[STOCK].classList.toggle("redeals", legal.mayTurn);
  board.frame = frame;
  askForName();
  if (won) say("Every card is home");
  else if (!legal.mayTurn && !legal.moves.length && byId("naming").hidden) say("No move is left. Undo, restart, or see the replay");
  update();
}

function showSettings() {
  byId("felt").className = settings.colour;
  for (const field of byId("settings").querySelectorAll("[name]")) field[field.type === "checkbox" ? "checked" : "value"] = settings[field.name];
}

function addressOfPage() {
  const named = (search) => [...new URLSearchParams(search)].filter(([key]) => ["variant", "deal", "numbering", "kept"].includes(key));
  const { variant = "turn1", ...deal } = Object.fromEntries(named(named(location.search).length ? location.search : recall("games", []).at(-1)));
  return { variant: variant.trim().toLowerCase(), ...(deal.kept ? {} : { deal: randomDeal() }), ...deal };
}

async function openAddressOfPage() {
  const error = await inTurn(() => open(addressOfPage()));
  if (!error) return;
  if (!game.address) await inTurn(() => open({ variant: Object.keys(choices.variants)[0], deal: randomDeal() }));
  offerNewGame(error.message);
}

board.decorate = () => (hand.lentTo ? markChosen() : (markHeld(), markAdvice()));
game.addEventListener("changed", () => hand.lentTo || showGame());
game.addEventListener("frame", ({ detail }) => drawBoard(detail));
game.addEventListener("opened", () => {
  document.title = byId("title").textContent = game.table.title;
  layBoard(game.table.layout);
});

for (const button of document.querySelectorAll("[data-does]")) button.onclick = () => command(COMMANDS[button.dataset.does]);
for (const button of document.querySelectorAll("[data-closes]")) button.onclick = () => button.closest("dialog").close();
byId("follow").onclick = () => command(COMMANDS.follow);
byId("full-screen").hidden = !document.fullscreenEnabled;
byId("full-screen").onclick = () => {
  byId("settings").close();
  return document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
};
byId("settings").oninput = ({ target }) => {
  settings[target.name] = { checkbox: target.checked, range: Number(target.value) }[target.type] ?? target.value;
  store("settings", settings);
  showSettings();
  inTurn(async () => {
    await refresh();
    if (target.name !== "topOnly" || hand.lentTo) return;
    layBoard(game.table.layout);
    showGame();
  });
};

addEventListener("popstate", openAddressOfPage);
addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase(), isUndo = (event.ctrlKey || event.metaKey) && key === "z";
  if (!game.table || document.querySelector("dialog[open]") || event.target.matches("input, select")) return;
  if (!isUndo && (event.ctrlKey || event.metaKey || event.altKey)) return;
  if (!isUndo && typeCard(key)) return event.preventDefault();
  const chosen = isUndo ? COMMANDS.undo : Object.values(COMMANDS).find((each) => each.key === key);
  if (chosen) command(chosen);
  if (chosen || pressKey(key)) event.preventDefault();
});

setInterval(() => {
  const isPlaying = game.table && !game.table.won && question().steps.length && !hand.lentTo;
  if (!isPlaying || document.hidden || document.querySelector("dialog[open]")) return;
  setClock(seconds() + 1);
  byId("time").textContent = clock(seconds());
}, 1000);

showSettings();
openAddressOfPage();
