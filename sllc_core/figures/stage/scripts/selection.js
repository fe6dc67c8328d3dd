// What the user has chosen in a set of panels: the rows, the zooms and the tool in hand.

/** @type {Choices} */
export const UNTOUCHED = {
  selected: [],
  current: null,
  outOf: 0,
  colourBy: null,
  showAll: false,
  lasso: false,
  zooms: {},
  pin: null,
  pinnedScene: null,
};

export class RowSelection {
  choices = UNTOUCHED;
  pointed = 0;
  onChange = () => {};
  undoPick = () => {};

  /** @param {Partial<Choices>} choices */
  choose(choices) {
    this.choices = { ...this.choices, ...choices };
    this.pointed = choices.current ?? this.pointed;
    this.onChange();
  }

  /** @param {number[]} rows */
  select(rows) {
    this.choose({ selected: [...new Set(rows)], current: rows[0] ?? null, outOf: 0 });
  }

  /** @param {number} row */
  pointAt(row) {
    this.pointed = row;
    this.onChange();
  }

  /**
   * Take a click on a row, or on none. It may be the first half of a double click, so it can be undone.
   * @type {(row: number | undefined, extend?: boolean) => void}
   */
  pick(row, extend = false) {
    const { selected, current } = this.choices;
    const { pointed } = this;
    this.undoPick = () => {
      this.choose({ selected, current });
      this.pointed = pointed;
    };
    if (row !== undefined && this.anchorAt(row)) return this.select([row]);
    const others = extend ? selected.filter((each) => each !== row) : [];
    const wasOn = row !== undefined && selected.includes(row) && (extend || selected.length === 1);
    this.select(row === undefined || wasOn ? others : [row, ...others]);
  }

  /**
   * Make the row an axis of the maps, and say whether it became one. Only the live stage has such maps.
   * @type {(row: number) => boolean}
   */
  anchorAt(_row) {
    return false;
  }

  clear() {
    this.choose({ selected: [], current: null, zooms: {} });
  }
}
