// Has the page drawn again at a steady pace, so that no thread of the server waits for it.

import { rerun } from "./page.js";

/** Lets the run that mounted the timer finish, however slow it was. */
const SHORTEST_MS = 50;

let [timer, due] = [0, 0];

/** @type {(data: {milliseconds: number}, call: Mounting) => void} */
export function mount({ milliseconds }, { parentElement }) {
  const tick = () => {
    due = Date.now() + milliseconds;
    if (parentElement.isConnected) rerun();
  };
  clearTimeout(timer);
  timer = setTimeout(tick, Math.max(due - Date.now(), SHORTEST_MS));
}
