// The 52 cards, to pick one from.
import { RANKS, SUITS, byId, element, faceOf, pilesOf, spoken } from "./cards/cards.js";

let onPick = null, typedRank = null;

const buttons = Object.keys(SUITS).flatMap((suit) => [...RANKS].map((rank) => {
  const name = rank + suit, className = "HD".includes(suit) ? "red" : "";
  return element("button", "", { value: name, className, innerHTML: faceOf(name), ariaLabel: spoken(name), onclick: () => onPick(name) });
}));
byId("pack").append(...buttons);

// Those that the frame has are used up.
export function offerPack(frame, packs, pick) {
  const named = pilesOf(frame).flat();
  for (const button of buttons) button.disabled = named.filter((name) => name === button.value).length >= packs;
  onPick = pick;
  byId("pack").hidden = false;
}

// A rank and then a suit, as in 7H or 10S. Was it such a key?
export function typeCard(key) {
  const sign = key.toUpperCase().replace(/^[10]$/, "T"), rank = typedRank;
  if (byId("pack").hidden || sign.length > 1) return false;
  typedRank = RANKS.includes(sign) ? sign : null;
  const button = buttons.find(({ value }) => value === rank + sign);
  button?.click();
  return Boolean(typedRank || button);
}

export function withdrawPack() {
  byId("pack").hidden = true;
}
