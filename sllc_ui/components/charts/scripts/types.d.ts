/** What `charts.grid` sends. `ink` and `paper` are the figures' placeholder colours. */
interface GridData {
  key: string;
  items: (ChartItem | TableItem)[];
  legend: { glyph: string; colour: string; label: string }[];
  columns: number;
  height: number;
  scope: string;
  reportClicks: boolean;
  plotly: string;
  ink: string;
  paper: string;
}

interface ChartItem {
  title: string;
  caption: string;
  figure: string;
  sharesKey: boolean;
}

interface TableItem {
  title: string;
  caption: string;
  table: [columns: string[], rows: string[][]];
  marked: number | null;
}

interface ChartClick {
  chart: number;
  x: number;
  y: number;
}

interface ChartTheme {
  ink: string;
  paper: string;
  font: string;
  size: number;
}

// The parts of plotly.js's public interface that the charts use.

type PlotlyAxes = Record<string, { range: number[]; type?: string; fixedrange?: boolean; title?: { text?: string } }>;

interface PlotlyTrace {
  meta?: string;
  customdata: number[];
  marker: { size: number };
}

interface PlotlyFigure {
  data: PlotlyTrace[];
  layout: PlotlyAxes & { margin?: Record<string, number> };
}

interface PlotlyEvent {
  points: { data: PlotlyTrace; customdata?: number }[];
  lassoPoints?: object;
  dragmode?: string;
}

interface PlotlyElement extends HTMLElement {
  layout: PlotlyAxes;
  on(name: string, listener: (event: PlotlyEvent) => void): void;
}

declare const Plotly: {
  Icons: { home: object };
  react(element: HTMLElement, data: PlotlyTrace[], layout: object, config: object): Promise<unknown>;
  downloadImage(figure: PlotlyFigure, options: object): Promise<unknown>;
  purge(element: HTMLElement): void;
};
