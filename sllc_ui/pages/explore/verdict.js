// Reruns its fragment now and then while it is on. Streamlit's own timer would need a rerun of the page to stop.

const TICK_MS = 500;

/** @param {{data: {isOn: boolean}, parentElement: ShadowRoot, setTriggerValue: (name: string, value: number) => void}} call */
export default function ({ data, parentElement, setTriggerValue }) {
  parentElement.host.closest(".st-key-ticker")?.setAttribute("style", "display: none");
  clearTimeout(Reflect.get(window, "sllcTicker"));
  const wait = () => Reflect.set(window, "sllcTicker", setTimeout(tick, TICK_MS));

  /** Never under a pressed pointer, so that no click or drag meets a rerun. */
  function tick() {
    if (!parentElement.isConnected) return;
    if (!document.querySelector(":active")) setTriggerValue("tick", Date.now());
    wait();
  }

  if (data.isOn) wait();
}
