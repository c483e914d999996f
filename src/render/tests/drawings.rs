//! What the SVG files say, read from their titles and their geometry.

use std::collections::BTreeSet;

use super::{Style, printed, random_set};
use crate::eval::{Shape, Value, parse_literal};
use crate::render::render;

fn drawn(items: &[&str]) -> String {
    let mut values: Vec<Value> = items.iter().map(|item| parse_literal("", item).unwrap()).collect();
    let value = if values.len() == 1 { values.remove(0) } else { Value::List(values.into()) };
    render(&Value::View(value.view(Shape::Drawing)), Style::default()).unwrap()
}

/// What stands between each `start` and the next `end`.
fn between<'a>(text: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    text.split(start).skip(1).map(|rest| rest.split(end).next().unwrap().trim()).collect()
}

fn titles(svg: &str) -> Vec<&str> {
    between(svg, "<title>", "</title>")
}

fn texts(svg: &str) -> Vec<&str> {
    between(svg, "<text ", "</text>").iter().map(|text| text.split_once('>').unwrap().1.trim()).collect()
}

#[test]
fn each_point_has_its_coordinates_as_a_title() {
    let mut random = fastrand::Rng::with_seed(50);
    for _ in 0..10 {
        let (condition, points) = random_set(&mut random);
        let named = |svg: &str| -> BTreeSet<String> {
            titles(svg).into_iter().filter(|title| title.starts_with("S[")).map(String::from).collect()
        };
        let flat = points.iter().map(|[i, j]| format!("S[{i}, {j}]")).collect();
        assert_eq!(named(&drawn(&[&format!("{{ S[i, j] : {condition} }}")])), flat);
        let solid = points.iter().map(|[i, j]| format!("S[{i}, {j}, {}]", i - j)).collect();
        assert_eq!(named(&drawn(&[&format!("{{ S[i, j, i - j] : {condition} }}")])), solid);
    }
}

#[test]
fn a_grid_has_the_value_of_each_point() {
    let mut random = fastrand::Rng::with_seed(51);
    for _ in 0..10 {
        let (condition, points) = random_set(&mut random);
        let expected: Vec<_> = points.iter().map(|[i, j]| format!("[{i}, {j}] → {}", 3 * i - j + 20)).collect();
        assert_eq!(titles(&drawn(&[&format!("{{ [i, j] -> [3i - j + 20] : {condition} }}")])), expected);
        let text = printed(Style::default(), &format!("plot {{ [i, j] -> i * j + 20 : {condition} }}"));
        let mut rows = text.lines().filter_map(|line| line.split_once('│'));
        let columns: Vec<&str> = rows.next().unwrap().1.split_whitespace().collect();
        let cells = rows.flat_map(|(i, row)| columns.iter().zip(row.split_whitespace()).map(move |it| (i.trim(), it)));
        let cells: Vec<_> =
            cells.filter(|(_, (_, it))| *it != "·").map(|(i, (j, it))| format!("{i} {j} {it}")).collect();
        assert_eq!(cells, points.iter().map(|[i, j]| format!("{i} {j} {}", i * j + 20)).collect::<Vec<_>>());
    }
}

#[test]
fn an_edge_joins_the_corners_on_its_constraint() {
    let svg = drawn(&["[n] -> { [i, j] : n = 4 and i >= 0 and j >= 0 and i + 2j <= n }"]);
    let centre = |title: &str| {
        let circle = between(&svg, "<circle ", "</circle>").into_iter().find(|it| it.contains(title)).unwrap();
        format!("{},{}", between(circle, "cx=\"", "\"")[0], between(circle, "cy=\"", "\"")[0])
    };
    for (constraint, corners) in [("i + 2j ≤ 4", ["[4, 0]", "[0, 2]"]), ("j ≥ 0", ["[0, 0]", "[4, 0]"])] {
        let edge = between(&svg, "<path d=\"M", "</title>").into_iter().find(|it| it.ends_with(constraint)).unwrap();
        let ends: BTreeSet<String> = edge.split('"').next().unwrap().split('L').map(String::from).collect();
        assert_eq!(ends, corners.map(centre).into(), "{constraint}");
        assert!(texts(&svg).contains(&constraint));
    }
}

#[test]
fn no_two_tiles_look_alike() {
    for (tiles, count) in [("tile[floor(i/2), floor(j/2)]", 16), ("tile[(i + 3j) mod 13, 0]", 13)] {
        let svg = drawn(&[&format!("{{ [i, j] -> {tiles} : 0 <= i, j < 8 }}")]);
        let fills: BTreeSet<_> =
            between(&svg, "<g fill=\"#", "\"").into_iter().filter(|&fill| fill != "0072b2").collect();
        let labels: BTreeSet<_> =
            texts(&svg).into_iter().filter(|text| text.contains(',') && !text.contains('[')).collect();
        assert_eq!((fills.len(), labels.len()), (count, count), "{tiles}");
    }
}

#[test]
fn a_large_plot_stays_small_and_keeps_every_point() {
    for (value, dot, count) in [
        ("{ [i, j] : 0 <= i < 1000 and i <= j < i + 8 and j < 1000 }", "h0", 7972),
        ("{ [0:19, 0:19, 0:19] }", "h0", 8000),
        ("{ [i, j] -> [i + j] : 0 <= i < 800 and 0 <= j < 10 }", "z", 8000),
    ] {
        let svg = drawn(&[value]);
        assert_eq!(between(&svg, " d=\"", "\"").concat().matches(dot).count(), count, "{value}");
        let size = between(&svg, "viewBox=\"", "\"")[0];
        assert!(size.split(' ').all(|length| length.parse::<u32>().unwrap() < 1300), "{size}");
        assert!(svg.matches('<').count() < 1000, "{value}");
    }
}

#[test]
fn a_chart_keeps_its_labels_as_text() {
    let svg = drawn(&[r#"("<b>", "a & b")"#, r#"("</text>", 3)"#, r#"("y", -20000000000)"#]);
    assert!(!svg.contains("<b>"));
    assert_eq!(titles(&svg), ["&lt;b&gt; = &lt;/text&gt;: a &amp; b = 3", "&lt;b&gt; = y: a &amp; b = -20000000000"]);
    assert!(texts(&svg).contains(&"-2e10"), "{svg}");
}
