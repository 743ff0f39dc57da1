// Joins the parts: what each control does, and what is shown when the game changes.
import { askSolver, follow, hint, markAdvice, switchCoach, update } from "./advisers.js";
import { board, drawBoard, layBoard } from "./board.js";
import { STOCK, byId } from "./cards/cards.js";
import { enterGame, markChosen, resumeEntry, undoEntry } from "./entering.js";
import { game, inTurn, isMove, keyOf, open, play, question, refresh, restart, seconds, tick, undo } from "./game.js";
import { hand, markHeld, pressKey } from "./hand.js";
import { offerMending } from "./mending.js";
import { askForName } from "./naming.js";
import { offerNewGame, randomDeal } from "./new_game.js";
import { typeCard } from "./pack.js";
import { openReplay } from "./replay.js";
import { choices, say } from "./server.js";
import { inDollars, openStatistics, ownResults } from "./statistics.js";
import { changeSetting, readSettings, recall, settings } from "./storage.js";

const ifWon = () => game.table.won && "The game is won";
const ifNoMove = (words) => () => !question().steps.some(isMove) && words;

// Slow ones are started in their turn, but not waited for. `whyOff` gives the reason why one cannot be used now.
const COMMANDS = {
  new: { key: "n", run: () => offerNewGame() },
  undo: { key: "u", run: undo, whyOff: () => !game.saved.turns.length && "There is no move to take back" },
  restart: { key: "r", run: () => restart(), whyOff: () => !question().steps.length && "The deal is as it began" },
  hint: { key: "h", run: hint, whyOff: () => ifWon() || (game.table.isStuck && "No move helps now") },
  follow: { key: "y", run: follow },
  finish: { key: "a", run: () => play({ finish: true }), whyOff: ifWon },
  coach: { key: "c", run: switchCoach },
  verdict: { key: "s", run: () => void askSolver(), whyOff: () => ifWon() || (game.table.hasUnknown && "The solver needs every card, and some are still unknown") },
  replay: { key: "v", run: () => void openReplay(), whyOff: () => game.table.hasUnknown && ifNoMove("There is no move to review yet")() },
  review: { run: () => void openReplay(true), whyOff: ifNoMove("There is no move to review") },
  enter: { key: "e", run: () => (game.table.isEntered ? offerMending() : enterGame()) },
  statistics: { key: "t", run: () => void openStatistics() },
  settings: { key: "?", run: () => byId("settings").showModal() },
};
const clock = (time) => `${Math.floor(time / 60)}:${`${time % 60}`.padStart(2, "0")}`;

function command({ run, whyOff }) {
  inTurn(() => (hand.lentTo ? run === undo && undoEntry() : whyOff?.() ? say(whyOff(), true) : run()));
}

function endingInWords(moves, own) {
  const { won, frame, dollars } = game.table;
  const result = dollars === null ? `a score of ${frame.score}` : `${inDollars(dollars)}. Your total is ${inDollars(own.dollars)}`;
  const streak = won && own.streak > 1 ? ` That is ${own.streak} wins in a row.` : "";
  return `${won ? "" : "No card can turn up, and no more can go home. "}${moves} moves in ${clock(seconds())}, for ${result}.${streak}`;
}

function showGame() {
  const { frame, legal, layout, won, isStuck, isEntered, rules, dollars } = game.table, moves = question().steps.filter(isMove).length, own = ownResults();
  const texts = {
    rules: rules + (layout.hasWaste && frame.pass > 1 ? ` · pass ${frame.pass}` : ""),
    moves, time: clock(seconds()), score: frame.score,
    "wins-name": dollars === null ? "Wins" : "Total", wins: dollars === null ? `${own.won}/${own.begun}` : inDollars(own.dollars),
    "ending-title": won ? "You won" : "Game over", "ending-words": endingInWords(moves, own),
    enter: isEntered ? "Mend my game" : "Enter my game",
  };
  for (const [id, text] of Object.entries(texts)) byId(id).textContent = text;
  byId("ending").hidden = !won && !isStuck;
  for (const button of document.querySelectorAll("[data-does]")) button.ariaDisabled = Boolean(COMMANDS[button.dataset.does].whyOff?.());
  board.table.places[STOCK].classList.toggle("redeals", legal.mayTurn);
  board.frame = frame;
  askForName();
  if (won) say("Every card is home");
  else if (isStuck) say("The game is over. Review it, undo, or deal again");
  else if (layout.hasStock && !legal.mayTurn && question().steps.at(-1) === "draw") say(`${byId("said").textContent} That was the last draw`);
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
  const noted = history.state, error = await inTurn(async () => (await open(addressOfPage(), { isBack: Boolean(game.address) }), resumeEntry(noted)));
  if (!error) return;
  if (!game.address) await inTurn(() => open({ variant: Object.keys(choices.variants)[0], deal: randomDeal() }));
  offerNewGame(error.message);
}

function applySettings() {
  showSettings();
  inTurn(async () => {
    const before = JSON.stringify(game.table.layout);
    await refresh();
    if (hand.lentTo) return drawBoard();
    if (JSON.stringify(game.table.layout) !== before) layBoard(game.table.layout);
    showGame();
  });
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
  changeSetting(target.name, { checkbox: target.checked, range: Number(target.value) }[target.type] ?? target.value);
  applySettings();
};
byId("ending-close").onclick = () => (byId("ending").hidden = true);

addEventListener("storage", ({ key }) => key === "settings" && game.table && (readSettings(), applySettings()));
addEventListener("popstate", () => {
  byId("replay").close();
  inTurn(() => {
    if (location.search === keyOf(game.address)) return;
    for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
    openAddressOfPage();
  });
});
addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase(), isUndo = (event.ctrlKey || event.metaKey) && key === "z";
  if (!game.table || document.querySelector("dialog[open]")) return;
  if (!isUndo && (event.ctrlKey || event.metaKey || event.altKey)) return;
  if (!isUndo && typeCard(key)) return event.preventDefault();
  // A list keeps its arrows, but a letter would choose other rules unawares.
  if (event.target.matches("input, select") && (key.length > 1 || key === " ")) return;
  const chosen = isUndo ? COMMANDS.undo : Object.values(COMMANDS).find((each) => each.key === key);
  if (chosen) command(chosen);
  if (chosen || pressKey(key) || event.target.matches("select")) event.preventDefault();
});

setInterval(() => {
  const isPlaying = game.table && !game.table.won && !game.table.isStuck && question().steps.length && !hand.lentTo;
  if (!isPlaying || document.hidden || document.querySelector("dialog[open]")) return;
  tick();
  byId("time").textContent = clock(seconds());
}, 1000);

showSettings();
openAddressOfPage();
