// Written by `isoforge base-cases --leaves 14 --seconds 5`: strategies for equal costs, as the column
// in which each leaf's strand starts. The solver found and "proved" the optimum, or ran out of time
// and left it "open"; then the strategy is the cheaper of the solver's and the annealer's.
{0, 0, 0},  // 2 cores: 4 steps, proved
{0, 0, 0, 0},  // 2 cores: 7 steps, proved
{0, 0, 2, 0, 0},  // 2 cores: 9 steps, proved
{0, 0, 2, 0, 3, 0},  // 2 cores: 12 steps, proved
{0, 0, 2, 0, 3, 3, 0},  // 2 cores: 15 steps, proved
{0, 1, 0, 3, 0, 5, 3, 0},  // 2 cores: 18 steps, proved
{0, 0, 2, 0, 4, 4, 0, 6, 0},  // 2 cores: 21 steps, proved
{0, 0, 2, 0, 4, 5, 0, 7, 7, 0},  // 2 cores: 24 steps, open
{0, 0, 2, 0, 4, 4, 6, 0, 8, 8, 0},  // 2 cores: 27 steps, open
{0, 0, 2, 0, 4, 4, 6, 0, 8, 6, 9, 0},  // 2 cores: 30 steps, open
{0, 0, 2, 0, 4, 4, 6, 0, 8, 6, 10, 8, 0},  // 2 cores: 33 steps, open
{0, 0, 2, 0, 4, 0, 6, 6, 8, 0, 10, 8, 12, 0},  // 2 cores: 37 steps, open
{0, 0, 0},  // 3 cores: 4 steps, proved
{0, 0, 0, 0},  // 3 cores: 6 steps, proved
{0, 0, 0, 3, 0},  // 3 cores: 9 steps, proved
{0, 0, 1, 0, 0, 0},  // 3 cores: 11 steps, proved
{0, 0, 0, 0, 0, 4, 0},  // 3 cores: 14 steps, proved
{0, 0, 2, 0, 3, 0, 4, 0},  // 3 cores: 16 steps, proved
{0, 0, 2, 0, 0, 4, 2, 5, 0},  // 3 cores: 19 steps, proved
{0, 0, 2, 0, 4, 0, 6, 2, 6, 0},  // 3 cores: 21 steps, proved
{0, 0, 0, 3, 0, 5, 0, 7, 5, 7, 0},  // 3 cores: 24 steps, open
{0, 0, 0, 3, 3, 0, 6, 0, 8, 6, 8, 0},  // 3 cores: 27 steps, open
{0, 0, 0, 3, 0, 5, 3, 7, 0, 8, 5, 8, 0},  // 3 cores: 29 steps, open
{0, 0, 2, 0, 4, 0, 6, 4, 8, 0, 10, 6, 10, 0},  // 3 cores: 32 steps, open
{0, 0, 0},  // 4 cores: 4 steps, proved
{0, 0, 0, 0},  // 4 cores: 6 steps, proved
{0, 0, 0, 0, 0},  // 4 cores: 8 steps, proved
{0, 0, 2, 0, 0, 0},  // 4 cores: 11 steps, proved
{0, 0, 0, 0, 2, 0, 0},  // 4 cores: 13 steps, proved
{0, 0, 0, 0, 3, 0, 0, 0},  // 4 cores: 15 steps, proved
{0, 0, 0, 2, 0, 5, 0, 4, 0},  // 4 cores: 18 steps, proved
{0, 0, 0, 0, 3, 0, 6, 0, 6, 0},  // 4 cores: 20 steps, proved
{0, 0, 0, 0, 4, 0, 4, 5, 0, 6, 0},  // 4 cores: 23 steps, open
{0, 0, 0, 3, 0, 4, 0, 5, 7, 0, 7, 0},  // 4 cores: 25 steps, open
{0, 0, 0, 3, 0, 5, 3, 0, 8, 0, 7, 5, 0},  // 4 cores: 27 steps, open
{0, 0, 0, 0, 4, 0, 6, 5, 0, 8, 6, 0, 8, 0},  // 4 cores: 30 steps, open
{0, 0, 0},  // 5 cores: 4 steps, proved
{0, 0, 0, 0},  // 5 cores: 6 steps, proved
{0, 0, 0, 0, 0},  // 5 cores: 8 steps, proved
{0, 0, 0, 0, 0, 0},  // 5 cores: 10 steps, proved
{0, 0, 0, 3, 0, 0, 0},  // 5 cores: 13 steps, proved
{0, 0, 0, 0, 0, 0, 2, 0},  // 5 cores: 15 steps, proved
{0, 0, 0, 0, 3, 0, 0, 2, 0},  // 5 cores: 17 steps, proved
{0, 0, 0, 0, 4, 0, 0, 2, 0, 0},  // 5 cores: 20 steps, proved
{0, 0, 0, 0, 4, 0, 4, 0, 5, 4, 0},  // 5 cores: 22 steps, proved
{0, 0, 0, 0, 4, 0, 3, 6, 0, 6, 0, 0},  // 5 cores: 24 steps, open
{0, 0, 0, 0, 0, 5, 0, 7, 7, 0, 0, 0, 0},  // 5 cores: 27 steps, open
{0, 0, 0, 0, 4, 0, 6, 4, 0, 8, 6, 0, 6, 0},  // 5 cores: 29 steps, open
{0, 0, 0},  // 6 cores: 4 steps, proved
{0, 0, 0, 0},  // 6 cores: 6 steps, proved
{0, 0, 0, 0, 0},  // 6 cores: 8 steps, proved
{0, 0, 0, 0, 0, 0},  // 6 cores: 10 steps, proved
{0, 0, 0, 0, 0, 0, 0},  // 6 cores: 12 steps, proved
{0, 0, 0, 0, 0, 5, 0, 0},  // 6 cores: 15 steps, proved
{0, 0, 0, 0, 0, 4, 0, 2, 0},  // 6 cores: 17 steps, proved
{0, 0, 0, 0, 0, 4, 0, 5, 0, 0},  // 6 cores: 19 steps, proved
{0, 0, 0, 0, 4, 0, 0, 2, 0, 1, 0},  // 6 cores: 21 steps, proved
{0, 0, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0},  // 6 cores: 24 steps, proved
{0, 0, 0, 0, 3, 0, 5, 0, 6, 3, 0, 6, 0},  // 6 cores: 26 steps, open
{0, 0, 0, 0, 4, 0, 0, 6, 4, 0, 6, 4, 0, 0},  // 6 cores: 28 steps, open
{0, 0, 0},  // 7 cores: 4 steps, proved
{0, 0, 0, 0},  // 7 cores: 6 steps, proved
{0, 0, 0, 0, 0},  // 7 cores: 8 steps, proved
{0, 0, 0, 0, 0, 0},  // 7 cores: 10 steps, proved
{0, 0, 0, 0, 0, 0, 0},  // 7 cores: 12 steps, proved
{0, 0, 0, 0, 0, 0, 0, 0},  // 7 cores: 14 steps, proved
{0, 0, 0, 0, 0, 0, 0, 7, 0},  // 7 cores: 17 steps, proved
{0, 0, 0, 0, 0, 4, 0, 2, 0, 0},  // 7 cores: 19 steps, proved
{0, 0, 0, 0, 2, 0, 2, 0, 0, 0, 0},  // 7 cores: 21 steps, proved
{0, 0, 0, 0, 0, 0, 0, 0, 4, 0, 3, 0},  // 7 cores: 23 steps, proved
{0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 4, 0, 0},  // 7 cores: 26 steps, proved
{0, 0, 0, 0, 0, 5, 0, 0, 0, 0, 5, 5, 0, 0},  // 7 cores: 28 steps, proved
{0, 0, 0},  // 8 cores: 4 steps, proved
{0, 0, 0, 0},  // 8 cores: 6 steps, proved
{0, 0, 0, 0, 0},  // 8 cores: 8 steps, proved
{0, 0, 0, 0, 0, 0},  // 8 cores: 10 steps, proved
{0, 0, 0, 0, 0, 0, 0},  // 8 cores: 12 steps, proved
{0, 0, 0, 0, 0, 0, 0, 0},  // 8 cores: 14 steps, proved
{0, 0, 0, 0, 0, 0, 0, 0, 0},  // 8 cores: 16 steps, proved
{0, 0, 0, 0, 0, 5, 0, 0, 0, 0},  // 8 cores: 19 steps, proved
{0, 0, 0, 0, 3, 0, 0, 2, 0, 2, 0},  // 8 cores: 21 steps, proved
{0, 0, 0, 0, 0, 0, 3, 0, 4, 0, 4, 0},  // 8 cores: 23 steps, proved
{0, 0, 0, 0, 0, 5, 0, 2, 0, 2, 0, 1, 0},  // 8 cores: 25 steps, proved
{0, 0, 0, 0, 0, 0, 2, 0, 3, 0, 3, 0, 4, 0},  // 8 cores: 27 steps, proved
