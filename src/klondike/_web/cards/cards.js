// Draws a frame of the referee's table. The cards stay in the page, and glide to their places.
export const RANKS = "A23456789TJQK", UNKNOWN = "??", STOCK = 0, WASTE = 1;
export const SUITS = {
  C: { name: "clubs", sign: "♣", path: "M50 4a21 21 0 0 0-17 33A22 22 0 1 0 45 68c0 12-4 21-12 28h34c-8-7-12-16-12-28a22 22 0 1 0 12-31A21 21 0 0 0 50 4z" },
  H: { name: "hearts", sign: "♡", path: "M50 92C30 70 7 54 7 32C7 6 42 2 50 27C58 2 93 6 93 32C93 54 70 70 50 92z" },
  S: { name: "spades", sign: "♠", path: "M50 2C32 24 6 38 6 59c0 20 27 27 39 9c0 12-4 21-12 28h34c-8-7-12-16-12-28c12 18 39 11 39-9C94 38 68 24 50 2z" },
  D: { name: "diamonds", sign: "♢", path: "M50 6L86 50L50 94L14 50z" },
};
const RANK_NAMES = { A: "Ace", T: "10", J: "Jack", Q: "Queen", K: "King" };

// Lengths are in units, of which a table of seven columns is about 100 wide.
export const CARD = { width: 12.4, height: 17.2 };
const ACROSS = 13.6, DOWN = 18.4, FAN = 6.6, MARGIN = 1.4, NUMBER = 2.8;
const FACE_UP_GAP = 5.3, WIDEST_GAP = 7, FACE_DOWN_GAP = 1.6, SHORTEST_COLUMN = 62, LONGER_COLUMNS = 1.08;
const LEAST_UP_GAP = 4.6, LEAST_DOWN_GAP = 0.7;  // a rank can still be read, and tapped

export const byId = (id) => document.getElementById(id);
export const pilesOf = (frame) => frame.piles.split(" ").map((pile) => pile.match(/../g) || []);
export const firstColumn = (layout) => 2 + 4 * layout.packs;
export const spoken = (name) => (name === UNKNOWN ? "unknown card" : `${RANK_NAMES[name[0]] || name[0]} of ${SUITS[name[1]].name}`);
export const withSigns = (words) => words.replace(/\b([A2-9TJQK])([CHSD])\b/g, (_, rank, suit) => `${rank.replace("T", "10")}${SUITS[suit].sign}\ufe0e`);

export function element(tag, text = "", properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

export function put(thing, { x, y }) {
  thing.style.setProperty("--x", x);
  thing.style.setProperty("--y", y);
}

function suitSign(suit, kind = "") {
  return `<svg class="${kind}" viewBox="0 0 100 100"><path d="${SUITS[suit].path}"/></svg>`;
}

export function faceOf(name) {
  return name === UNKNOWN ? "<b>?</b>" : `<b>${name[0].replace("T", "10")}</b>${suitSign(name[1], "corner")}${suitSign(name[1], "pip")}`;
}

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function stockAbove({ shown, columns, packs }) {
  const homes = 4 * packs, lastX = Math.max((columns - 1) * ACROSS, (homes + 1) * ACROSS + FAN * (Math.min(shown, 3) - 1));
  const top = DOWN + NUMBER - 0.4;
  return {
    width: lastX + CARD.width, height: top + SHORTEST_COLUMN, fan: { x: FAN, y: 0 },
    origins: [
      { x: 0, y: 0 }, { x: ACROSS, y: 0 },
      ...times(homes, (home) => ({ x: lastX - (homes - 1 - home) * ACROSS, y: 0 })),
      ...times(columns, (column) => ({ x: (column * lastX) / (columns - 1), y: top })),
    ],
  };
}

// For a screen that is wide and low.
function stockBeside({ columns, packs, hasStock }) {
  const left = hasStock ? ACROSS + 2 : 0, right = left + columns * ACROSS + 2;
  return {
    width: right + (packs - 1) * ACROSS + CARD.width, height: 3 * DOWN + CARD.height, fan: { x: 0, y: WIDEST_GAP },
    origins: [
      { x: 0, y: 0 }, { x: 0, y: DOWN + 1 },
      ...times(4 * packs, (home) => ({ x: right + Math.floor(home / 4) * ACROSS, y: (home % 4) * DOWN })),
      ...times(columns, (column) => ({ x: left + column * ACROSS, y: NUMBER - 0.6 })),
    ],
  };
}

// Each card takes the element that fits it best, so that only those which moved are seen to move.
const isThere = (thing, card) => +thing.dataset.pile === card.pile && +thing.dataset.place === card.place;
const isNamed = (thing, card) => thing.dataset.card === card.name && card.name !== UNKNOWN;
const MATCHES = [
  (thing, card) => thing.dataset.card === card.name && isThere(thing, card),
  (thing, card) => isNamed(thing, card) && +thing.dataset.pile === card.pile,
  isNamed,
  isThere,
  () => true,
];

export class CardTable {
  constructor(felt, layout) {
    Object.assign(this, { felt, layout, zoom: 1, cards: [], cloth: element("div", "", { className: "cloth" }) });
    const suits = Object.keys(SUITS), labels = ["", "", ...times(4 * layout.packs, (home) => suitSign(suits[home % 4])), ...times(layout.columns, (column) => `<i>${column + 1}</i>`)];
    this.places = labels.map((label) => element("div", "", { className: "place", innerHTML: label, ariaHidden: true }));
    this.places[STOCK].hidden = !layout.hasStock;
    this.places[WASTE].hidden = !layout.hasWaste;
    this.things = times(52 * layout.packs, () => element("div", "", { className: "card", role: "img" }));
    this.cloth.append(...this.places, ...this.things);
    felt.replaceChildren(this.cloth);
  }

  // Whichever arrangement gives the larger cards, with a little credit for longer columns.
  measure(columns, reveals) {
    const { offsetWidth: width, offsetHeight: height } = this.felt;
    const unitOf = (each) => Math.min(width / (each.width + 2 * MARGIN), height / (each.height + 2 * MARGIN));
    const [above, beside] = [stockAbove(this.layout), stockBeside(this.layout)];
    const chosen = unitOf(beside) * LONGER_COLUMNS > unitOf(above) ? beside : above, unit = unitOf(chosen) * this.zoom;
    const longest = (each, downGap, upGap) => each.origins.at(-1).y + CARD.height + Math.max(...columns.map(({ down, up }) => down * (reveals ? upGap : downGap) + (up - 1) * upGap));
    const bottom = Math.max(chosen.height, height / unit - 2 * MARGIN - 0.3, longest(chosen, LEAST_DOWN_GAP, LEAST_UP_GAP));
    // As a share of its width, the height in which no column is squeezed. With too little, it scrolls.
    const wanted = (longest(above, FACE_DOWN_GAP, FACE_UP_GAP) + 2 * MARGIN + 0.4) / (above.width + 2 * MARGIN);
    Object.assign(this, { unit, origins: chosen.origins, fan: chosen.fan, bottom, wanted });
    this.cloth.style.cssText = `--u: ${unit}px; --width: ${chosen.width}; --height: ${this.bottom}; --margin: ${MARGIN}`;
    this.places.forEach((place, pile) => put(place, this.origins[pile]));
  }

  spread(pile, names, frame, reveals) {
    const { x, y } = this.origins[pile], size = names.length, column = pile - firstColumn(this.layout);
    if (pile === WASTE) {
      const fanned = (place) => Math.max(0, place - Math.max(0, size - Math.min(this.layout.shown, 3)));
      return times(size, (place) => ({ x: x + this.fan.x * fanned(place), y: y + this.fan.y * fanned(place), isFanned: this.fan.x > 0 && this.layout.shown > 1 && place < size - 1 }));
    }
    if (column < 0) return times(size, () => ({ x, y, isDown: pile === STOCK }));
    const down = frame.down[column], room = this.bottom - y - CARD.height;
    const upGap = room > 70 ? WIDEST_GAP : FACE_UP_GAP, wide = [reveals ? FACE_UP_GAP : FACE_DOWN_GAP, upGap], tight = [reveals ? LEAST_UP_GAP : LEAST_DOWN_GAP, LEAST_UP_GAP];
    const depthAt = (gaps, place) => Math.min(place, down) * gaps[0] + Math.max(0, place - down) * gaps[1];
    const over = depthAt(wide, size - 1) - room, squeeze = over > 0 ? over / (depthAt(wide, size - 1) - depthAt(tight, size - 1)) : 0;
    const depth = (place) => (1 - squeeze) * depthAt(wide, place) + squeeze * depthAt(tight, place);
    return times(size, (place) => ({ x, y: y + depth(place), isDown: place < down }));
  }

  draw(frame, reveals = false) {
    const sizes = pilesOf(frame).slice(firstColumn(this.layout)).map((pile) => pile.length);
    this.measure(frame.down.map((down, column) => ({ down, up: sizes[column] - down })), reveals);
    this.cards = pilesOf(frame).flatMap((names, pile) => this.spread(pile, names, frame, reveals).map((spot, place) => ({ name: names[place], pile, place, ...spot })));
    const spare = new Set(this.things);
    for (const matches of MATCHES) {
      for (const card of this.cards.filter((each) => !each.thing)) {
        card.thing = [...spare].find((thing) => matches(thing, card));
        spare.delete(card.thing);
      }
    }
    for (const thing of spare) thing.hidden = true;
    for (const card of this.cards.filter((each) => each.thing)) this.show(card, reveals && card.name !== UNKNOWN);
  }

  show(card, reveals) {
    const { thing, name, pile, place, isDown } = card;
    if (thing.dataset.card !== name) thing.innerHTML = faceOf(name);
    thing.style.zIndex = place + (+thing.dataset.pile === pile ? 1 : 200);  // in flight, it passes over the rest
    thing.ontransitionend = () => thing.classList.contains("dragged") || (thing.style.zIndex = place + 1);
    Object.assign(thing.dataset, { card: name, pile, place });
    const looks = { card: true, red: "HD".includes(name[1]), court: "JQK".includes(name[0]), fanned: card.isFanned, down: isDown && !reveals, peeked: isDown && reveals };
    thing.className = Object.keys(looks).filter((look) => looks[look]).join(" ");
    thing.ariaLabel = looks.down ? "face down" : spoken(name);
    thing.hidden = false;
    put(thing, card);
  }

  // Until the next frame is drawn.
  mark(look, isMarked) {
    for (const card of this.cards) card.thing?.classList.toggle(look, Boolean(isMarked(card)));
  }
}
