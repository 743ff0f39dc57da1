// Choosing a deal.
import { byId, element } from "./cards/cards.js";
import { game, inTurn, open } from "./game.js";
import { asSentence, askSlowly, choices, variantOptions } from "./server.js";

const MOST_RANDOM = 1_000_000;  // the deals that the study has decided
const dialog = byId("new-game"), form = dialog.querySelector("form"), fields = form.elements;

export const randomDeal = () => `${1 + Math.floor(Math.random() * MOST_RANDOM)}`;

export function offerNewGame(refusal = "") {
  if (game.address?.variant in choices.variants && !refusal) fields.variant.value = game.address.variant;
  byId("refusal").textContent = asSentence(refusal);
  dialog.showModal();
  dialog.scrollTop = 0;
}

function inBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result.replace(/^[^,]*,?/, "")), onerror: () => reject(reader.error) });
    reader.readAsDataURL(file);
  });
}

// Each gives the rest of the address, or nothing.
const KINDS = {
  random: () => ({ deal: randomDeal() }),
  winnable: (variant) => askSlowly("Looking for such a deal", "winnable", { variant, grade: fields.grade.value }, offerNewGame),
  number: () => ({ deal: fields.deal.value.trim(), ...(fields.numbering.selectedIndex ? { numbering: fields.numbering.value } : {}) }),
  async file(variant) {
    const [file] = fields.file.files, [dealt, drawn] = fields.dealing.value.split(" ");
    if (!file) return offerNewGame("Choose a file.");
    if (file.size > choices.mostBytes) return offerNewGame(`${file.name} is larger than the limit of ${choices.mostBytes.toLocaleString("en")} bytes.`);
    return askSlowly("Reading the file", "upload", { variant, name: file.name, content: await inBase64(file), place: fields.place.value.trim() || null, dealt, drawn }, offerNewGame);
  },
};

form.onsubmit = async (event) => {
  event.preventDefault();
  dialog.close();
  const variant = fields.variant.value, deal = await KINDS[fields.kind.value](variant);
  const error = deal && (await inTurn(() => open({ variant, ...deal }, { isNew: true })));
  if (error) offerNewGame(error.message);
};

// To fill in a line is to choose it.
for (const line of form.querySelectorAll("fieldset p")) line.oninput = () => (line.querySelector("[type=radio]").checked = true);
fields.variant.append(...variantOptions());
fields.numbering.append(...choices.numberings.map((name, index) => element("option", index ? `of ${name}` : "of this study", { value: name })));
