// What the pages give to the scripts that they mount.

/** The run that a page was drawn for: its link, and the serial of the last release that the link holds. */
interface RunAddress {
  query: string;
  heard: number;
}

/** What the hand has let go of on the stage, or where the visitor has moved in the course. */
type Release = Changes & { place?: Place };

/** From Streamlit's components API. */
interface Mounting {
  parentElement: HTMLElement;
  setStateValue: (name: string, value: number) => void;
  setTriggerValue: (name: string, value: object) => void;
}

interface Asking {
  query?: Record<string, string>;
  body?: ArrayBuffer;
  /** A slow answer is given up once this is false. */
  isWanted?: () => boolean;
  onProgress?: (share: number, text: string) => void;
  /** Called when the answer begins to arrive. */
  onArrival?: () => void;
}

interface Offered {
  label: string;
  help: string;
  name: string;
  address: string;
}

interface StageData {
  files: Offered[];
  rowsWarning: string;
  address: RunAddress;
  /** The same wherever the sliders and the threshold stand. */
  model: string;
  /** The slow parts that the server has: cosine, baselines. */
  ready: string[];
  /** How many searches have set the controls. */
  tunings: number;
}
