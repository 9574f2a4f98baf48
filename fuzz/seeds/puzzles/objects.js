const levels = [
  { id: 1, name: 'Tom\'s', puzzle: "1..........274.......5....4.3.......75............96...4...6..........71.....1.3.", diagonal: False }, /* next */
];
solve(levels, { timer: true });
