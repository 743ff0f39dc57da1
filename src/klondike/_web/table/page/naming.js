// In a game with unknown cards, the player names each one as it shows.
import { UNKNOWN, WASTE, byId, firstColumn, pilesOf } from "./cards/cards.js";
import { game, inTurn, isMove, play, question } from "./game.js";
import { offerPack, withdrawPack } from "./pack.js";

const DEPTHS = ["on top of the waste", "second in the waste", "third in the waste"];
const UNSEEN = "?=W";  // the step that leaves the rest of a draw unnamed

// Where the next card to be named lies, as a step writes it, and in words.
export function unnamedSpot() {
  const { frame, layout } = game.table, piles = pilesOf(frame);
  const column = piles.slice(firstColumn(layout)).findIndex((pile) => pile.at(-1) === UNKNOWN) + 1;
  if (column) return { place: column, words: `turned up in column ${column}` };
  const showsDraw = question().steps.findLast((step) => isMove(step) || step === UNSEEN) === "draw";
  const depth = piles[WASTE].slice(showsDraw ? -Math.min(layout.shown, DEPTHS.length) : -1).reverse().indexOf(UNKNOWN);
  return depth < 0 ? null : { place: `W${depth + 1}`, words: `is ${DEPTHS[depth]}`, isOptional: depth > 0 };
}

// With Undo, the advice may ask for a card that the player has turned up and put back.
export function askForName(triedColumn) {
  const tried = triedColumn && { place: `D${triedColumn}`, words: `would turn up in column ${triedColumn}` };
  const spot = unnamedSpot() ?? tried, asked = game.table;
  byId("naming").hidden = !spot;
  if (!spot) return withdrawPack();
  byId("question").textContent = `Which card ${spot.words}?`;
  byId("skip").hidden = !spot.isOptional;
  offerPack((name) => !asked.unnamed.includes(name), (name) => inTurn(() => {
    const place = (unnamedSpot() ?? (game.table === asked && tried))?.place;
    return place && play({ more: [`${name}=${place}`] });
  }));
}

byId("skip").onclick = () => inTurn(() => unnamedSpot()?.isOptional && play({ more: [UNSEEN] }));
