// "Enter my game": a position is built by tapping a pile, and then its cards. The server checks it.
import { drawBoard, isColumn, isHome, layBoard, pileInWords, spotAt } from "./board.js";
import { RANKS, STOCK, SUITS, UNKNOWN, WASTE, byId, element, firstColumn } from "./cards/cards.js";
import { announce, game, inTurn, open } from "./game.js";
import { hand } from "./hand.js";
import { offerPack, withdrawPack } from "./pack.js";
import { ask, choices, say, tell } from "./server.js";
import { recall, store } from "./storage.js";

const FIRST_HOME = WASTE + 1, PACK_SIZE = 52;
const variant = byId("entry-variant");

// Each pile has its unknown cards, and then its named ones. Each game's draft is kept, so that a slip can be mended.
let piles, chosen, movesOn, layout, dealt, draftName, leftmost;

const freshDeal = () => [...Array(leftmost).fill(0), ...dealt.down].map((down) => ({ unknown: down, named: [] }));
const unknown = (count) => Array(Math.max(count, 0)).fill(UNKNOWN);
const cardsOf = (pile) => [...unknown(pile.unknown), ...pile.named];
const isUnfinished = (pile) => pile.unknown && !pile.named.length;

// A column with only face-down cards shows a blank, which stands for the card still to be named.
function columnCards(pile) {
  return isUnfinished(pile) ? unknown(pile.unknown + 1) : cardsOf(pile);
}

const laidOut = () => piles.slice(WASTE).map((pile, index) => (index + WASTE >= leftmost ? columnCards(pile) : cardsOf(pile)));
const unplaced = () => PACK_SIZE * layout.packs - laidOut().flat().length - piles[STOCK].named.length;

function frameOfDraft() {
  const stock = [...piles[STOCK].named, ...unknown(layout.hasStock ? unplaced() : 0)];
  return { piles: [stock.reverse(), ...laidOut()].map((pile) => pile.join("")).join(" "), down: piles.slice(leftmost).map((pile) => pile.unknown) };
}

function guidance() {
  if (isHome(chosen)) return "Tap the top card of each foundation";
  if (chosen === WASTE) return "Count the buried cards of the waste that you do not know. Then tap the rest, the top one last";
  if (chosen === STOCK && !layout.hasWaste) return "The stock has all the other cards. Name each one as it is dealt";
  if (chosen === STOCK) return `The stock has all the other cards. If you know them, tap them as they will be drawn${piles[STOCK].named.length ? `: ${piles[STOCK].named.join(" ")}` : ""}`;
  return `Tap or type the face-up cards of ${pileInWords(chosen)}, the deepest first. Tap a pile to choose it`;
}

function show() {
  const frame = frameOfDraft(), pile = piles[chosen];
  byId("entry-hidden").style.visibility = chosen === WASTE || isColumn(chosen) ? "" : "hidden";
  byId("entry-hidden").querySelector("output").value = `${pile.unknown} ${chosen === WASTE ? "unknown" : "face down"}`;
  byId("fewer").disabled = !pile.unknown;
  byId("more").disabled = unplaced() < 1;
  byId("entry-remove").disabled = !pile.named.length;
  store(draftName, piles);
  offerPack(frame, layout.packs, add);
  tell(guidance());
  drawBoard(frame);
}

function add(name) {
  if (isHome(chosen)) {
    chosen += Object.keys(SUITS).indexOf(name[1]) - (chosen - FIRST_HOME) % 4;
    piles[chosen].named = [...RANKS.slice(0, RANKS.indexOf(name[0]) + 1)].map((rank) => rank + name[1]);
  } else if (chosen !== STOCK || layout.hasWaste) {
    piles[chosen].named.push(name);
  }
  // A fresh deal then takes one tap for each card. A pile that the player chose stays chosen.
  const next = piles.findIndex((pile, index) => index > chosen && isUnfinished(pile));
  if (movesOn && next > 0 && piles[chosen].named.length >= dealt.up[chosen - leftmost]) chosen = next;
  show();
}

function choose(pile) {
  chosen = pile;
  movesOn = false;
  show();
}

function layDraft() {
  const chosenVariant = choices.variants[variant.value];
  const name = chosenVariant.game === "klondike" ? "draft" : `draft-${chosenVariant.game}`;
  ({ layout, dealt } = chosenVariant);
  leftmost = firstColumn(layout);
  if (name !== draftName) [draftName, piles, chosen] = [name, recall(name, freshDeal()), leftmost];
  movesOn = piles.every((pile) => !pile.named.length);
  byId("entry-pass").parentElement.hidden = !layout.hasWaste;
  layBoard(layout);
  show();
}

export function enterGame() {
  // A draft of another game that has been begun comes back as it was left.
  const isElsewhere = draftName && choices.variants[variant.value].game !== choices.variants[game.address.variant]?.game;
  const isBegun = isElsewhere && piles.some((pile) => pile.named.length);
  if (!isBegun && game.address.variant in choices.variants) variant.value = game.address.variant;
  for (const id of ["advice", "verdict", "naming", "victory"]) byId(id).hidden = true;
  switchOn(true);
  layDraft();
}

export function markChosen() {
  spotAt({ pile: chosen }).button.classList.add("chosen");
}

function switchOn(isOn) {
  document.body.classList.toggle("entering", isOn);
  byId("entry").hidden = !isOn;
  hand.lentTo = isOn ? choose : null;
  if (!isOn) withdrawPack();
}

function position() {
  const [stock] = frameOfDraft().piles.split(" ");
  return {
    tableau: piles.slice(leftmost).map((pile) => ({ face_down: unknown(pile.unknown), face_up: pile.named })),
    foundations: piles.slice(FIRST_HOME, leftmost).flatMap((pile) => pile.named.slice(-1)),
    waste: cardsOf(piles[WASTE]),
    stock: (stock.match(/../g) || []).reverse(),
    passes: layout.hasWaste ? byId("entry-pass").value : 1,
  };
}

const edits = {
  more: (pile) => pile.unknown++,
  fewer: (pile) => pile.unknown--,
  "entry-remove": (pile) => pile.named.pop(),
};
for (const [id, edit] of Object.entries(edits)) byId(id).onclick = () => (edit(piles[chosen]), choose(chosen));

variant.append(...Object.keys(choices.variants).map((name) => element("option", name)));
variant.onchange = layDraft;
game.addEventListener("opened", () => switchOn(false));

byId("entry-clear").onclick = () => {
  [piles, chosen, movesOn, byId("entry-pass").value] = [freshDeal(), leftmost, true, 1];
  show();
};

byId("entry-leave").onclick = () => {
  say("");
  announce("opened");
  announce("changed");
};

byId("entry-done").onclick = () => inTurn(async () => {
  const unfinished = piles.findIndex((pile, index) => index >= leftmost && isUnfinished(pile));
  if (unfinished > 0) {
    choose(unfinished);
    return say(`${pileInWords(unfinished)} has face-down cards, and none face up`, true);
  }
  const { kept } = await ask("entry", { variant: variant.value, position: position() });
  await open({ variant: variant.value, kept }, true);
});
