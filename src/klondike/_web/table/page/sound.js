import { settings } from "./storage.js";

const TUNES = { move: [240], home: [660], objection: [130, 110], win: [523, 659, 784, 1047] };  // in hertz
let audio;

export function sound(name) {
  if (!settings.sound) return;
  audio ??= new AudioContext();
  TUNES[name].forEach((frequency, index) => {
    const start = audio.currentTime + index * 0.11, length = name === "win" ? 0.4 : 0.08;
    const tone = new OscillatorNode(audio, { frequency, type: "triangle" }), volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.001, start + length);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + length);
  });
}
