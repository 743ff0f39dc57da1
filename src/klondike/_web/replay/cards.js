// Draws one position. All 52 cards stay in the page and glide to their places.
const SUITS = {
  C: ["clubs", "M50 4a21 21 0 0 0-17 33A22 22 0 1 0 45 68c0 12-4 21-12 28h34c-8-7-12-16-12-28a22 22 0 1 0 12-31A21 21 0 0 0 50 4z"],
  H: ["hearts", "M50 92C30 70 7 54 7 32C7 6 42 2 50 27C58 2 93 6 93 32C93 54 70 70 50 92z"],
  S: ["spades", "M50 2C32 24 6 38 6 59c0 20 27 27 39 9c0 12-4 21-12 28h34c-8-7-12-16-12-28c12 18 39 11 39-9C94 38 68 24 50 2z"],
  D: ["diamonds", "M50 6L86 50L50 94L14 50z"],
};
const STEP = 14.6, TABLEAU_TOP = 19.5, CARD_HEIGHT = 17, FACE_UP_GAP = 4.6, FACE_DOWN_GAP = 1.7;
const byId = (id) => document.getElementById(id);
const cardElements = new Map();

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

function layTable() {
  put(addToTable("place", ""), 0, 0);
  for (let column = 0; column < 7; column++) put(addToTable("place", column + 1), column * STEP, TABLEAU_TOP);
  Object.keys(SUITS).forEach((suit, index) => {
    put(addToTable("place", suitSign(suit)), (3 + index) * STEP, 0);
    for (const rank of "A23456789TJQK") {
      const shown = rank.replace("T", "10");
      const card = addToTable("HD".includes(suit) ? "card red" : "card", shown + suitSign(suit) + suitSign(suit, "pip"));
      Object.assign(card.dataset, { card: rank + suit, name: `${shown} of ${SUITS[suit][0]}` });
      card.setAttribute("role", "img");
      cardElements.set(rank + suit, card);
    }
  });
}

// Where each card of a pile lies, and whether it is face down.
function spread(pile, size, step, draw, reveal) {
  const places = [...Array(size).keys()];
  if (pile === 0) return places.map(() => [0, 0, true]);
  if (pile === 1) {
    const firstFanned = Math.max(0, size - Math.min(draw, 3));
    return places.map((place) => [STEP + 7.4 * Math.max(0, place - firstFanned), 0, false]);
  }
  if (pile < 6) return places.map(() => [(pile + 1) * STEP, 0, false]);
  const down = Number(step.down[pile - 6]);
  const downGap = reveal ? FACE_UP_GAP : FACE_DOWN_GAP;
  const depth = (place) => Math.min(place, down) * downGap + Math.max(0, place - down) * FACE_UP_GAP;
  // A long column is squeezed to fit the felt.
  const room = (100 * byId("table").clientHeight) / byId("table").clientWidth - TABLEAU_TOP - CARD_HEIGHT;
  const squeeze = Math.min(1, room / depth(size - 1));
  return places.map((place) => [(pile - 6) * STEP, TABLEAU_TOP + depth(place) * squeeze, place < down]);
}

function drawPosition(step, draw, reveal, isFatal) {
  step.piles.split(" ").forEach((text, pile) => {
    const names = text.match(/../g) || [];
    spread(pile, names.length, step, draw, reveal).forEach(([x, y, isDown], place) => {
      const card = cardElements.get(names[place]), hasMoved = names[place] === step.card;
      put(card, x, y);
      card.style.zIndex = place + 1;
      card.dataset.pile = pile;
      card.classList.toggle("down", isDown && !reveal);
      card.classList.toggle("peeked", isDown && reveal);
      card.classList.toggle("moved", hasMoved);
      card.classList.toggle("fatal", hasMoved && isFatal);
      card.setAttribute("aria-label", isDown && !reveal ? "face down" : card.dataset.name);
    });
  });
}
