// What the browser keeps: games by their address, their results, and the settings.
import { byId } from "./cards/cards.js";

const MOST_GAMES = 500;
const unkept = new Map();  // what the browser would not take lasts as long as the page

export function recall(key, otherwise) {
  try {
    return JSON.parse(unkept.get(key) ?? localStorage.getItem(key)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

// Null forgets the key.
export function store(key, value) {
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
    unkept.delete(key);
  } catch {
    unkept.set(key, JSON.stringify(value));
  }
  byId("unkept").hidden = !unkept.size;
}

export const clockKey = (key) => `seconds${key}`;
export const tickKey = (key) => `tick${key}`;

// The latest is last. A game that was entered, or came from a file, is never dropped.
export function noteLatest(key) {
  const games = [...recall("games", []).filter((each) => each !== key), key];
  const dropped = games.slice(0, -MOST_GAMES).filter((each) => !each.includes("kept="));
  for (const old of dropped) [old, clockKey(old), tickKey(old)].forEach((each) => store(each, null));
  store("games", games.filter((each) => !dropped.includes(each)));
}

// Face-down cards never stay shown, or they would spoil the next visit's game.
const keptSettings = () => ({ ...recall("settings", {}), reveal: settings.reveal });
export const settings = { zoom: 1, colour: "green", sound: true, coach: false, topOnly: false, reveal: false };
export const readSettings = () => Object.assign(settings, keptSettings());
readSettings();

// Only this one is written, since another tab may have changed the rest.
export function changeSetting(name, value) {
  settings[name] = value;
  store("settings", { ...recall("settings", {}), [name]: value });
}
