// What `answers.py` gives, and what the course needs of its host. All `Html` is ours, and escaped in Python.

type Html = string;

/** A short link: lesson, route, answer, presenter, and the settings and views that differ from the slide's start. */
type Place = Record<string, string>;

interface CourseHost {
  /** Whether it can answer for any settings. Otherwise the course keeps to its controls' stops. */
  isLive: boolean;
  /** The address of Plotly's script. */
  plotly: string;
  /** Give the JSON at an address such as `slide?lesson=kernel`, or null if none will come. */
  ask(address: string, asking: CourseAsking): Promise<string | null>;
  /** Record a place to which the visitor has moved. */
  go(place: Place, isNewPage: boolean): void;
}

interface CourseAsking {
  isWanted: () => boolean;
  onProgress?: (share: number, text: string) => void;
}

interface Outline {
  title: string;
  source: string;
  parts: Record<string, string[]>;
  lessons: string[];
  route: string[];
  homework: string[];
  slides: Record<string, LessonSpec | ExerciseSpec>;
}

interface ControlSpec {
  name: string;
  label: string;
  look: "slider" | "player" | "buttons" | "switch" | "point";
  texts: string[];
  stops: Place[];
}

interface SlideSpec {
  name: string;
  question: string;
  task: Html;
  start: Place;
  controls: ControlSpec[];
}
type LessonSpec = SlideSpec & { terms: Html[]; answer: Html; why: Html; formulas: Html[]; hasEvidence: boolean };
type ExerciseSpec = SlideSpec & { hint: Html };

interface Exhibited {
  reading: Html;
  note: string;
  grid: GridData;
}

interface SlideAnswer extends Exhibited {
  about: string;
  isForeseen: boolean;
  /** Those that can be set against the rest, and which is. */
  classes: string[];
  problem: number;
  /** The values in force of the settings that may be automatic. */
  automatic: Place;
  stage: { fit: Fit; options: Options; layout: import("../../figures/stage/scripts/excerpt.js").Layout } | null;
  goals?: [text: string, isMet: boolean][];
}
