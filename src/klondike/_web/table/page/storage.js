// What the browser keeps: games by their address, the wins, and the settings.
const MOST_GAMES = 500;

export function recall(key, otherwise) {
  try {
    return JSON.parse(localStorage.getItem(key)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function store(key, value) {
  localStorage.setItem(key, JSON.stringify(value));
}

export const clockKey = (key) => `seconds${key}`;

// The latest is last.
export function noteLatest(key) {
  const games = [...recall("games", []).filter((each) => each !== key), key];
  for (const old of games.splice(0, Math.max(0, games.length - MOST_GAMES))) [old, clockKey(old)].forEach((each) => localStorage.removeItem(each));
  store("games", games);
}

export const settings = { zoom: 1, colour: "green", sound: true, coach: false, topOnly: false, ...recall("settings", {}), reveal: false };
