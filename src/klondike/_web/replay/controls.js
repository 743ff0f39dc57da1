// Chooses which position is drawn: whose game, and after which move. It follows cards.js in one script.
const { lines, layout, stuck } = JSON.parse(byId("story").textContent);
const PLAYING_PACE_MS = 450;
const table = new CardTable(byId("felt"), layout);
let game = lines[0], line = game, at = 0, timer = null;

// The fatal move, or in a rescue the solver's first.
const turningMove = () => (line === game ? line.fatal : game.fork + 1);

function remark(number) {
  if (number === turningMove()) return line === game ? " ✕ The fatal move, judged with every card known." : " ▼ The solver takes over.";
  const [first, last] = line.doubt || [];
  return first <= number && number <= last ? " (in doubt)" : "";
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
  byId("now").textContent = `${withSigns(step.words)}.${remark(at)}${!at && stuck.length ? ` These cards, marked !, can never move: ${withSigns(stuck.join(" "))}.` : ""}`;
  byId("tally").textContent = !last ? "" : `Move ${at} of ${last} · score ${step.score}` +
    (layout.hasWaste ? ` · pass ${step.pass}` : "") + (layout.hasStock ? ` · stock: ${stock.length}` : "");
  byId("order").replaceChildren(...(reveals ? [...listed("Stock, next first", stock.reverse()), ...listed("Waste, top first", waste.reverse())] : []));
  table.draw(step, reveals);
  markCards(step);
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  item.setAttribute("aria-current", "true");
  list.scrollTop = item.offsetTop - list.clientHeight / 2;
  if (at === last) pause();
}

function show(chosenGame, chosenLine, number) {
  [game, line] = [chosenGame, chosenLine];
  const last = line.steps.length - 1, mark = byId("turning-mark");
  byId("scrub").max = last;
  byId("summary").textContent = line.summary;
  byId("introduction").textContent = game.introduction;
  for (const id of ["scrubber", "controls", "moves"]) byId(id).hidden = !last;
  byId("fatal-note").hidden = byId("to-fatal").hidden = !game.fatal;
  Object.assign(mark, { hidden: !turningMove(), textContent: line === game ? "✕" : "▼" });
  mark.style.left = `calc(8px + (100% - 16px) * ${turningMove() / last})`;
  byId("to-rescue").hidden = !game.rescue;
  byId("to-rescue").textContent = line === game ? "See the solver save it" : `Back to ${game.name}`;
  lines.forEach((each, index) => Object.assign(byId("lines").children[index], { ariaPressed: each === game, textContent: (each === game ? line : each).label }));
  byId("moves").replaceChildren(...line.steps.map((step, index) => {
    const item = element("li", "", { className: index === turningMove() ? "turning" : "", onclick: () => jump(index) });
    item.append(element("span", index || ""), element("span", withSigns(step.words) + (index === turningMove() ? "." : "") + remark(index)), element("span", step.score));
    return item;
  }));
  jump(number);
}

// As in #simple/12, or #simple/rescue/12. In the card table's frame there is no address to keep.
function link() {
  const address = `#${[encodeURIComponent(game.name), ...(line === game ? [] : ["rescue"]), at].join("/")}`;
  if (window === top && location.hash !== address) location.replace(address);
}

function followLink() {
  const [name, ...rest] = location.hash.slice(1).split("/");
  const named = lines.find((each) => encodeURIComponent(each.name) === name) ?? lines[0];
  const chosen = (rest[0] === "rescue" && named.rescue) || named, number = Number.parseInt(rest.at(-1)) || 0;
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

const actions = {
  first: () => jump(0),
  back: () => jump(at - 1),
  play: playOrPause,
  next: () => jump(at + 1),
  last: () => jump(Infinity),
  "to-fatal": () => game.fatal && show(game, game, game.fatal),
  "to-rescue": () => game.rescue && show(game, line === game ? game.rescue : game, game.fork + 1),
};
const KEYS = { Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "next", End: "last", x: "to-fatal", r: "to-rescue" };

for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
for (const words of document.querySelectorAll("#about .cards")) words.textContent = withSigns(words.textContent);
byId("scrub").oninput = (event) => jump(Number(event.target.value));
byId("reveal").checked = stuck.length > 0;
byId("reveal").onchange = () => goTo(at);
byId("lines").append(...lines.map((each) => element("button", "", { onclick: () => show(each, each, 0) })));

// A control that was clicked gives up the focus, or Space would press it again.
document.addEventListener("pointerup", () => setTimeout(() => document.activeElement.blur()));
document.addEventListener("keydown", (event) => {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const pressesControl = key === " " && event.target.matches("button, [type=checkbox]");
  if (event.ctrlKey || event.metaKey || event.altKey || pressesControl) return;
  if (key in KEYS) actions[KEYS[key]]();
  else if (key === "f") byId("reveal").click();
  else if (lines[key - 1]) byId("lines").children[key - 1].click();
  else return;
  event.preventDefault();
});

addEventListener("hashchange", followLink);
followLink();
if (window !== top) actions["to-fatal"]();  // whoever has just lost has come for it
new ResizeObserver(() => goTo(at)).observe(byId("felt"));
