//! Maps that are linear over GF(2): small ones against their tables, and large ones within a number of polls.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use zpoly::{Calculator, Format};
use zpoly_sets::budget;
use zpoly_sets::testing::for_each_seed;

use super::{assert_true, listed};

/// The image of each bit. The input and the image are each two numbers, the second of them with the lowest three bits.
struct Linear(Vec<u64>);

fn halves(word: u64) -> String {
    format!("[{}, {}]", word >> 3, word & 7)
}

impl Linear {
    fn invertible(rng: &mut Rng, bits: usize) -> Linear {
        let mut images: Vec<u64> = (0..bits).map(|bit| 1 << bit).collect();
        for _ in 0..[1, 3, 5 * bits][rng.usize(..3)] {
            rng.shuffle(&mut images);
            images[0] ^= images[1];
        }
        Linear(images)
    }

    fn any(rng: &mut Rng, bits: usize) -> Linear {
        let mut map = Linear::invertible(rng, bits);
        for _ in 0..rng.usize(..3) {
            map.0[rng.usize(..bits)] = rng.u64(..1 << bits) * rng.u64(..2);
        }
        map
    }

    fn at(&self, input: u64) -> u64 {
        self.0.iter().enumerate().filter(|(bit, _)| input >> bit & 1 == 1).fold(0, |all, (_, image)| all ^ image)
    }

    /// One of the ways to write it.
    fn text(&self, rng: &mut Rng) -> String {
        let bits = self.0.len();
        let domain = format!("0 <= a < {} and 0 <= b < 8", 1 << (bits - 3));
        let terms = self.0.iter().enumerate();
        let split = "{ [x] -> [x // 8, x mod 8] }";
        match rng.usize(..3) {
            0 => {
                let [b, a] = [&self.0[..3], &self.0[3..]].map(|part| Vec::from_iter(part.iter().map(|&it| halves(it))));
                format!("(mlir \"#ttg.linear<{{a = [{}], b = [{}]}}>\")", a.join(", "), b.join(", "))
            }
            1 => {
                let term = |(bit, image): (usize, &u64)| {
                    let (number, bit) = if bit < 3 { ("b", bit) } else { ("a", bit - 3) };
                    format!("{image} * (({number} // {}) mod 2)", 1 << bit)
                };
                let value = terms.map(term).reduce(|all, term| format!("xor({all}, {term}, {bits})")).unwrap();
                format!("({{ [a, b] -> [{value}] : {domain} }} . {split})")
            }
            _ => {
                let terms = terms.map(|(bit, image)| format!("((a << 3 | b) & {} ? {image} : 0)", 1 << bit));
                format!("(index({{ [a, b] : {domain} }}, \"{}\") . {split})", Vec::from_iter(terms).join(" ^ "))
            }
        }
    }
}

fn table(pairs: &BTreeSet<(u64, u64)>) -> String {
    listed(pairs.iter().map(|&(input, image)| format!("{} -> {}", halves(input), halves(image))))
}

#[test]
fn operators_agree_with_the_tables() {
    for_each_seed(10, |rng| {
        let [first, second] = [(); 2].map(|()| Linear::any(rng, 5));
        let (rows, columns) = ([4, 4, 3][rng.usize(..3)], [8, 8, 5, 7][rng.usize(..4)]);
        let inputs = (0..32).filter(|input| input >> 3 < rows && input & 7 < columns);
        let a: BTreeSet<(u64, u64)> = inputs.map(|input| (input, first.at(input))).collect();
        let b: BTreeSet<(u64, u64)> = (0..32).map(|input| (input, second.at(input))).collect();
        let cut = format!("{{ [a, b] : a < {rows} and b < {columns} }}");
        let setting = format!("A := {} * {cut}; B := {};", first.text(rng), second.text(rng));
        let mut calculator = Calculator::new();
        calculator.run(&setting).unwrap();

        let mut sources: BTreeMap<u64, Vec<u64>> = BTreeMap::new();
        a.iter().for_each(|&(input, image)| sources.entry(image).or_default().push(input));
        let met =
            a.iter().flat_map(|&(x, image)| b.iter().filter(move |pair| pair.1 == image).map(move |pair| (x, pair.0)));
        let maps = [
            ("A . (B^-1)", met.collect()),
            ("(A^-1) . B", a.iter().map(|&(input, image)| (image, second.at(input))).collect()),
            ("A - B", &a - &b),
            ("lexmin (A^-1)", sources.iter().map(|(&image, all)| (image, all[0])).collect()),
            ("function lexmax (A^-1)", sources.iter().map(|(&image, all)| (image, all[all.len() - 1])).collect()),
        ];
        for (question, pairs) in maps.iter().filter(|(_, pairs)| !pairs.is_empty()) {
            let printed = calculator.run(question).unwrap();
            assert_true(&mut calculator, &format!("(scan {printed}) = {}", table(pairs)), &setting);
        }
        let verdict = |holds: bool| if holds { "True" } else { "False" };
        let (image, all) = sources.iter().next_back().unwrap();
        for fact in [
            format!("(card (ran A)) = {}", sources.len()),
            format!("(card (wrap (A + B))) = {}", (&a | &b).len()),
            format!("(card (A^-1))({{ {} }}) = {}", halves(*image), all.len()),
            format!("(injective A) = {}", verdict(sources.len() == a.len())),
            format!("(A <= B) = {}", verdict(a.is_subset(&b))),
            format!("(A = B * {cut}) = {}", verdict(a.is_subset(&b))),
        ] {
            assert_true(&mut calculator, &fact, &setting);
        }
    });
}

#[test]
fn comparisons_of_exclusive_ors_are_counted() {
    for_each_seed(6, |rng| {
        let (top, limit) = (rng.u64(16..64), rng.u64(..64));
        let pairs = || (0..=top).flat_map(|a| (0..=top).map(move |b| (a, b)));
        let cases = [
            (format!("c = xor(a, b, 6) and c <= {limit}"), pairs().filter(|(a, b)| a ^ b <= limit).count()),
            (format!("c = 0 and xor(a, b, 6) > {limit}"), pairs().filter(|(a, b)| a ^ b > limit).count()),
            ("a <= b <= c and c = xor(a, b, 6)".into(), pairs().filter(|&(a, b)| a <= b && b <= a ^ b).count()),
        ];
        for (condition, count) in cases {
            let question = format!("(card {{ [a, b, c] : 0 <= a, b <= {top} and {condition} }}) = {count}");
            assert_true(&mut Calculator::new(), &question, "");
        }
        let count = pairs().filter(|&(a, b)| 1 <= a && a < b && b <= a ^ b && a ^ b <= top).count();
        let question = format!("(card {{ [a, b, c] : 1 <= a < b <= c <= {top} and c = xor(a, b, 6) }}) = {count}");
        assert_true(&mut Calculator::new(), &question, "");
    });
}

#[test]
fn images_of_any_box_agree_with_the_tables() {
    for_each_seed(6, |rng| {
        let (low, high) = (rng.u64(..40), rng.u64(40..256));
        let images: BTreeSet<u64> = (low..=high).flat_map(|a| (low..=high).map(move |b| a ^ b)).collect();
        let image = format!("ran {{ [a, b] -> [xor(a, b, 8)] : {low} <= a, b <= {high} }}");
        let expected = listed(images.iter().map(|image| format!("[{image}]")));
        assert_true(&mut Calculator::new(), &format!("({image}) = {expected}"), "");
    });
}

#[test]
fn large_maps_take_few_polls_however_they_are_written() {
    for_each_seed(3, |rng| {
        let [a, b] = [(); 2].map(|()| Linear::invertible(rng, 20));
        let setting = format!("A := {}; B := {}; C := A . (B^-1);", a.text(rng), b.text(rng));
        let input = rng.u64(..1 << 20);
        let work = || {
            let mut calculator = Calculator::new();
            calculator.run(&setting).unwrap();
            let image = format!("B(C({{ {} }})) = {{ {} }}", halves(input), halves(a.at(input)));
            for fact in [&image, "(C . B) = A", "bijective C", "(card (ran C)) = 2^20", "(mlir (triton C)) = C"] {
                assert_true(&mut calculator, fact, &setting);
            }
            for format in [Format::Isl, Format::Readable] {
                let printed = calculator.evaluate("C^-1").unwrap().unwrap().to_text(format).unwrap();
                assert_true(&mut calculator, &format!("({printed} . A) = B"), &setting);
            }
            Ok(())
        };
        assert!(budget::attempt(200_000, work).unwrap().is_some());
    });
}
