// The 52 cards, to pick one from.
import { RANKS, SUITS, byId, element, faceOf, spoken } from "./cards/cards.js";

let onPick = null, typedRank = null;

const buttons = Object.keys(SUITS).flatMap((suit) => [...RANKS].map((rank) => {
  const name = rank + suit, className = "HD".includes(suit) ? "red" : "";
  return element("button", "", { value: name, className, innerHTML: faceOf(name), onclick: () => onPick(name) });
}));
byId("pack").append(...buttons);

// A card that is in use can still be picked, to be told where it is.
export function offerPack(isUsed, pick) {
  for (const button of buttons) {
    button.classList.toggle("used", isUsed(button.value));
    button.ariaLabel = spoken(button.value) + (isUsed(button.value) ? ", in use" : "");
  }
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
