// The replay, which lies over the table. Back, Esc and its button all close it.
import { byId, element } from "./cards/cards.js";
import { game, question } from "./game.js";
import { askSlowly } from "./server.js";

const dialog = byId("replay");
let frame = null, isBusy = false;

// Under other than the classic rules a review is slow, so it waits to be asked for.
export async function openReplay(review = game.table.isClassic || game.table.hasUnknown) {
  if (isBusy) return;
  const asked = question();
  isBusy = true;
  const answer = await askSlowly(review && asked.steps.length ? "Reviewing your game" : "Working out the replay", "replay", { ...asked, review });
  isBusy = false;
  if (!answer || asked.address !== game.address) return;
  URL.revokeObjectURL(byId("save-replay").href);
  byId("save-replay").href = URL.createObjectURL(new Blob([answer.page], { type: "text/html" }));
  byId("add-review").hidden = review || !asked.steps.length;
  history.pushState({ isReplay: true }, "");
  dialog.showModal();
  // Chromium may never paint a frame that was loaded while its dialog was closed.
  frame?.remove();
  frame = dialog.appendChild(element("iframe", "", { title: "Replay", sandbox: "allow-scripts", srcdoc: answer.page, onload: ({ target }) => target.focus() }));
}

dialog.onclose = () => {
  if (dialog.open) return;  // it has been opened again already
  frame.remove();
  if (history.state?.isReplay) history.back();
};

dialog.onkeydown = (event) => {
  if (["Tab", "Enter", "Escape"].includes(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  frame.contentWindow.postMessage({ key: event.key }, "*");
};

addEventListener("message", ({ source, data }) => source === frame?.contentWindow && data === "close" && dialog.close());
byId("add-review").onclick = () => (dialog.close(), openReplay(true));
