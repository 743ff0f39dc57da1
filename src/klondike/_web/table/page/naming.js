// In a game with unknown cards, the player names each one as it shows.
import { UNKNOWN, WASTE, byId, firstColumn, pilesOf } from "./cards/cards.js";
import { game, inTurn, isMove, play, question } from "./game.js";
import { offerPack, withdrawPack } from "./pack.js";
import { settings } from "./storage.js";

const DEPTHS = ["on top of the waste", "second in the waste", "third in the waste"];
const UNSEEN = "?=W";  // the step that leaves the rest of a draw unnamed

// Where the next card to be named lies, as a step writes it, and in words.
export function unnamedSpot() {
  const { frame, layout } = game.table, piles = pilesOf(frame);
  const column = piles.slice(firstColumn(layout)).findIndex((pile) => pile.at(-1) === UNKNOWN) + 1;
  if (column) return { place: column, words: `turned up in column ${column}` };
  const showsDraw = question().steps.findLast((step) => isMove(step) || step === UNSEEN) === "draw" && !settings.topOnly;
  const depth = piles[WASTE].slice(showsDraw ? -Math.min(layout.draw, DEPTHS.length) : -1).reverse().indexOf(UNKNOWN);
  return depth < 0 ? null : { place: `W${depth + 1}`, words: `is ${DEPTHS[depth]}`, isOptional: depth > 0 };
}

export function askForName() {
  const spot = unnamedSpot();
  byId("naming").hidden = !spot;
  if (!spot) return withdrawPack();
  byId("question").textContent = `Which card ${spot.words}?`;
  byId("skip").hidden = !spot.isOptional;
  offerPack(game.table.frame, (name) => inTurn(() => unnamedSpot() && play({ more: [`${name}=${unnamedSpot().place}`] })));
}

byId("skip").onclick = () => inTurn(() => unnamedSpot()?.isOptional && play({ more: [UNSEEN] }));
