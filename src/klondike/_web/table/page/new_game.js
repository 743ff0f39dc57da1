// Choosing a deal.
import { byId, element } from "./cards/cards.js";
import { game, inTurn, open } from "./game.js";
import { askSlowly, choices } from "./server.js";

const MOST_RANDOM = 1_000_000;  // the deals that the study has decided
const dialog = byId("new-game"), form = dialog.querySelector("form"), fields = form.elements;
const mostInFile = choices.mostBytes / 2;  // it grows by a third on its way

export const randomDeal = () => `${1 + Math.floor(Math.random() * MOST_RANDOM)}`;

export function offerNewGame(refusal = "") {
  if (game.address?.variant in choices.variants && !refusal) fields.variant.value = game.address.variant;
  byId("refusal").textContent = refusal;
  dialog.showModal();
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
  winnable: (variant) => askSlowly("Looking for such a deal", "winnable", { variant, grade: fields.grade.value }),
  number: () => ({ deal: fields.deal.value.trim(), ...(fields.numbering.selectedIndex ? { numbering: fields.numbering.value } : {}) }),
  async file(variant) {
    const [file] = fields.file.files;
    if (!file) return offerNewGame("Choose a file.");
    if (file.size > mostInFile) return offerNewGame(`${file.name} is larger than the limit of ${mostInFile.toLocaleString("en")} bytes.`);
    return askSlowly("Reading the file", "upload", { variant, name: file.name, content: await inBase64(file), place: fields.place.value.trim() || null });
  },
};

form.onsubmit = async (event) => {
  event.preventDefault();
  dialog.close();
  const variant = fields.variant.value, deal = await KINDS[fields.kind.value](variant);
  const error = deal && (await inTurn(() => open({ variant, ...deal })));
  if (error) offerNewGame(error.message);
};

// To fill in a line is to choose it.
for (const line of form.querySelectorAll("fieldset p")) line.oninput = () => (line.querySelector("[type=radio]").checked = true);
fields.variant.append(...Object.entries(choices.variants).map(([name, { rules }]) => element("option", `${name}: ${rules}`, { value: name })));
fields.numbering.append(...choices.numberings.map((name, index) => element("option", index ? `of ${name}` : "of this study", { value: name })));
