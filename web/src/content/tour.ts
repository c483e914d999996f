// A tour for someone who has never seen a set. Text between backquotes is code.

export interface TourStep {
  title: string;
  lesson: string;
  task: string;
  script: string;
}

export const TOUR: TourStep[] = [
  {
    title: "Points and sets",
    lesson:
      "A point is a few whole numbers in brackets, such as `[2, 1]`. A set is a collection of points in braces, with `;` between them. `plot` draws a set, and `card` counts its points. Each statement ends with `;`.",
    task: "Add the point `[3, 2]` to the set.",
    script: "Few := { [0, 0]; [1, 1]; [2, 1] };\n\ncard Few;\nplot Few;\n",
  },
  {
    title: "A rule instead of a list",
    lesson:
      "Read the colon as “such that”: this set holds all points `[x, y]` such that the conditions are true. A rule can describe a billion points, or endlessly many, as easily as ten.",
    task: "Add `and x mod 2 = 0` before the closing brace, to keep only the even columns.",
    script: "Triangle := { [x, y] : 0 <= y <= x <= 5 };\n\ncard Triangle;\nplot Triangle;\n",
  },
  {
    title: "Combining sets",
    lesson:
      "`A * B` holds the points that are in both sets, `A + B` those in either, and `A - B` those only in the first. `<=` asks whether one set lies inside another, and `why` explains the answer.",
    task: "Plot `Square - Stripe`, and then `Square + Stripe`.",
    script:
      "Square := { [x, y] : 0 <= x <= 4 and 0 <= y <= 4 };\nStripe := { [x, y] : 0 <= x <= 6 and x - 1 <= y <= x };\n\nwhy Stripe <= Square;\nplot (Square * Stripe);\n",
  },
  {
    title: "Sizes that are not known yet",
    lesson:
      "`[n] ->` before a set makes `n` a parameter: a number that is fixed but unknown. Every answer then holds for all values of `n`, so a count is a formula.",
    task: "Drag a slider. Then change `x < n` to `x < 2n`, and watch the formula.",
    script: "Triangle := [n] -> { [x, y] : 0 <= y <= x < n };\n\ncard Triangle;\nplot Triangle;\n",
  },
  {
    title: "Maps are arrows",
    lesson:
      "A map is a set of arrows from points to points. `M(S)` is where the arrows lead from the set `S`. `M . N` follows an arrow of `M` and then one of `N`, and `M^-1` turns the arrows around.",
    task: "Point at a point to see its arrows. Then make `Step` a knight's move, to `[x + 2, y + 1]`.",
    script:
      "Board := { [x, y] : 0 <= x <= 5 and 0 <= y <= 3 };\nStep := { [x, y] -> [x + 1, y + 1] };\n\nStep({ [0, 0] });\nStep . Step;\nplot (Board, Step);\n",
  },
  {
    title: "A loop is a set",
    lesson:
      "Each round of a loop is a point. An arrow joins two rounds if one writes a value that the other reads, and then they have to stay in that order. So a question about a program becomes one about sets.",
    task: "The loops may not change places. Try the order `[i + j, i]` instead of `[j, i]`.",
    script: `# for (i = 0; i < 5; i++)
#   for (j = 0; j < 4; j++)
#     A[i][j] = A[i - 1][j + 1];
Rounds := { S[i, j] : 0 <= i < 5 and 0 <= j < 4 };
Writes := { S[i, j] -> A[i, j] } * Rounds;
Reads := { S[i, j] -> A[i - 1, j + 1] } * Rounds;
Arrows := Writes . Reads^-1;

# Does every arrow go forward in the new order?
Order := { S[i, j] -> [j, i] };
why Arrows <= (Order << Order);
codegen (Order * Rounds);

plot (Rounds, Arrows);
`,
  },
  {
    title: "Asking for a proof",
    lesson:
      "Many questions come down to whether a set is empty. This one has room inside, but no point with whole coordinates. `explain` proves that: each step adds up earlier lines, or rounds because the numbers are whole.",
    task: "Check step (5) by hand. Then change `45` to `50` in both lines, and see which point appears.",
    script: `explain empty { [x, y] : 27 <= 11x + 13y <= 45 and -10 <= 7x - 9y <= 4 };

plot { rat: [x, y] : 27 <= 11x + 13y <= 45 and -10 <= 7x - 9y <= 4 };
`,
  },
];
