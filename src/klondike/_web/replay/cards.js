// Draws one position. All the cards stay in the page and glide to their places.
const SUITS = {
  C: ["clubs", "M50 4a21 21 0 0 0-17 33A22 22 0 1 0 45 68c0 12-4 21-12 28h34c-8-7-12-16-12-28a22 22 0 1 0 12-31A21 21 0 0 0 50 4z"],
  H: ["hearts", "M50 92C30 70 7 54 7 32C7 6 42 2 50 27C58 2 93 6 93 32C93 54 70 70 50 92z"],
  S: ["spades", "M50 2C32 24 6 38 6 59c0 20 27 27 39 9c0 12-4 21-12 28h34c-8-7-12-16-12-28c12 18 39 11 39-9C94 38 68 24 50 2z"],
  D: ["diamonds", "M50 6L86 50L50 94L14 50z"],
};
const STEP = 14.6, CARD_WIDTH = 12.4, FAN = 7.4, TABLEAU_TOP = 19.5, CARD_HEIGHT = 17, FACE_UP_GAP = 4.6, FACE_DOWN_GAP = 1.7;
const byId = (id) => document.getElementById(id);
const cardElements = new Map();  // by name, each copy

function suitSign(suit, kind = "") {
  return `<svg class="${kind}" viewBox="0 0 100 100"><path d="${SUITS[suit][1]}"/></svg>`;
}

function put(element, x, y) {
  element.style.setProperty("--x", x);
  element.style.setProperty("--y", y);
}

function addToTable(kind, html) {
  const element = byId("table").appendChild(document.createElement("div"));
  element.className = kind;
  element.innerHTML = html;
  return element;
}

// Lengths are those of a table of seven columns, 100 wide. A wider one is drawn smaller.
function measures({ draw, columns, packs }) {
  const homes = 4 * packs, fan = FAN * (Math.min(draw, 3) - 1);
  const lastX = Math.max((columns - 1) * STEP, (homes + 1.25) * STEP + fan);
  return {
    firstColumn: 2 + homes,
    homeX: (index) => lastX - (homes - 1 - index) * STEP,
    columnX: (index) => (index * lastX) / (columns - 1),
    scale: 100 / (lastX + CARD_WIDTH),
  };
}

function layTable(layout) {
  const { homeX, columnX, scale } = measures(layout), suits = Object.keys(SUITS);
  byId("table").style.setProperty("--scale", scale);
  if (layout.hasStock) put(addToTable("place", ""), 0, 0);
  for (let column = 0; column < layout.columns; column++) put(addToTable("place", column + 1), columnX(column), TABLEAU_TOP);
  for (let home = 0; home < 4 * layout.packs; home++) {
    const suit = suits[home % 4];
    put(addToTable("place", suitSign(suit)), homeX(home), 0);
    for (const rank of "A23456789TJQK") {
      const shown = rank.replace("T", "10");
      const card = addToTable("HD".includes(suit) ? "card red" : "card", shown + suitSign(suit) + suitSign(suit, "pip"));
      Object.assign(card.dataset, { card: rank + suit, name: `${shown} of ${SUITS[suit][0]}` });
      card.setAttribute("role", "img");
      cardElements.set(rank + suit, [...(cardElements.get(rank + suit) || []), card]);
    }
  }
}

// Where each card of a pile lies, and whether it is face down.
function spread(pile, size, step, layout, reveal) {
  const places = [...Array(size).keys()], { firstColumn, homeX, columnX, scale } = measures(layout);
  if (pile === 0) return places.map(() => [0, 0, true]);
  if (pile === 1) {
    const firstFanned = Math.max(0, size - Math.min(layout.draw, 3));
    return places.map((place) => [STEP + FAN * Math.max(0, place - firstFanned), 0, false]);
  }
  if (pile < firstColumn) return places.map(() => [homeX(pile - 2), 0, false]);
  const down = Number(step.down[pile - firstColumn]);
  const downGap = reveal ? FACE_UP_GAP : FACE_DOWN_GAP;
  const depth = (place) => Math.min(place, down) * downGap + Math.max(0, place - down) * FACE_UP_GAP;
  // A long column is squeezed to fit the felt.
  const room = (100 * byId("table").clientHeight) / byId("table").clientWidth / scale - TABLEAU_TOP - CARD_HEIGHT;
  const squeeze = Math.min(1, room / depth(size - 1));
  return places.map((place) => [columnX(pile - firstColumn), TABLEAU_TOP + depth(place) * squeeze, place < down]);
}

// Of two equal cards, one that is already in its place stays there.
function matchElements(cards) {
  const spare = new Set([...cardElements.values()].flat());
  const isThere = (element, card) => element.dataset.pile === `${card.pile}` && element.style.zIndex === `${card.place + 1}`;
  for (const fits of [isThere, (element, card) => element.dataset.pile === `${card.pile}`, () => true]) {
    for (const card of cards) {
      card.element ??= cardElements.get(card.name).find((element) => spare.has(element) && fits(element, card));
      spare.delete(card.element);
    }
  }
}

function drawPosition(step, layout, reveal, isFatal) {
  const { firstColumn } = measures(layout);
  const cards = step.piles.split(" ").flatMap((text, pile) => {
    const names = text.match(/../g) || [];
    return spread(pile, names.length, step, layout, reveal).map(([x, y, isDown], place) => ({ name: names[place], pile, place, x, y, isDown }));
  });
  matchElements(cards);
  const isWhereItWent = ({ pile }) => (step.to ? pile === firstColumn + step.to - 1 : pile > 1 && pile < firstColumn);
  const moved = cards.findLast((card) => card.name === step.card && isWhereItWent(card));
  for (const card of cards) {
    const { element, isDown } = card;
    put(element, card.x, card.y);
    element.style.zIndex = card.place + 1;
    element.dataset.pile = card.pile;
    element.classList.toggle("down", isDown && !reveal);
    element.classList.toggle("peeked", isDown && reveal);
    element.classList.toggle("moved", card === moved);
    element.classList.toggle("fatal", card === moved && isFatal);
    element.setAttribute("aria-label", isDown && !reveal ? "face down" : element.dataset.name);
  }
}
