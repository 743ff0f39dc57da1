// Chooses which position is drawn: whose game, and after which move. It follows graph.js in one script.
const { lines, layout, stuck, why } = JSON.parse(byId("story").textContent);
const PLAYING_PACE_MS = 450;
const table = new CardTable(byId("felt"), layout);
let game = lines[0], line = game, at = 0, timer = null;

// A detour leaves its game after some moves: the solver's rescue, or the plan that was better than a mistake.
for (const each of lines) {
  each.faults = each.review?.steps.filter((step) => step.label) ?? [];
  each.detours = Object.fromEntries(each.faults.map((step) => [`better-${step.first}`, step.better]));
  if (each.rescue) each.detours.rescue = each.rescue;
  for (const [name, detour] of Object.entries(each.detours)) Object.assign(detour, { name, steps: [...each.steps.slice(0, detour.fork + 1), ...detour.steps] });
}

// The fatal move, or a detour's first.
const turningMove = () => (line === game ? line.fatal : line.fork + 1);
const faultInWords = (step) => `${SIGNS[step.label]} ${step.cost} ${step.why}`;

function remarksOn(number) {
  if (line !== game) return number === turningMove() ? [`◆ ${line.remark}`] : [];
  const steps = line.review?.steps.filter((step) => step.last === number) ?? [], [first, last] = line.doubt || [];
  return [
    ...steps.flatMap((step) => [step.label && faultInWords(step), step.luck && `${signOfLuck(step)} ${step.luck}`]),
    number === line.fatal && `✕ ${line.fatalRemark}`,
    first <= number && number <= last && "(In doubt.)",
  ].filter(Boolean);
}

function caption(number) {
  const opening = number ? [] : [line.review?.summary, why];
  return withSigns([`${line.steps[number].words}.`, ...opening.filter(Boolean), ...remarksOn(number)].join(" "));
}

function markCards(step) {
  const first = firstColumn(layout), isWhereItWent = ({ pile }) => (step.to ? pile === first + step.to - 1 : pile > WASTE && pile < first);
  const moved = table.cards.findLast((card) => card.name === step.card && isWhereItWent(card));
  table.mark("marked", (card) => card === moved);
  table.mark("fatal", (card) => card === moved && at === line.fatal);
  table.mark("stuck", (card) => stuck.includes(card.name) && (!card.isDown || byId("reveal").checked));
}

function listed(title, names) {
  const cards = names.flatMap((name) => [" ", element(stuck.includes(name) ? "mark" : "span", withSigns(name))]);
  return names.length ? [`${title}:`, ...cards, ". "] : [];
}

function goTo(number) {
  const last = line.steps.length - 1, reveals = byId("reveal").checked;
  at = Math.max(0, Math.min(number, last));
  const step = line.steps[at], list = byId("moves"), item = list.children[at], [stock, waste] = pilesOf(step);
  byId("scrub").value = at;
  byId("scrubber").style.setProperty("--at", at / last);
  byId("now").textContent = caption(at);
  byId("tally").textContent = !last ? "" : [
    `Move ${at} of ${last}`,
    line.review && `${line.review.unit === "chance" ? "chance" : "worth"} ${worthInWords(line.review, worthAfter(line.review, at))}`,
    `score ${step.score}`, layout.hasWaste && `pass ${step.pass}`, layout.hasStock && `stock ${stock.length}`,
  ].filter(Boolean).join(" · ");
  byId("order").hidden = !reveals || !layout.hasStock;
  byId("order").replaceChildren(...listed("Stock, next first", stock.reverse()), ...listed("Waste, top first", waste.reverse()));
  table.draw(step, reveals);
  markCards(step);
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  item.setAttribute("aria-current", "true");
  list.scrollTop = item.offsetTop - list.clientHeight / 2;
  if (at === last) pause();
}

function showReview() {
  const { review, faults } = game;
  document.body.classList.toggle("reviewed", Boolean(review));
  byId("scrubber").classList.toggle("graphed", Boolean(line.review));
  byId("review").hidden = !review;
  byId("to-fault").hidden = byId("to-better").hidden = !faults.length;
  byId("to-better").textContent = line === game || line === game.rescue ? "Better plan" : "Back to the game";
  if (!review) return;
  drawGraph(byId("graph"), review, game.steps.length - 1);
  byId("review-summary").textContent = review.summary;
  byId("faults").replaceChildren(...faults.map((step) => {
    const item = element("li", `${withSigns(faultInWords(step))} `);
    item.append(element("button", "Watch it", { onclick: () => (watch(step), byId("felt").scrollIntoView({ block: "center" })) }));
    return item;
  }));
}

function show(chosenGame, chosenLine, number) {
  [game, line] = [chosenGame, chosenLine];
  const last = line.steps.length - 1, mark = byId("turning-mark");
  byId("scrub").max = last;
  for (const id of ["summary", "blame", "introduction"]) byId(id).textContent = withSigns(game[id] ?? "");
  for (const id of ["scrubber", "controls", "moves"]) byId(id).hidden = !last;
  byId("to-fatal").hidden = !game.fatal;
  Object.assign(mark, { hidden: !turningMove(), textContent: line === game ? "✕" : "◆" });
  mark.style.setProperty("--at", turningMove() / last);
  byId("to-rescue").hidden = !game.rescue;
  byId("to-rescue").textContent = line === game.rescue ? "Back to the game" : "See the solver save it";
  showReview();
  lines.forEach((each, index) => Object.assign(byId("lines").children[index], { ariaPressed: each === game, textContent: (each === game ? line : each).label }));
  byId("moves").replaceChildren(...line.steps.map((step, index) => {
    const remarks = remarksOn(index), item = element("li", "", { className: remarks.some((each) => /^[?✕◆]/.test(each)) ? "turning" : "", onclick: () => jump(index) });
    item.append(element("span", index || ""), element("span", withSigns([step.words + (remarks.length ? "." : ""), ...remarks].join(" "))), element("span", step.score));
    return item;
  }));
  jump(number);
}

// As in #simple/12, or #simple/rescue/12. In the card table's frame there is no address to keep.
function link() {
  const address = `#${[encodeURIComponent(game.name), ...(line === game ? [] : [line.name]), at].join("/")}`;
  if (window === top && location.hash !== address) location.replace(address);
}

function followLink() {
  const [name, ...rest] = location.hash.slice(1).split("/");
  const named = lines.find((each) => encodeURIComponent(each.name) === name) ?? lines[0];
  const chosen = Object.values(named.detours).find((each) => each.name === rest[0]) ?? named, number = Number.parseInt(rest.at(-1)) || 0;
  if (chosen !== line || number !== at || !byId("moves").children.length) show(named, chosen, number);
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
  link();
}

function jump(number) {
  goTo(number);
  pause();
}

function playOrPause() {
  if (timer) return pause();
  timer = setInterval(() => goTo(at + 1), PLAYING_PACE_MS);
  byId("play").textContent = "Pause";
  if (at === line.steps.length - 1) goTo(0);
}

function watch(fault) {
  show(game, fault.better, fault.better.fork);
  playOrPause();
}

function toNextFault() {
  const made = line === game ? at : line.fork + 1, next = game.faults.find((step) => step.last > made) ?? game.faults[0];
  if (next) show(game, game, next.last);
}

function toBetterPlanOrBack() {
  const watched = game.faults.find((step) => step.better === line);
  const near = game.faults.find((step) => step.last >= at) ?? game.faults.at(-1);
  if (watched) show(game, game, watched.last);
  else if (near) watch(near);
}

const actions = {
  first: () => jump(0),
  back: () => jump(at - 1),
  play: playOrPause,
  next: () => jump(at + 1),
  last: () => jump(Infinity),
  "to-fault": toNextFault,
  "to-better": toBetterPlanOrBack,
  "to-fatal": () => game.fatal && show(game, game, game.fatal),
  "to-rescue": () => game.rescue && show(game, line === game.rescue ? game : game.rescue, game.rescue.fork + 1),
};
const KEYS = { Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "next", End: "last", m: "to-fault", b: "to-better", x: "to-fatal", r: "to-rescue" };

// Was it one of the page's keys?
function pressKey(pressed) {
  const key = pressed.length === 1 ? pressed.toLowerCase() : pressed;
  if (key in KEYS) actions[KEYS[key]]();
  else if (key === "f") byId("reveal").click();
  else if (key === "Escape" && window !== top) parent.postMessage("close", "*");
  else if (lines[key - 1]) byId("lines").children[key - 1].click();
  else return false;
  return true;
}

for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
for (const words of document.querySelectorAll("#about .cards")) words.textContent = withSigns(words.textContent);
byId("scrub").oninput = (event) => jump(Number(event.target.value));
byId("to-reasons")?.addEventListener("click", () => byId("reasons").scrollIntoView());
byId("reveal").checked = stuck.length > 0;
byId("reveal").onchange = () => goTo(at);
byId("lines").append(...lines.map((each) => element("button", "", { onclick: () => show(each, each, 0) })));

// A control that was clicked gives up the focus, or Space would press it again.
document.addEventListener("pointerup", () => setTimeout(() => document.activeElement.blur()));
document.addEventListener("keydown", (event) => {
  const pressesControl = event.key === " " && event.target.matches("button, [type=checkbox]");
  if (!(event.ctrlKey || event.metaKey || event.altKey || pressesControl) && pressKey(event.key)) event.preventDefault();
});
// The card table passes on the keys that it gets while this page lies over it.
addEventListener("message", ({ source, data }) => source === parent && typeof data.key === "string" && pressKey(data.key));

addEventListener("hashchange", followLink);
followLink();
if (window !== top && game.isYours && !game.review) actions["to-fatal"]();  // whoever has just lost has come for it
new ResizeObserver(() => goTo(at)).observe(byId("felt"));
