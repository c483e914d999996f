//! The words that people bring along from isl, islpy, the Omega calculator or mathematics, and how
//! each is said here.

pub struct Translation {
    /// Without the prefix of isl's type: `apply_range` stands for `isl_union_map_apply_range` too.
    pub words: &'static [&'static str],
    pub usage: &'static str,
    /// A test runs it.
    pub example: &'static str,
}

const fn said(words: &'static [&'static str], usage: &'static str, example: &'static str) -> Translation {
    Translation { words, usage, example }
}

#[rustfmt::skip]
pub const TRANSLATIONS: &[Translation] = &[
    said(&["count", "size", "count_val", "cardinality", "volume"], "card A", "card [n] -> { [i, j] : 0 <= j <= i < n }"),
    said(&["project_out", "project_out_except", "eliminate", "projection"], "project(X, \"j\")",
         "project({ [i, j] : i = 2j and 0 <= j < 4 }, \"j\")"),
    said(&["fix_val", "fix", "bind"], "substitute(X, \"n\", 8)", "substitute([n] -> { [0:n] }, \"n\", 8)"),
    said(&["set_tuple_name", "set_dim_name"], "rename(X, \"S\", \"T\")", "rename({ S[0:3] }, \"S\", \"T\")"),
    said(&["move_dims"], "as_parameter(X, \"i\")", "as_parameter({ [i, j] : j < i }, \"i\")"),
    said(&["is_injective"], "injective M", "injective { [i] -> [2i] }"),
    said(&["is_single_valued"], "single_valued M", "single_valued { [i] -> [2i] }"),
    said(&["is_bijective"], "bijective M", "bijective { [i] -> [2i] }"),
    said(&["is_bounded"], "bounded S", "bounded { [0:] }"),
    said(&["dim_max", "max_val"], "max(S, F)", "max({ [0:9] }, { [i] -> 2i })"),
    said(&["dim_min", "min_val"], "min(S, F)", "min({ [3:9] }, { [i] -> 2i })"),
    said(&["as_pw_multi_aff", "pw_multi_aff"], "function M", "function { [x] -> [x mod 4] }"),
    said(&["get_basic_sets", "get_basic_maps"], "disjuncts X", "disjuncts { [i] : i != 0 }"),
    said(&["len"], "length L", "length (4, 5, 6)"),
    said(&["inverse", "invert"], "M^-1", "{ [i] -> [i + 1] }^-1"),
    said(&["closure", "transitive_closure"], "M^+", "{ [i] -> [i + 2] }^+"),
    said(&["fixed_power_val", "fixed_power"], "M^3", "{ [i] -> [i + 2] }^3"),
    said(&["power"], "pow M", "pow { [i] -> [i + 2] }"),
    said(&["compose", "apply_range", "join"], "A . B", "{ [i] -> [2i] } . { [j] -> [j + 1] }"),
    said(&["apply_domain"], "(B^-1) . A", "({ [i] -> [2i] }^-1) . { [i] -> A[i] }"),
    said(&["image"], "M(S)", "{ [i] -> [2i] }({ [3] })"),
    said(&["preimage", "preimage_multi_aff", "pullback"], "(M^-1)(S)", "({ [i] -> [2i] }^-1)({ [0:7] })"),
    said(&["intersect_domain", "restrict_domain"], "M * S", "{ [i] -> [2i] } * { [0:3] }"),
    said(&["intersect_range", "restrict_range"], "M ->* S", "{ [i] -> [2i] } ->* { [0:3] }"),
    said(&["intersect_params"], "S * P", "[n] -> { [0:n] } * [n] -> { : n = 3 }"),
    said(&["subtract_domain"], "M - S", "{ [i] -> [2i] : i >= 0 } - { [0] }"),
    said(&["subtract_range"], "M ->- S", "{ [i] -> [2i] : i >= 0 } ->- { [0] }"),
    said(&["intersection"], "A * B", "{ [0:5] } * { [3:9] }"),
    said(&["difference", "minus"], "A - B", "{ [0:5] } - { [3:9] }"),
    said(&["not"], "complement A", "complement { [i] : i > 0 }"),
    said(&["gist", "gist_params", "gist_domain", "given"], "A % B", "{ [0:9] } % { [i] : i >= 0 }"),
    said(&["convex_hull", "polyhedral_hull", "simple_hull", "hull"], "poly A", "poly { [0]; [4] }"),
    said(&["affine_hull"], "aff A", "aff { [0, 0]; [1, 2] }"),
    said(&["detect_equalities", "remove_redundancies"], "simplify A", "simplify { [0:4]; [5:9] }"),
    said(&["is_empty", "plain_is_empty"], "empty A", "empty { [i] : 0 < 2i < 2 }"),
    said(&["is_subset", "subset"], "A <= B", "{ [1] } <= { [0:5] }"),
    said(&["is_strict_subset"], "A < B", "{ [0:5] } < { [0:5] }"),
    said(&["is_equal", "plain_is_equal"], "A = B", "{ [0]; [1] } = { [0:1] }"),
    said(&["is_disjoint"], "empty (A * B)", "empty ({ [0:4] } * { [5:9] })"),
    said(&["product"], "A cross B", "{ A[1] } cross { B[2] }"),
    said(&["range_product"], "cross_range(A, B)", "cross_range({ [i] -> A[i] }, { [i] -> B[2i] })"),
    said(&["from_domain_and_range"], "A -> B", "{ A[0:1] } -> { B[7] }"),
    said(&["lex_lt", "lex_lt_set", "lex_lt_map", "lex_lt_union_map"], "A << B", "{ [0:2] } << { [0:2] }"),
    said(&["lex_le", "lex_le_set", "lex_le_map", "lex_le_union_map"], "A <<= B", "{ [0:2] } <<= { [0:2] }"),
    said(&["lex_gt", "lex_gt_set", "lex_gt_map", "lex_gt_union_map"], "A >> B", "{ [0:2] } >> { [0:2] }"),
    said(&["lex_ge", "lex_ge_set", "lex_ge_map", "lex_ge_union_map"], "A >>= B", "{ [0:2] } >>= { [0:2] }"),
    said(&["lexmin_pw_multi_aff", "partial_lexmin"], "lexmin M", "lexmin { [i] -> [j] : j > i }"),
    said(&["lexmax_pw_multi_aff", "partial_lexmax"], "lexmax M", "lexmax { [i] -> [j] : j < i }"),
    said(&["sample_point", "example"], "sample A", "sample { [i] : i > 4 }"),
    said(&["foreach_point", "enumerate", "points"], "scan A", "scan { [i] : 0 <= 2i <= 5 }"),
    said(&["eval", "eval_with_dict", "evaluate"], "Q @ S", "{ [i] -> i^2 } @ { [7] }"),
    said(&["bound", "upper_bound", "lower_bound"], "ub Q", "ub [n] -> { [i] -> 2 * i : 0 <= i <= n }"),
    said(&["compute_vertices"], "vertices A", "vertices { [0:1, 0:1] }"),
    said(&["compute_flow", "flow", "dataflow"], "last W before R under S",
         "last { W[0:9] -> A[] } before { R[] -> A[] } under { W[i] -> [0, i]; R[] -> [1, 0] }"),
    said(&["compute_schedule", "schedule_constraints"], "schedule D respecting V minimizing P",
         "schedule { S[0:9] } respecting { S[i] -> S[i - 1] : 0 < i <= 9 } minimizing { }"),
    said(&["ast_build", "node_from_schedule", "node_from_schedule_map", "ast_from_schedule"], "codegen M",
         "codegen [n] -> { S[i] -> [i] : 0 <= i < n }"),
    said(&["get_map"], "map T", "map (schedule { S[0:9] })"),
];

/// How `word` is said here, if it is a foreign one.
pub fn translation(word: &str) -> Option<&'static Translation> {
    TRANSLATIONS.iter().find(|translation| translation.words.contains(&word))
}
