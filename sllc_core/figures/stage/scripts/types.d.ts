// What Python sends, and what the modules pass each other. A "row" is a position among the scene's rows.

type Vector = ArrayLike<number> & Iterable<number>;
type Pair = [number, number];
/** Null where there is no kernel to take it. */
type Values = Record<"beta" | "gamma" | "reasonable_fraction" | "l1_penalty", number> &
  Record<"sigma" | "n_components", number | null>;
type SliderName = keyof Values;
/** Spelled as in a link. */
type Options = Record<"class" | "anchors" | "colour_limit", string | null>;
/** A slider's null asks for the recipe's value. `dataset` is the one on screen when the gesture began. */
type Changes = Partial<
  Record<SliderName, number | null> & Options & { threshold: number; dataset: string; edits: string }
>;
/** A row of the plane, by its number in the source. */
interface Point {
  number: number;
  label: number;
  isTest: boolean;
  place: Pair;
}

/** Rows that can be drawn. */
interface RowSet {
  /** `brief` lacks the words that all the names begin with. `cuts` has it for each room, never like another's. */
  classes: { name: string; brief: string; cuts: string[]; colour: string; symbol: string }[];
  palette: string[];
  rows: Record<"number" | "label" | "isTest" | "isDrawn", number[]>;
  columns: Column[];
  /** Each pixel's column, or −1, when rows are images. */
  pixels: number[] | null;
  words: Record<string, string>;
}

interface Scene extends RowSet {
  id: string;
  dataset: string;
  /** The same for every embedding of one split of one dataset, and after edits. */
  dataId: string;
  /** Whether the plane has few nodes, for a hand that is still moving. */
  isCoarse: boolean;
  /** An axis's sign is arbitrary. A coarse scene's follow the last scene's, so that A does not flicker. */
  signs?: number[];
  /** Where points can be edited: the lowest number of an added row, and the most edits. */
  editing: { firstAdded: number; most: number } | null;
  /** Whether the plane's test rows are drawn, and can be edited. */
  showsTests: boolean;
  advice: string[];
  /** The same for scenes that differ only in the rows that they hold, or in the threshold. */
  modelId: string;
  trainCount: number;
  testCount: number;
  rows: RowSet["rows"] & { ranks: number[][]; embedded: Vector[] };
  paired: number[];
  firstAnchors: Pair;
  isSparse: boolean;
  hasTestFile: boolean;
  axes: Axis[];
  plane: Plane | null;
  prototypes: { names: string[]; columns: Column[]; places: Vector[] | null } | null;
  /** SLLC and cosine. */
  methods: { name: string; colour: string }[];
  /** Null while it is being fitted. */
  cosine: Model | null;
  sliders: SliderSpec[];
  words: Record<string, string> & { titles: Record<string, string>; steps: string[]; size: number };
}

interface Column {
  name: string;
  cells: Vector;
  categories?: string[];
}
/** What a row and column of A stands for. */
interface Axis {
  name: string;
  follows?: string;
  field?: boolean;
  pattern?: Vector;
  thumbnail?: HTMLCanvasElement | null;
}
/** size × size nodes over two ranges, line by line from the bottom. */
interface NodeGrid {
  size: number;
  range: Pair[];
}
/** `probes` are the embedded nodes. */
interface Plane extends NodeGrid {
  names: string[];
  range: [Pair, Pair];
  probes: Vector[];
  places: Vector[];
}
interface SliderSpec {
  name: SliderName;
  label: string;
  help: string;
  isWhole: boolean;
  hasAuto: boolean;
  isOnPath: boolean;
  ends: string[];
  stops: number[];
  low: number;
  high: number;
}

/** One class against the rest. A = Σ left rightᵀ, plus I with `identity`. A row's score is its product with `weights`. */
interface Problem {
  left: Vector[];
  right: Vector[];
  identity: boolean;
  scale: number;
  weights: Vector;
  /** The score at the edge of the margin band. */
  margin: number;
  landmarks: number[];
  alphas: Vector;
}

interface Model {
  name: string;
  colour: string;
  /** Rows are scaled to length 1 before every product. */
  isCosine: boolean;
  /** Of two classes, the second wins above this score. The margin band stays about 0. */
  threshold: number;
  problems: Problem[];
  landmarkCount: number;
  /** Multiplications a prediction. */
  cost: number;
  confusion: number[][];
  interval: Vector;
  trainAccuracy: number;
}

interface MapAxes {
  weights: Vector[];
  shift: Vector;
  explained: Vector;
  isLine: boolean;
}

/** All that the sliders change. */
interface Frame {
  values: Values;
  sllc: Model;
  reasonable: number;
  costs: number[];
  sentences: string[];
  /** SLLC's and cosine's, for two classes. */
  maps: MapAxes[] | null;
}

interface Fit extends Frame {
  scene: string;
  regularizer: string;
  /** The values that the recipe chose, and the same as a sentence. */
  automatic: SliderName[];
  recipe: string;
  /** It can be fewer than were asked for. */
  components: number | null;
  edits: string;
  /** See `draft.py`. */
  isDraft: boolean;
  hasFault: boolean;
  /** 1 if SLLC is clearly ahead of cosine, −1 if it is clearly behind, or else 0. */
  standing: number;
  hasPath: boolean;
  heaviest: number[][];
  finePrint: string[];
  warnings: string[];
  betaEnd: string | null;
}

/** The first six have an entry for each knot, and the rest for each fraction. */
interface ClassPath {
  costs: number[];
  weights: Vector[];
  gains: Vector;
  peaks: Vector;
  centres: Vector;
  sentences: string[];
  means: Vector[];
  squaredLengths: number[];
  landmarks: number[];
  alignments: Vector;
  spreads: Vector;
}

interface Path {
  scene: string;
  fractions: number[];
  counts: number[];
  problems: ClassPath[];
  confusions: number[][][];
  trainAccuracies: Vector;
  intervals: { right: number[]; ends: Vector[] };
  cosineMaps: MapAxes[] | null;
}

/** The user's choices that no slider changes. A change makes a new object. */
interface Choices {
  selected: number[];
  /** The selected row that is shown up close. */
  current: number | null;
  /** How many rows a count has, which can be more than the scene holds. */
  outOf: number;
  colourBy: number | null;
  showAll: boolean;
  lasso: boolean;
  /** As shares of a picture's whole range: left, right, bottom, top. */
  zooms: Record<string, number[]>;
  pin: Frame | null;
  pinnedScene: Scene | null;
}

/** What the marks of rows depend on. */
interface RowsLook extends Choices {
  scene: RowSet;
  single: number | null;
  anchors: Pair | null;
}

/** Everything that a live picture may depend on. */
interface Look extends RowsLook {
  scene: Scene;
  frame: Frame;
  fit: Fit;
  exact: boolean;
  problem: number;
  limit: number | null;
  pointed: number;
  hand: Point | null;
  view?: [Pair, Pair];
}

/** The rows that a picture sets apart. */
interface Marks {
  isHollow(row: number): boolean;
  errors: number[];
  landmarks: number[];
}
interface MapPlaces {
  places: Vector[];
  names: string[];
  isLine: boolean;
  isRankOne: boolean;
}
interface KeyEntry {
  name?: string;
  mark: Omit<Mark, "size">;
  text: string;
}

/** `ids` are the rows' positions in the dataset, and `key` names entries in `key.js`. */
interface RowsPicture {
  scene: RowSet;
  ids: number[];
  hollow: number[];
  marks: Omit<Marks, "isHollow">;
  key?: string[];
}
/** The grids hold a score for the two classes' `sides`, heights from 0 to 1, and scores that cross 0 at a boundary. */
interface PlanePicture extends RowsPicture {
  kind: "plane";
  plane: Omit<Plane, "probes">;
  sides?: Vector;
  field?: { heights: Vector; colour: string };
  boundaries?: { name: string; scores: Vector; line: Paint }[];
}
/** What `pictures.py` sends. */
type PictureSpec =
  | PlanePicture
  | (RowsPicture & { kind: "map"; map: MapPlaces; scores: Vector[] })
  | { kind: "matrix"; axes: Axis[]; entries: Vector }
  | { kind: "message"; text: string };

interface Theme {
  ink: string;
  paper: string;
  font: string;
  em: number;
}
interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}
interface Paint {
  fill?: string;
  stroke?: string;
  width?: number;
  opacity?: number;
  dash?: number[];
}
interface Mark extends Paint {
  symbol: string;
  size: number;
  dot?: boolean;
}
interface Lettering {
  anchor?: string;
  upright?: boolean;
  colour?: string;
  bold?: boolean;
  scale?: number;
}

interface Pen {
  path(outline: string, paint: Paint): void;
  mark(mark: Mark, x: number, y: number): void;
  image(bitmap: HTMLCanvasElement, box: Box, smooth?: boolean): void;
  text(text: string, x: number, y: number, lettering?: Lettering): void;
  clipped(box: Box, draw: () => void): void;
}
