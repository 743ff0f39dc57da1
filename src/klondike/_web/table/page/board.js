// The cards, and over them the spots: buttons that stay still while a card glides, so no tap misses.
import { CardTable, STOCK, UNKNOWN, WASTE, byId, element, firstColumn, pilesOf, put, spoken } from "./cards/cards.js";
import { settings } from "./storage.js";

export const board = { table: null, frame: null, spots: [], cursor: { pile: STOCK }, decorate() {} };
const buttons = new Map();

export const isHome = (pile) => pile > WASTE && pile < firstColumn(board.table.layout);
export const isColumn = (pile) => pile >= firstColumn(board.table.layout);

// As a move writes it.
export function placeName(pile) {
  return pile === WASTE ? "W" : isHome(pile) ? "F" : `${pile - firstColumn(board.table.layout) + 1}`;
}

export function pileInWords(pile) {
  return ["the stock", "the waste"][pile] ?? (isHome(pile) ? "a foundation" : `column ${placeName(pile)}`);
}

// With no such place, the pile's top.
export function spotAt({ pile, place }) {
  const spots = board.spots.filter((spot) => spot.pile === pile);
  return spots.find((spot) => spot.place === place) ?? spots.at(-1);
}

export function layBoard(layout) {
  board.table = new CardTable(byId("felt"), layout);
  board.cursor = { pile: layout.hasStock ? STOCK : firstColumn(layout) };
  for (const thing of board.table.things) thing.ariaHidden = true;
  buttons.clear();
}

export function drawBoard(frame = board.frame) {
  if (!frame) return;
  const hadFocus = document.activeElement.matches(".spot");
  board.frame = frame;
  board.table.zoom = settings.zoom;
  board.table.draw(frame, settings.reveal);
  document.body.style.setProperty("--wanted", board.table.wanted);
  board.spots = pilesOf(frame).flatMap(spotsOn);
  const inUse = new Set(board.spots.map(buttonFor));
  for (const button of buttons.values()) button.hidden = !inUse.has(button);
  moveCursor(board.cursor, hadFocus);
  board.decorate();
}

export function moveCursor(to, takesFocus) {
  const { pile, place, button } = spotAt(to) ?? board.spots[0];
  board.cursor = { pile, place };
  for (const each of buttons.values()) each.tabIndex = each === button ? 0 : -1;
  if (takesFocus) button.focus();
}

function spotsOn(names, pile) {
  const { cards, origins, places, layout } = board.table;
  if (places[pile].hidden) return [];
  const showing = cards.filter((card) => card.pile === pile && !card.isDown), where = pileInWords(pile);
  if (!isColumn(pile)) {
    const top = showing.at(-1), count = pile <= WASTE && names.length;
    return [{ ...origins[pile], ...top, pile, place: undefined, count, words: `${where}, ${top ? spoken(top.name) : `${names.length} cards`}` }];
  }
  const down = board.frame.down[pile - firstColumn(layout)];
  return [
    { ...origins[pile], pile, place: -1, words: `${where}, ${names.length ? `${down} face down` : "empty"}` },
    ...showing.map((card) => ({ ...card, words: `${where}, ${spoken(card.name)}` })),
  ];
}

function buttonFor(spot) {
  const key = `${spot.pile} ${spot.place}`;
  if (!buttons.has(key)) buttons.set(key, board.table.cloth.appendChild(element("button")));
  const button = (spot.button = buttons.get(key));
  button.className = `spot${spot.place < 0 ? " column" : ""}${spot.name && spot.name !== UNKNOWN ? " lifts" : ""}`;
  button.ariaLabel = spot.words;
  button.style.zIndex = 501 + (spot.place ?? 0);
  if (spot.count) button.dataset.count = spot.count;
  else delete button.dataset.count;
  put(button, spot);
  return button;
}

new ResizeObserver(() => drawBoard()).observe(byId("felt"), { box: "border-box" });
