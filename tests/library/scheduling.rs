use std::fmt::Write;

use expect_test::{Expect, expect};
use fastrand::Rng;
use zpoly_loops::schedule::schedule;
use zpoly_loops::transform::{TileSizes, tile};
use zpoly_loops::tree::{Node, Tree};
use zpoly_notation::{LiteralValue, read_text, write_union};
use zpoly_sets::num::Int;
use zpoly_sets::set::{LexOrder, Union};
use zpoly_sets::testing::for_each_seed;

#[track_caller]
fn read(text: &str) -> Union {
    match read_text(&format!("[n, m] -> {{ {text} }}")) {
        Ok(LiteralValue::Empty(union) | LiteralValue::Set(union) | LiteralValue::Map(union)) => union,
        other => panic!("{text}: {other:?}"),
    }
}

fn ordered(pairs: &Union, times: &Union, order: LexOrder) -> Union {
    pairs.intersect(&times.lex_order(times, order).unwrap()).unwrap()
}

/// Whether the tree orders all `pairs`, which the nodes above have left unordered, and whether
/// its bands are as permutable and as parallel as they claim.
fn keeps_its_claims(node: &Node, pairs: &Union) -> bool {
    let none = |pairs: Union| pairs.is_empty().unwrap();
    match node {
        Node::Leaf => none(pairs.clone()),
        Node::Band(band, child) => {
            let mut left = pairs.clone();
            for times in band.members.iter().map(|member| &member.schedule) {
                if !none(ordered(if band.permutable { pairs } else { &left }, times, LexOrder::Greater)) {
                    return false;
                }
                left = ordered(&left, times, LexOrder::GreaterOrEqual);
            }
            let mut parallel = band.members.iter().filter(|member| member.coincident);
            parallel.all(|member| none(ordered(pairs, &member.schedule, LexOrder::Less)))
                && keeps_its_claims(child, &left)
        }
        Node::Sequence(branches) | Node::Set(branches) => branches.iter().enumerate().all(|(position, branch)| {
            let outgoing = pairs.intersect_domain(&branch.filter).unwrap();
            let may_follow = |other: usize| other == position || other > position && matches!(node, Node::Sequence(_));
            let mut forbidden = (0..branches.len()).filter(|&other| !may_follow(other));
            forbidden.all(|other| none(outgoing.intersect_range(&branches[other].filter).unwrap()))
                && keeps_its_claims(&branch.child, &outgoing.intersect_range(&branch.filter).unwrap())
        }),
        _ => panic!("the scheduler makes no such node"),
    }
}

/// Whether the tree keeps its claims, and gives each instance a time of its own.
fn is_sound(tree: &Tree, validity: &Union) -> bool {
    let domain = &tree.domain;
    let pairs = validity.intersect_domain(domain).unwrap().intersect_range(domain).unwrap();
    let times = tree.map().unwrap().intersect_domain(domain).unwrap();
    keeps_its_claims(&tree.root, &pairs.subtract(&domain.identity()).unwrap())
        && times.domain().is_equal(domain).unwrap()
        && times.then(&times.inverse()).unwrap().is_subset(&domain.identity()).unwrap()
}

/// One line for each band member and each branch. `||` marks a parallel loop.
fn outline(node: &Node, indent: usize, out: &mut String) {
    match node {
        Node::Band(band, child) => {
            for (position, member) in band.members.iter().enumerate() {
                let mut text = String::new();
                write_union(&mut text, &member.schedule.normal_form().unwrap());
                let kind = if position > 0 {
                    ""
                } else if band.permutable {
                    "band"
                } else {
                    "loop"
                };
                let mark = if member.coincident { " ||" } else { "" };
                writeln!(out, "{:indent$}{kind:4} {}{mark}", "", text.trim_start_matches("[n, m] -> ")).unwrap();
            }
            outline(child, indent + 2, out);
        }
        Node::Sequence(branches) | Node::Set(branches) => {
            for branch in branches {
                let spaces = branch.filter.parts().iter().filter_map(|part| part.space().output()?.name().cloned());
                let kind = if matches!(node, Node::Set(_)) { "also" } else { "then" };
                writeln!(out, "{:indent$}{kind} {}", "", spaces.collect::<Vec<_>>().join(" ")).unwrap();
                outline(&branch.child, indent + 2, out);
            }
        }
        _ => {}
    }
}

fn described(tree: &Tree, validity: &Union) -> String {
    let mut text = String::new();
    for union in [&tree.domain, validity] {
        write_union(&mut text, &union.normal_form().unwrap());
        text.push('\n');
    }
    outline(&tree.root, 0, &mut text);
    text
}

/// Schedules with the dependences as both validity and proximity.
#[track_caller]
fn check(domain: &str, dependences: &str, expected: Expect) {
    let (dependences, mut text) = (read(dependences), String::new());
    match schedule(&read(domain), &dependences, &dependences) {
        Ok(tree) => {
            assert!(is_sound(&tree, &dependences));
            outline(&tree.root, 0, &mut text);
        }
        Err(error) => text = format!("{error}\n{}", error.help().unwrap_or_default()),
    }
    expected.assert_eq(&text);
}

#[test]
fn a_matrix_product_is_one_band_with_two_parallel_loops() {
    let domain = "I[i, j] : 0 <= i, j < n; U[i, k, j] : 0 <= i, j, k < n";
    check(
        domain,
        "I[i, j] -> U[i, 0, j]; U[i, k, j] -> U[i, k + 1, j]",
        expect![[r#"
        band { I[i, j] -> [i]; U[i, k, j] -> [i] } ||
             { I[i, j] -> [j]; U[i, k, j] -> [j] } ||
             { I[i, j] -> [0]; U[i, k, j] -> [k] }
          then I
          then U
    "#]],
    );
}

#[test]
fn a_stencil_is_skewed_and_shifted() {
    let domain = "A[t, i] : 0 <= t < m and 0 <= i < n; B[t, i] : 0 <= t < m and 0 <= i < n";
    check(
        domain,
        "A[t, i] -> B[t, i - 1:i + 1]; B[t, i] -> A[t + 1, i - 1:i + 1]",
        expect![[r#"
        band { A[t, i] -> [t]; B[t, i] -> [t] }
             { A[t, i] -> [2t + i]; B[t, i] -> [1 + 2t + i] }
          then A
          then B
    "#]],
    );
}

#[test]
fn a_loop_is_reversed_to_follow_its_producer() {
    check(
        "A[i] : 0 <= i < n; B[i] : 0 <= i < n",
        "A[i] -> A[i + 1]; A[i] -> B[n - 1 - i]",
        expect![[r#"
        band { A[i] -> [1 + i]; B[i] -> [n - i] }
          then A
          then B
    "#]],
    );
}

#[test]
fn fusion_does_not_cost_the_parallel_loops() {
    let domain = "A[i, j] : 0 <= i, j < n; B[i, j] : 0 <= i, j < n";
    let dependences = "A[i, j] -> A[i, j + 1]; B[i, j] -> B[i + 1, j]; A[i, n - 1] -> B[i, j]";
    check(
        domain,
        dependences,
        expect![[r#"
        then A
          band { A[i, j] -> [i] } ||
               { A[i, j] -> [j] }
        then B
          band { B[i, j] -> [j] } ||
               { B[i, j] -> [i] }
    "#]],
    );
}

#[test]
fn bounded_loops_are_not_flattened() {
    check(
        "S[0:9, 0:9]",
        "S[i, j] -> S[i, j + 1]; S[i, 9] -> S[i + 1, 0]",
        expect![[r#"
        band { S[i0, i1] -> [i0] }
          band { S[i0, i1] -> [i1] }
    "#]],
    );
}

#[test]
fn equalities_of_the_domain_save_loops() {
    check(
        "S[i, 2i, n] : 0 <= i < n; T[i, i] : 0 <= i < 3; T[i, i] : i > 7",
        "",
        expect![[r#"
        also S
          band { S[i, i1, i2] -> [i] } ||
        also T
          band { T[i, i1] -> [i] } ||
    "#]],
    );
}

#[test]
fn an_instance_need_not_precede_itself() {
    check(
        "S[i] : 0 <= i < n; T[]",
        "S[i] -> S[j] : j <= i; T[] -> T[]",
        expect![[r#"
        also S
          band { S[i] -> [-i] }
        also T
    "#]],
    );
}

#[test]
fn the_order_may_depend_on_a_parameter() {
    check(
        "A[]; B[]",
        "A[] -> B[] : n > 5; B[] -> A[] : n <= 5",
        expect![[r#"
        loop { A[] -> [5]; B[] -> [n] }
          then B
          then A
    "#]],
    );
}

#[test]
fn rational_points_between_the_pairs_do_not_block_a_schedule() {
    let domain = "A[i, j] : 0 <= i, j <= 9; B[]";
    let dependences = "A[i, j] -> B[] : 2i + 3j <= 4 and 3i + 2j <= 4; B[] -> A[i, j] : 4j >= i + 2 and 4i >= j + 2";
    check(
        domain,
        dependences,
        expect![[r#"
        loop { A[i, j] -> [i + j]; B[] -> [1] }
          then A
            band { A[i, j] -> [i] } ||
          then B
    "#]],
    );
}

#[test]
fn cyclic_demands_are_refused() {
    check(
        "A[i] : 0 <= i < n; B[i] : 0 <= i < n; C[]",
        "A[i] -> B[i]; B[i] -> A[i]; B[i] -> C[]",
        expect![[r#"
        the demands on `A`, `B` are cyclic, or no affine schedule meets them
        each pair of `respecting` goes from the earlier instance to the later one"#]],
    );
    check(
        "[0:9]",
        "[i] -> [i + 1]; [9] -> [0]",
        expect![[r#"
        the demands on `[...]` are cyclic, or no affine schedule meets them
        each pair of `respecting` goes from the earlier instance to the later one"#]],
    );
}

/// A random loop nest: its instances, and the pairs that touch one element in its original order.
fn random_program(rng: &mut Rng) -> (Union, Union) {
    let (mut domain, mut times, mut accesses) = (String::new(), String::new(), String::new());
    let pick = |rng: &mut Rng, choices: &[&'static str]| choices[rng.usize(..choices.len())];
    for statement in 0..rng.usize(1..=3) {
        let names = &["i", "j", "k"][..rng.usize(1..=5).div_ceil(2)];
        let head = format!("S{statement}[{}]", names.join(", "));
        let (mut bounds, mut time) = (Vec::new(), Vec::new());
        for (depth, name) in ["i", "j", "k"].iter().enumerate() {
            time.push((statement * rng.usize(..4 + depth).saturating_sub(2)).to_string());
            time.push(if depth < names.len() {
                format!("{}{name}", pick(rng, &["", "", "", "-"]))
            } else {
                "0".into()
            });
        }
        for (depth, name) in names.iter().enumerate() {
            let outer = if depth > 0 { names[depth - 1] } else { "n" };
            bounds.push(format!("0 <= {name} < {}", pick(rng, &["n", "n", "m", "12", outer])));
            match rng.usize(..14) {
                0 => bounds.push(format!("{name} mod {} = 1", rng.usize(2..=3))),
                1 => bounds.push(format!("2{name} = {outer} - 1")),
                _ => {}
            }
        }
        write!(domain, "{head} : {}; ", bounds.join(" and ")).unwrap();
        write!(times, "{head} -> [{}, {statement}]; ", time.join(", ")).unwrap();
        for _ in 0..rng.usize(1..=2) {
            let mut index = || {
                let shape = pick(rng, &["#", "#", "#", "# + 1", "# - 1", "2#", "n - #", "# + i", "floor(#/2)"]);
                shape.replace('#', pick(rng, names))
            };
            let element = [format!("A[{}]", index()), format!("B[{}, {}]", index(), index())];
            write!(accesses, "{head} -> {}; ", element[usize::from(rng.usize(..5) > 0)]).unwrap();
        }
    }
    let [domain, times, accesses] = [domain, times, accesses].map(|text| read(text.trim_end_matches("; ")));
    (domain, ordered(&accesses.then(&accesses.inverse()).unwrap(), &times, LexOrder::LessOrEqual))
}

#[test]
fn random_programs_get_legal_trees_with_true_claims() {
    for_each_seed(200, |rng| {
        let (domain, validity) = random_program(rng);
        let proximity = match rng.usize(..4) {
            0 => Union::default(),
            1 => validity.inverse(),
            _ => validity.clone(),
        };
        let tree = schedule(&domain, &validity, &proximity).unwrap();
        assert!(is_sound(&tree, &validity), "{}", described(&tree, &validity));
    });
}

#[test]
fn tiles_of_random_programs_keep_the_claims() {
    for_each_seed(20, |rng| {
        let (domain, validity) = random_program(rng);
        let tree = schedule(&domain, &validity, &validity).unwrap();
        let sizes = [4, 3].map(Int::from);
        let tiled = tile(&tree, if rng.bool() { TileSizes::All(&sizes[0]) } else { TileSizes::Each(&sizes) }).unwrap();
        assert!(is_sound(&tiled, &validity));
    });
}

/// How many members the outermost band has, and how many of them are parallel.
fn outer_band(tree: &Tree) -> (usize, usize) {
    let Node::Band(band, _) = &*tree.root else { panic!("the tree starts with no band") };
    assert!(band.permutable);
    (band.members.len(), band.members.iter().filter(|member| member.coincident).count())
}

#[test]
fn a_long_cycle_of_statements_shares_one_band() {
    let length = 30;
    let each = |text: &dyn Fn(usize) -> String| read(&(0..length).map(text).collect::<Vec<_>>().join("; "));
    let domain = each(&|k| format!("S{k}[t, i, j] : 0 <= t < m and 0 <= i, j < n"));
    let validity =
        each(&|k| format!("S{k}[t, i, j] -> S{}[t + {}, i - 1:i + 1, j]", (k + 1) % length, (k + 1) / length));
    let tree = schedule(&domain, &validity, &validity).unwrap();
    assert!(is_sound(&tree, &validity));
    assert_eq!(outer_band(&tree), (3, 1));
}

/// These pairs have too many vertices to list, so the scheduler sees a sample of them.
#[test]
fn sampled_edges_get_legal_trees_with_true_claims() {
    let names = ["a", "b", "c", "d", "e", "f", "g", "h"];
    let head = names.join(", ");
    for_each_seed(4, |rng| {
        let bounds = names.map(|name| format!("0 <= {name} < {}", ["n", "9", "14"][rng.usize(..3)])).join(" and ");
        let domain = read(&format!("S[{head}] : {bounds}; T[{head}] : {bounds}"));
        let mut near = |names: &[&str]| {
            let shifted = names.iter().map(|name| format!("{name} + {}", rng.i64(-1..=1)));
            shifted.collect::<Vec<_>>().join(", ")
        };
        let (there, back) = (near(&names[1..]), near(&names[1..]));
        let validity = read(&format!("S[{head}] -> T[a, {there}]; T[{head}] -> S[a + 1, {back}]"));
        let tree = schedule(&domain, &validity, &validity).unwrap();
        assert!(is_sound(&tree, &validity), "{}", described(&tree, &validity));
        assert_eq!(outer_band(&tree).0, names.len());
    });
}
