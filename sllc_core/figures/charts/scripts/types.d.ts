/** What `grid_data` describes. `ink` and `paper` are the figures' placeholder colours. */
interface GridData {
  items: (ChartItem | PictureItem | TableItem)[];
  columns: number;
  /** Of each item, in pixels. Without it, the host's style sheet sets `--height`. */
  height?: number;
  scope: string;
  reportClicks?: boolean;
  ink: string;
  paper: string;
}

interface Titled {
  title: string;
  caption: string;
}
type ChartItem = Titled & { figure: string };
type PictureItem = Titled & { picture: string; hasRows: boolean };
type TableItem = Titled & { table: [columns: string[], rows: string[][]]; marked: number | null };

interface ChartClick {
  chart: number;
  x: number;
  y: number;
}

// The parts of plotly.js's public interface that the charts use.

type PlotlyAxes = Record<string, { range: number[]; fixedrange?: boolean; title?: { text?: string } }>;

interface PlotlyFigure {
  data: object[];
  layout: PlotlyAxes & { margin?: Record<string, number> };
}

interface PlotlyEvent {
  points: { x: number; y: number }[];
}

interface PlotlyElement extends HTMLElement {
  layout: PlotlyAxes;
  on(name: string, listener: (event: PlotlyEvent) => void): void;
}

declare const Plotly: {
  Icons: { home: object };
  react(element: HTMLElement, data: object[], layout: object, config: object): Promise<unknown>;
  downloadImage(figure: PlotlyFigure, options: object): Promise<unknown>;
  purge(element: HTMLElement): void;
};
