// Taps, drags and keys, turned into moves for the referee to judge.
import { board, drawBoard, isColumn, isHome, moveCursor, placeName, spotAt } from "./board.js";
import { CARD, STOCK, UNKNOWN, WASTE, byId, firstColumn, put, spoken } from "./cards/cards.js";
import { game, inTurn, play } from "./game.js";
import { say } from "./server.js";

const SHORTEST_DRAG = 8;  // pixels
const felt = byId("felt");
let held = null, press = null;

// While a game is being entered, taps go there instead.
export const hand = { lentTo: null };

const sourceOf = (spot) => `${spot.name}@${placeName(spot.pile)}`;
const movesOf = (spot) => game.table.legal.moves.filter((move) => move.startsWith(`${sourceOf(spot)}:`));
const canLift = (spot) => spot?.name && spot.name !== UNKNOWN;
const spotOf = (button) => board.spots.find((spot) => spot.button === button);

function lifted(spot) {
  const pile = board.table.cards.filter((card) => card.pile === spot.pile);
  return pile.slice(spot.place ?? -1);
}

function move(step) {
  held = null;
  return play({ more: [step] });
}

export function letGo() {
  held = press = null;
  drawBoard();
}

export function markHeld() {
  const cards = held && spotAt(held)?.name === held.name ? lifted(held) : ((held = null), []);
  board.table.mark("held", (card) => cards.includes(card));
}

// A column's key stands for whichever of its cards can make the move.
function heldFor(to) {
  const fits = (spot) => spot.pile === held.pile && canLift(spot) && movesOf(spot).includes(`${sourceOf(spot)}:${to}`);
  return (held.isByKey && board.spots.findLast(fits)) || held;
}

function tap(where) {
  const spot = spotAt(where);
  if (!spot) return;
  if (hand.lentTo) return hand.lentTo(spot.pile);
  if (spot.pile === STOCK) return move(game.table.legal.turn);
  if (held && held.pile !== spot.pile && spot.pile !== WASTE) return move(`${sourceOf(heldFor(placeName(spot.pile)))}:${placeName(spot.pile)}`);
  if (held && held.pile === spot.pile && held.place === spot.place) {
    const movable = held.isByKey ? board.spots.findLast((each) => each.pile === held.pile && canLift(each) && movesOf(each).length) : held;
    const moves = movesOf(movable ?? held), home = `${sourceOf(held)}:F`;
    if (moves.length) return move(moves.includes(home) ? home : moves[0]);
    say(`The ${spoken(held.name)} has no place to go`, true);
    return letGo();
  }
  held = canLift(spot) ? { ...spot, isByKey: where.isByKey } : null;
  say(held ? `${spoken(held.name)}: now choose its place` : "");
  markHeld();
}

function tapInTurn({ pile, place, isByKey }, takesFocus) {
  inTurn(() => {
    moveCursor({ pile, place }, takesFocus);
    return tap({ pile, place, isByKey });
  });
}

// Of the piles that the card overlaps, the nearest that takes it; failing that, the nearest.
function pileUnder(spot, x, y) {
  const overlap = ({ pile, origin }) => {
    const height = isColumn(pile) && y > origin.y ? CARD.height : CARD.height - Math.abs(y - origin.y);
    return Math.max(0, CARD.width - Math.abs(x - origin.x)) * Math.max(0, height);
  };
  const piles = board.table.origins.map((origin, pile) => ({ pile, origin })).filter(overlap).sort((a, b) => overlap(b) - overlap(a));
  const takes = ({ pile }) => pile > WASTE && movesOf(spot).includes(`${sourceOf(spot)}:${placeName(pile)}`);
  return piles[0]?.pile === spot.pile ? spot.pile : (piles.find(takes) ?? piles[0])?.pile;
}

felt.addEventListener("pointerdown", (event) => {
  const spot = spotOf(event.target);
  if (!spot || event.button) return;
  if (press?.shift) return;  // a second finger, during a drag
  if (press) tapInTurn(press.spot);  // two fingers tapping in quick turn
  press = { spot, pointer: event.pointerId, x: event.clientX, y: event.clientY, shift: null };
  felt.setPointerCapture(event.pointerId);
});

felt.addEventListener("pointermove", (event) => {
  if (press?.pointer !== event.pointerId || hand.lentTo || !canLift(press.spot)) return;
  const across = event.clientX - press.x, down = event.clientY - press.y;
  if (!press.shift && Math.hypot(across, down) < SHORTEST_DRAG) return;
  press.shift = { x: across / board.table.unit, y: down / board.table.unit };
  for (const { thing, place, x, y } of lifted(press.spot)) {
    thing.classList.add("dragged");
    thing.style.zIndex = 300 + place;
    put(thing, { x: x + press.shift.x, y: y + press.shift.y });
  }
});

felt.addEventListener("pointerup", (event) => {
  if (press?.pointer !== event.pointerId) return;
  const { spot, shift } = press;
  press = null;
  if (!shift) return tapInTurn(spot);
  const pile = pileUnder(spot, spot.x + shift.x, spot.y + shift.y);
  const isPlaced = pile > WASTE && pile !== spot.pile && !(isHome(pile) && isHome(spot.pile));
  inTurn(() => (isPlaced ? move(`${sourceOf(spot)}:${placeName(pile)}`) : letGo()));
});

felt.addEventListener("pointercancel", letGo);

// From the keyboard or a screen reader, which make no pointer events.
felt.addEventListener("click", (event) => event.detail || !spotOf(event.target) || tapInTurn(spotOf(event.target), true));

function step(across, down) {
  const piles = [...new Set(board.spots.map((spot) => spot.pile))], here = spotAt(board.cursor);
  if (across) return moveCursor({ pile: piles.at((piles.indexOf(here.pile) + across) % piles.length) }, true);
  const next = board.spots[board.spots.indexOf(here) + down];
  moveCursor(next?.pile === here.pile && next.place >= 0 ? next : here, true);
}

const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };

// Was it one of the table's keys?
export function pressKey(key) {
  const { layout } = board.table;
  const pile = /^[1-9]$/.test(key) ? firstColumn(layout) + Number(key) - 1 : { d: STOCK, w: WASTE, f: WASTE + 1 }[key];
  if (key in ARROWS) inTurn(() => step(...ARROWS[key]));
  else if (key === "escape") inTurn(letGo);
  else if (pile !== undefined) tapInTurn({ pile, isByKey: true }, true);
  return key in ARROWS || key === "escape" || pile !== undefined;
}
