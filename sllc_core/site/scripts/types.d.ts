// What the site's pages are given.

/** A dataset of the playground. With no kernel, σ and the components have null as their only stop. */
interface SavedSet {
  name: string;
  title: string;
  about: string;
  /** The values of the first picture. */
  start: Values;
  stops: Record<"sigma" | "n_components" | "l1_penalty", number[]>;
  /** One for each σ. */
  files: string[];
}

interface SavedStep {
  scene: Scene;
  fit: Fit;
  path: Path;
}

/** A slide's answers. Each address has a position among `texts`, or the name of a file that holds its text. */
interface SavedSlide {
  places: Record<string, number | string>;
  texts: string[];
}
