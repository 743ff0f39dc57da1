// A position that is being entered. Every change is stored at once, and can be undone.
//
// Each pile has its unknown cards, and then its named ones. Each game of the family has its own draft.
import { STOCK, UNKNOWN, WASTE, firstColumn } from "./cards/cards.js";
import { choices } from "./server.js";
import { recall, store } from "./storage.js";

export const FIRST_HOME = WASTE + 1;
const PACK_SIZE = 52, MOST_UNDOS = 200;

const unknown = (count) => Array(Math.max(count, 0)).fill(UNKNOWN);
const cardsOf = (pile) => [...unknown(pile.unknown), ...pile.named];
export const isUnfinished = (pile) => pile.unknown && !pile.named.length;
export const nameFor = (variant) => (choices.variants[variant].game === "klondike" ? "draft" : `draft-${choices.variants[variant].game}`);

export class Draft {
  // The variant serves only until the draft has one of its own.
  constructor(name, variant) {
    const { layout, dealt } = choices.variants[variant];
    Object.assign(this, { name, layout, dealt, leftmost: firstColumn(layout) });
    this.blank = { variant, pass: 1, chosen: this.leftmost, isUnderWay: false, piles: [...Array(this.leftmost).fill(0), ...dealt.down].map((down) => ({ unknown: down, named: [] })) };
    this.read();
  }

  // Another tab may have changed it.
  read() {
    const blank = structuredClone(this.blank), piles = recall(this.name, blank.piles), hasCards = piles.some((pile) => pile.named.length);
    const { earlier = [], ...notes } = recall(`${this.name}-notes`, { isUnderWay: hasCards });
    this.state = { ...blank, ...notes, piles };
    if (!(this.state.variant in choices.variants)) this.state.variant = blank.variant;
    Object.assign(this, { earlier, hasCards });
  }

  write() {
    const { piles, ...notes } = this.state;
    store(this.name, piles);
    store(`${this.name}-notes`, { ...notes, earlier: this.earlier.slice(-MOST_UNDOS) });
    this.read();
  }

  change(edit) {
    this.read();
    const before = structuredClone(this.state), content = ({ piles, variant, pass }) => JSON.stringify([piles, variant, pass]);
    edit(this.state);
    if (content(before) !== content(this.state)) this.earlier.push(before);
    this.write();
  }

  undo() {
    this.read();
    this.state = this.earlier.pop() ?? this.state;
    this.write();
  }

  clear() {
    this.change((state) => Object.assign(state, structuredClone(this.blank), { variant: state.variant }));
  }

  forget() {
    for (const key of [this.name, `${this.name}-notes`]) store(key, null);
  }

  // From the waste on. A column with only face-down cards shows a blank, for the card still to be named.
  get laidOut() {
    return this.state.piles.map((pile, index) => (index >= this.leftmost && isUnfinished(pile) ? unknown(pile.unknown + 1) : cardsOf(pile))).slice(WASTE);
  }

  get unplaced() {
    return PACK_SIZE * this.layout.packs - this.laidOut.flat().length - this.state.piles[STOCK].named.length;
  }

  get stock() {
    return [...this.state.piles[STOCK].named, ...unknown(this.layout.hasStock ? this.unplaced : 0)];
  }

  get frame() {
    const down = this.state.piles.slice(this.leftmost).map((pile) => pile.unknown);
    return { piles: [this.stock.reverse(), ...this.laidOut].map((pile) => pile.join("")).join(" "), down };
  }

  get position() {
    const { piles, pass } = this.state;
    return {
      tableau: piles.slice(this.leftmost).map((pile) => ({ face_down: unknown(pile.unknown), face_up: pile.named })),
      foundations: piles.slice(FIRST_HOME, this.leftmost).flatMap((pile) => pile.named.slice(-1)),
      waste: cardsOf(piles[WASTE]),
      stock: this.stock,
      passes: this.layout.hasWaste ? pass : 1,
    };
  }

  // The piles that have this card, once for each copy.
  pilesWith(name) {
    return this.state.piles.flatMap((pile, index) => pile.named.filter((each) => each === name).map(() => index));
  }
}

// A game's start as a draft's piles, or null if a file names cards where a draft cannot.
export function pilesFrom({ frame: { piles, down } }, layout) {
  const cards = piles.split(" ").map((pile) => pile.match(/../g) || []);
  cards[STOCK].reverse();
  const made = cards.map((pile, index) => {
    const named = pile.filter((name) => name !== UNKNOWN);
    return { unknown: index === STOCK ? 0 : pile.length - named.length, named };
  });
  const isSame = (pile, index) => (index === STOCK ? pile.named.every((name, place) => name === cards[STOCK][place]) : `${cardsOf(pile)}` === `${cards[index]}`);
  return made.every(isSame) && down.every((count, column) => made[firstColumn(layout) + column].unknown === count) ? made : null;
}
