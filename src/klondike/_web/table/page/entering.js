// "Enter my game": a position is built by tapping a pile, and then its cards. The server checks it.
import { drawBoard, isColumn, isHome, layBoard, pileInWords, spotAt } from "./board.js";
import { RANKS, STOCK, SUITS, WASTE, byId, element } from "./cards/cards.js";
import { Draft, FIRST_HOME, isUnfinished, nameFor, pilesFrom } from "./draft.js";
import { announce, game, inTurn, keyOf, open, openMended, question } from "./game.js";
import { hand } from "./hand.js";
import { lossInWords, startAsEntered } from "./mending.js";
import { offerPack, withdrawPack } from "./pack.js";
import { ask, choices, say, tell, variantOptions } from "./server.js";
import { recall, store } from "./storage.js";

const MOST_PASSES = 100;
const variant = byId("entry-variant"), pass = byId("entry-pass"), underWay = byId("entry-under-way");
let draft, isWarned = false;

const mendingName = () => `draft${keyOf(game.address)}`;
const isMending = () => draft.name === mendingName();
const stillToCome = ({ piles }, pile) => draft.dealt.up[pile - draft.leftmost] - piles[pile].named.length;

function guidance() {
  const { chosen, piles, isUnderWay } = draft.state, count = stillToCome(draft.state, chosen);
  if (!isUnderWay && count < 1) return "That is the whole deal. Get advice, or tap a pile to change it";
  if (!isUnderWay) return `Tap or type the ${count > 1 ? `${count} face-up cards` : "one face-up card"} of ${pileInWords(chosen)}. If play has begun, tick Under way first`;
  if (isHome(chosen)) return "Tap the top card of each foundation";
  if (chosen === WASTE) return "Count the buried cards of the waste that you do not know. Then tap the rest, the top one last";
  if (chosen === STOCK && !draft.layout.hasWaste) return "The stock has all the other cards. Name each one as it is dealt";
  if (chosen === STOCK) return `The stock has all the other cards. If you know them, tap them as they will be drawn${piles[STOCK].named.length ? `: ${piles[STOCK].named.join(" ")}` : ""}`;
  return `Tap or type the face-up cards of ${pileInWords(chosen)}, the deepest first. Then tap the next pile`;
}

function show() {
  const { state } = draft, { chosen } = state, pile = state.piles[chosen];
  [variant.value, pass.value, underWay.checked, isWarned] = [state.variant, state.pass, state.isUnderWay, false];
  byId("entry-hidden").style.visibility = chosen === WASTE || isColumn(chosen) ? "" : "hidden";
  byId("entry-hidden").querySelector("output").value = `${pile.unknown} ${chosen === WASTE ? "unknown" : "face down"}`;
  byId("fewer").disabled = !pile.unknown;
  byId("more").disabled = draft.unplaced < 1;
  byId("entry-remove").disabled = !pile.named.length;
  byId("entry-undo").disabled = !draft.earlier.length;
  byId("entry-done").textContent = isMending() ? "Mend" : "Get advice";
  offerPack((name) => draft.pilesWith(name).length >= draft.layout.packs, add);
  tell(guidance());
  drawBoard(draft.frame);
}

function change(edit) {
  draft.change(edit);
  show();
}

// A foundation's top card brings all those beneath it.
function add(name) {
  const { chosen } = draft.state, isTop = isHome(chosen);
  const pile = isTop ? chosen + Object.keys(SUITS).indexOf(name[1]) - (chosen - FIRST_HOME) % 4 : chosen;
  const names = isTop ? [...RANKS.slice(0, RANKS.indexOf(name[0]) + 1)].map((rank) => rank + name[1]) : [name];
  for (const each of names) {
    const others = draft.pilesWith(each).filter((other) => !isTop || other !== pile), where = others.map(pileInWords).join(" and ");
    if (others.length >= draft.layout.packs) return tell(`${each}${each === name ? "" : `, which lies under ${name},`} is already in ${where}. Take it off there first`, true);
  }
  if (pile === STOCK && !draft.layout.hasWaste) return tell(guidance(), true);
  change((state) => {
    state.isUnderWay ||= stillToCome(state, pile) < 1;
    state.piles[pile].named = isTop ? names : [...state.piles[pile].named, name];
    const next = state.piles.findIndex((_, index) => index >= draft.leftmost && stillToCome(state, index) > 0);
    state.chosen = state.isUnderWay || next < 0 ? pile : next;
  });
}

const choose = (chosen) => change((state) => Object.assign(state, { chosen, isUnderWay: true }));

// The tab's history notes which draft is open, so that a reload comes back to it.
function openDraft(name, variantName) {
  draft = new Draft(name, variantName);
  history.replaceState({ draft: [name, variantName] }, "");
  if (!isMending()) store("latest-draft", variantName);
  for (const option of variant.options) option.disabled = isMending() && nameFor(option.value) !== nameFor(variantName);
  for (const id of ["advice", "coaching", "verdict", "naming", "ending"]) byId(id).hidden = true;
  pass.parentElement.hidden = !draft.layout.hasWaste;
  switchOn(true);
  layBoard(draft.layout);
  show();
}

// A draft that has cards comes back as it was left, rules and all.
export function enterGame() {
  const latest = recall("latest-draft", "");
  const isBegun = latest in choices.variants && new Draft(nameFor(latest), latest).hasCards, name = isBegun ? latest : game.address.variant;
  openDraft(nameFor(name), name);
  if (!draft.hasCards) change((state) => (state.variant = name));
}

export function resumeEntry(noted) {
  if (noted?.draft?.[1] in choices.variants) openDraft(...noted.draft);
}

export function undoEntry() {
  draft.undo();
  show();
}

export function markChosen() {
  spotAt({ pile: draft.state.chosen }).button.classList.add("chosen");
}

function switchOn(isOn) {
  document.body.classList.toggle("entering", isOn);
  byId("entry").hidden = !isOn;
  hand.lentTo = isOn ? choose : null;
  if (!isOn) withdrawPack();
}

async function finish() {
  const { state, position } = draft, unfinished = state.piles.findIndex((pile, index) => index >= draft.leftmost && isUnfinished(pile));
  if (unfinished > 0) {
    change((each) => (each.chosen = unfinished));
    return say(`${pileInWords(unfinished)} has face-down cards, and none face up`, true);
  }
  const mends = isMending() ? question() : null, answer = await ask("entry", { variant: state.variant, position, mends });
  if (answer.objection && !isWarned) {
    [isWarned, byId("entry-done").textContent] = [true, "Mend anyway"];
    return tell(lossInWords(answer), true);
  }
  const address = { variant: state.variant, kept: answer.kept };
  history.replaceState(null, "");
  if (!mends) return open(address, { isEntered: true });
  await openMended(address, answer.steps);
  draft.forget();
  say("The start is mended. Back returns to the game as it was");
}

const edits = {
  more: (pile) => pile.unknown++,
  fewer: (pile) => pile.unknown--,
  "entry-remove": (pile) => pile.named.pop(),
};
for (const [id, edit] of Object.entries(edits)) byId(id).onclick = () => change((state) => (edit(state.piles[state.chosen]), (state.isUnderWay = true)));

variant.append(...variantOptions());
pass.append(...Array.from({ length: MOST_PASSES }, (_, index) => element("option", index + 1)));
variant.onchange = () => {
  const name = variant.value, left = draft;
  if (!isMending()) openDraft(nameFor(name), name);
  change((state) => (state.variant = name));
  if (left.hasCards && left.name !== draft.name) say(`That game is dealt otherwise. Your cards are kept: choose ${left.state.variant} to return to them`);
};
pass.onchange = () => change((state) => (state.pass = Number(pass.value)));
underWay.onchange = () => change((state) => {
  state.isUnderWay = underWay.checked;
  if (!state.isUnderWay) state.chosen = Math.max(draft.leftmost, state.piles.findIndex((_, pile) => pile >= draft.leftmost && stillToCome(state, pile) > 0));
});

byId("entry-undo").onclick = undoEntry;
byId("entry-done").onclick = () => inTurn(() => hand.lentTo && finish());
byId("entry-clear").onclick = () => {
  draft.clear();
  show();
  say("The table is cleared. Undo brings your cards back");
};
byId("entry-leave").onclick = () => {
  history.replaceState(null, "");
  say("What you entered is kept for next time");
  announce("opened");
  announce("changed");
};

byId("mend-start").onclick = () => {
  const start = startAsEntered(), piles = pilesFrom(start, game.table.layout);
  if (!piles) return (byId("mend-refusal").textContent = "This start came from a file, and names hidden cards. Edit the file, or mend one card here.");
  byId("mend").close();
  const isNew = !recall(mendingName(), null);
  openDraft(mendingName(), game.address.variant);
  if (!isNew) return;
  Object.assign(draft.state, { piles, pass: start.frame.pass, isUnderWay: true });
  draft.write();
  show();
};
byId("mend-another").onclick = () => {
  byId("mend").close();
  enterGame();
  if (draft.hasCards) say("These are the cards that you last entered. Clear starts afresh");
};

game.addEventListener("opened", () => switchOn(false));
addEventListener("storage", ({ key }) => hand.lentTo && key === `${draft.name}-notes` && (draft.read(), show()));
