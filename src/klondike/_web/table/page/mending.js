// Mending a game that was entered. The result has a new address, so Back returns to the game as it was.
import { RANKS, SUITS, byId, element, withSigns } from "./cards/cards.js";
import { game, inTurn, openMended, question } from "./game.js";
import { Refusal, asSentence, ask, tell } from "./server.js";

const dialog = byId("mend"), form = dialog.querySelector("form"), { wrong, right } = form.elements;
let entered = null, isWarned = false;

export const startAsEntered = () => entered;

// Why some moves cannot be kept, which the player must agree to.
export function lossInWords({ objection, steps }) {
  const count = question().steps.slice(steps.length).filter((step) => !step.includes("=")).length;
  return `With that, ${objection}. To mend it anyway takes back ${count} ${count === 1 ? "move" : "moves"}, and any card named since`;
}

function warn(words, isAboutLoss = false) {
  isWarned = isAboutLoss;
  byId("mend-refusal").textContent = asSentence(withSigns(words));
  byId("mend-done").textContent = isAboutLoss ? "Mend anyway" : "Mend";
}

export async function offerMending() {
  entered = await ask("entered", question());
  wrong.replaceChildren(...entered.cards.map(({ name, words }, value) => element("option", withSigns(`${name}, ${words}`), { value })).reverse());
  right.value = "";
  warn("");
  dialog.showModal();
}

async function mend() {
  const old = entered.cards[wrong.value].name, name = right.value;
  const other = game.table.layout.packs === 1 && name !== old && entered.cards.find((card) => card.name === name);
  const answer = await ask("mend", { ...question(), wrong: Number(wrong.value), right: name });
  if (answer.objection && !isWarned) return warn(lossInWords(answer), true);
  dialog.close();
  await openMended({ variant: game.address.variant, kept: answer.kept }, answer.steps);
  tell(`${old} is now ${name}${other ? `, and the ${name} ${other.words} is now ${old}` : ""}. Back returns to the game as it was`);
}

form.onsubmit = (event) => {
  event.preventDefault();
  inTurn(() => dialog.open && mend().catch((error) => warn(error instanceof Refusal ? error.message : "The server does not answer")));
};
form.onchange = () => warn("");
right.append(element("option", "Choose…", { value: "" }), ...Object.keys(SUITS).flatMap((suit) => [...RANKS].map((rank) => element("option", withSigns(rank + suit), { value: rank + suit }))));
