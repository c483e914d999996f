import { newSheet } from "../state/sheet";

export const WELCOME = newSheet({
  title: "Welcome",
  script: `# zpoly calculates with sets of integer points, exactly.
# Change anything, and the results follow.

# The iterations of a triangular loop nest, for any n.
Loop := [n] -> { S[i, j] : 0 <= j <= i < n };
card Loop;

# Each iteration needs its left and its lower neighbour.
Needs := { S[i, j] -> S[i + 1, j]; S[i, j] -> S[i, j + 1] };

# Drag the slider, and point at a point.
plot (Loop, Needs);

# May the two loops change places? Then write the new ones.
Swapped := { S[i, j] -> [j, i] };
Needs <= (Swapped << Swapped);
codegen (Swapped * Loop);
`,
});
