// What `judgement.py` sends to the panels beside the stage.

/** New values by column position. */
type Edits = Record<number, number | string>;

interface WhyData {
  /** Changes with the row and with the model, but not with an edit. */
  id: string;
  /** Changes with the row alone. */
  row: string;
  edits: Edits;
  /** Why the edits could not be scored. The figures are then the unedited row's. */
  refusal: string;
  /** A last line with no `column` stands for all the others. */
  lines: { name: string; column?: number; cell?: number | string | null; categories?: string[] }[];
  /** `sides` are the words and colour for a contribution below 0, then above. */
  scorers: { name: string; sides: string[][]; score: number; average: number; values: number[]; errors: number[] }[];
  leading: number;
  image: { columns: number[]; ink: number[] } | null;
  sentence: string;
  words: Record<string, string>;
}

interface ImportanceData {
  lines: { name: string; value: number; error?: number; isFaint?: boolean }[];
  colour: string;
  sentence: string;
}

/** `chosen`, `judged` and `bins` have a list for each true class, or a single list for rows without labels. */
interface ThresholdData {
  /** Names the model, where a host can take a threshold for it. */
  model?: string;
  /** The threshold in a saved model's file. */
  saved?: number;
  classes: { name: string; colour: string }[];
  stops: number[];
  threshold: number;
  /** Whether the choice is made on out-of-fold scores, and not on the judged rows. */
  isHeldOut: boolean;
  /** How many rows lie above each stop: of those that the choice is made on, and of those that judge it. */
  chosen: number[][];
  judged: number[][];
  bins: number[][];
  /** The second class's probability and true share, in groups of the judged rows. */
  reliability: { count: number; predicted: number; observed: number }[];
  rarer: number;
  marked?: { name: string; score: number };
  words: Record<string, string>;
}

/** The parts that take work come only when they were asked for, for this very `fit`. */
interface JudgementData {
  /** The scene's `modelId`, the regulariser, the sliders' values and the threshold. */
  fit: (string | number)[];
  verdict: string;
  titles: { importance: string; threshold?: string; weights?: string };
  weights: ImportanceData;
  working: string;
  why?: WhyData;
  importance?: ImportanceData;
  threshold?: ThresholdData;
}

/** The host answers a request, and takes a threshold: a `value`, a `recall` or a cost `ratio`. */
type Tell = (name: "request" | "threshold", value: object) => void;
