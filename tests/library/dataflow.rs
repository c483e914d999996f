//! Dataflow against a simulation of small random programs.

use std::collections::BTreeSet;

use fastrand::Rng;
use zpoly_loops::flow::Accesses;
use zpoly_notation::{LiteralValue, read_text};
use zpoly_sets::set::{Points, Union, points};

/// A tuple's name and coordinates.
type Element = (String, Vec<i64>);
type Pairs = BTreeSet<(Element, Element)>;

fn parse(text: &str) -> Union {
    match read_text(text).expect("the literal is valid") {
        LiteralValue::Empty(union) | LiteralValue::Map(union) => union,
        _ => panic!("{text} is no map"),
    }
}

fn pairs(map: &Union) -> Pairs {
    let mut pairs = Pairs::new();
    for part in map.parts() {
        let Ok(Points::All(points)) = points(part.disjuncts(), 100_000) else { panic!("the map is finite") };
        let (input, output) = part.space().ends().unwrap();
        let [from, to] = [input, output].map(|tuple| tuple.name().map_or(String::new(), ToString::to_string));
        for point in points {
            let point: Vec<i64> = point.iter().map(|value| value.to_i64().unwrap()).collect();
            let (a, b) = point.split_at(input.len());
            pairs.insert(((from.clone(), a.to_vec()), (to.clone(), b.to_vec())));
        }
    }
    pairs
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// Statements may share times, and their times may differ in length.
fn random_schedule(rng: &mut Rng) -> String {
    let statements = ["S", "T", "U"].map(|name| {
        let time =
            pick(rng, &["#, i, #, j", "#, i, j, #", "#, -j, #, i", "i + j, #, i", "floor(i/2), #, j, i", "#, 2i, j"]);
        let time: String = time.chars().map(|c| if c == '#' { rng.char('0'..='1') } else { c }).collect();
        let extra = pick(rng, &["true", "true", "j <= i", "(i + j) mod 2 = 0", "i != 2", "i = 1"]);
        format!("{name}[i, j] -> [{time}] : 0 <= i, j < 4 and {extra}")
    });
    format!("{{ {} }}", statements.join("; "))
}

/// Tiles in front of the loops, which often keep the order of the accesses to a cell, and often do not.
fn random_tiling(rng: &mut Rng) -> String {
    let tiles = ["i//2", "j//3", "(i + j)//2", "i//2 + (i + j)//3", "(-i)//2", "0", "i"];
    let (outer, inner) = (pick(rng, &tiles), pick(rng, &tiles));
    let statements = ["S", "T", "U"].map(|name| {
        let inner = if rng.u8(..6) == 0 { pick(rng, &tiles) } else { inner };
        let loops = pick(rng, &["i, j, 0", "i, j, 1", "i, j, 2", "i, j", "j, i, 0"]);
        format!("{name}[i, j] -> [{outer}, {inner}, {loops}] : 0 <= i, j < 4")
    });
    format!("{{ {} }}", statements.join("; "))
}

fn random_accesses(rng: &mut Rng, count: usize) -> String {
    let cells = ["A[i]", "A[j]", "A[i + j]", "A[2i - j]", "A[j - 1]", "A[i mod 2]", "A[i:j]", "A[0]", "x[]"];
    let access = |_| format!("{}[i, j] -> {} : 0 <= i, j < 5", pick(rng, &["S", "T", "U"]), pick(rng, &cells));
    format!("{{ {} }}", (0..count).map(access).collect::<Vec<_>>().join("; "))
}

/// The last must-sources, the may-sources since, and the accesses without a source.
fn simulate([sinks, must, may, schedule]: [&Pairs; 4]) -> [Pairs; 3] {
    let time = |instance: &Element| schedule.iter().find(|(other, _)| other == instance).map(|(_, time)| &time.1);
    let is_before = |a: &[i64], b: &[i64]| a.iter().zip(b).find(|(a, b)| a != b).is_some_and(|(a, b)| a < b);
    let [mut last, mut since, mut without_source] = [Pairs::new(), Pairs::new(), Pairs::new()];
    for (sink, cell) in sinks {
        let Some(now) = time(sink) else { continue };
        let earlier = |sources: &Pairs| -> Vec<_> {
            let on_cell = sources.iter().filter(|(_, other)| other == cell);
            let timed = on_cell.filter_map(|(source, _)| Some((source.clone(), time(source)?)));
            timed.filter(|(_, then)| is_before(then, now)).collect()
        };
        let writers = earlier(must);
        for (sources, found) in [(must, &mut last), (may, &mut since)] {
            let visible = earlier(sources).into_iter().filter(|(_, a)| !writers.iter().any(|(_, b)| is_before(a, b)));
            found.extend(visible.map(|(source, _)| (source, sink.clone())));
        }
        if writers.is_empty() {
            without_source.insert((sink.clone(), cell.clone()));
        }
    }
    [last, since, without_source]
}

#[test]
fn flow_agrees_with_a_simulation() {
    agrees_with_a_simulation(random_schedule);
}

#[test]
fn flow_under_tiles_agrees_with_a_simulation() {
    agrees_with_a_simulation(random_tiling);
}

fn agrees_with_a_simulation(schedule: fn(&mut Rng) -> String) {
    let (mut rng, mut dependences) = (Rng::with_seed(4), 0);
    for _ in 0..300 {
        let counts = [rng.usize(1..3), rng.usize(0..5), rng.usize(0..3)];
        let [sinks, must, may] = counts.map(|count| random_accesses(&mut rng, count));
        let texts = [sinks, must, may, schedule(&mut rng)];
        let maps = texts.each_ref().map(|text| parse(text));
        let [sinks, must_sources, may_sources, schedule] = maps.each_ref();
        let (flow, unsourced) = Accesses { sinks, must_sources, may_sources, schedule }.flow_and_unsourced().unwrap();
        let [last, since, without_source] = simulate(maps.each_ref().map(pairs).each_ref());
        assert_eq!(pairs(&flow.last), last, "{texts:#?}");
        assert_eq!(pairs(&unsourced), without_source, "{texts:#?}");
        assert_eq!(pairs(&flow.since), since, "{texts:#?}");
        dependences += last.len() + since.len();
    }
    assert!(dependences > 2000);
}

#[test]
fn a_source_without_end_has_no_last_instance() {
    let [sinks, must_sources, may_sources, schedule] =
        &["{ T[] -> x[] }", "{ S[i] -> x[] }", "{ }", "{ S[i] -> [0, i]; T[] -> [1, 0] }"].map(parse);
    let error = Accesses { sinks, must_sources, may_sources, schedule }.flow().err().unwrap();
    assert!(error.to_string().starts_with("there is no last source, because the instances of `S` have no end"));
}
