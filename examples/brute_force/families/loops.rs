//! New orders, which have to keep the dependences, and generated loops, which have to keep the order.

use zpoly::Format;

use super::dataflow::{Program, Scop, broken, times};
use crate::judge::{Element, Points, calls, same_points};
use crate::operands::{Extent, Known, Piece, domain, literal, set_literal};
use crate::trial::{Fault, Trial, Verdict, require};

/// Whether the map gives each instance one time, and runs each pair in order.
fn check_order(trial: &mut Trial, map: &str, instances: &Known<Points>, pairs: &Known<Points>) -> Verdict {
    let answer = trial.ask(&format!("({map}) * {}", instances.text))?;
    trial.for_samples(&instances.binary("", pairs, |a, b| (a.clone(), b.clone())), |sample, (instances, pairs)| {
        let order = answer.points(sample, -100_000..=100_000)?;
        same_points(&domain(&order), instances, sample)?;
        require(order.len() == instances.len(), || format!("for the parameters {sample:?} an instance has two times"))?;
        broken(pairs, &times(&order))
            .map_or(Ok(()), |pair| Err(Fault::Wrong(format!("for {sample:?} it breaks {pair:?}"))))
    })
}

pub fn schedule(trial: &mut Trial) -> Verdict {
    trial.setting.limit(2, 1, 3);
    let program = Program::random(trial);
    let (instances, scop) = (program.instances(trial), Scop::random(trial, &program));
    let conflicts = scop.conflicts();
    let tree = match trial.rng.u32(..3) {
        0 => format!("schedule {}", scop.name),
        1 => format!("schedule {} respecting {}", instances.text, conflicts.text),
        _ => format!("schedule {} respecting {1} minimizing {1}", instances.text, conflicts.text),
    };
    let map = trial.pick(&["map ($a)", "map (tile($a, 2))", "map (reschedule($b, $a))"]);
    check_order(trial, &map.replace("$a", &tree).replace("$b", &scop.name), &instances, &conflicts)
}

/// zpoly may refuse a transformation. If it does not, the result has to be legal.
pub fn transformation(trial: &mut Trial) -> Verdict {
    trial.setting.limit(2, 1, 3);
    let program = Program::random(trial);
    let (instances, scop) = (program.instances(trial), Scop::random(trial, &program));
    let loops = trial.ask(&format!("concat(loops (tree {0}), parallel_loops {0})", scop.name))?.list()?;
    let names: Vec<_> = loops.iter().map(|name| name.text().to_owned()).chain([r#""S.0""#.into()]).collect();
    let form = trial.pick(&[
        "interchange($p, $a, $b)",
        "skew($p, $a, $b, -2)",
        "shift($p, $a, -1)",
        "reverse($p, $a)",
        "if parallel($p, $a) then reverse(parallelize($p, $a), $a) else $p end",
        "fuse($p, $a, $b)",
        "distribute($p, $a)",
        "tile($p, $a, 2)",
        "tile($p, 3)",
        "unroll($p, $a, 2)",
        "unroll_and_jam($p, $a, 2)",
        "wavefront($p, $a, $b)",
        "optimize($p, 2)",
    ]);
    let changed = form.replace("$p", &scop.name).replace("$a", &trial.pick(&names)).replace("$b", &trial.pick(&names));
    match check_order(trial, &format!("map ({changed})"), &instances, &scop.conflicts()) {
        Err(Fault::Refused(cause)) if !form.starts_with("optimize") && !cause.contains("internal error") => Ok(()),
        verdict => verdict,
    }
}

pub fn generated(trial: &mut Trial) -> Verdict {
    trial.setting.limit(2, 2, 9);
    let order = match trial.rng.u32(..4) {
        0 => set_literal(trial).unary("identity $a", |set| set.iter().map(|it| it.to(it)).collect()),
        1 => {
            let ([first, second], length) = (trial.setting.spaces, trial.rng.usize(1..3));
            literal(trial, |trial| {
                let space = trial.pick(&[first, second]);
                Piece::new(trial).with(trial, space, Extent::Loops).with(trial, (' ', length), Extent::Function)
            })
        }
        _ => Program::random(trial).order(trial, false),
    };
    let mut statement = format!("codegen {}", order.text);
    if trial.one_in(3) {
        let (name, length) = order.at.iter().flatten().next().map_or((' ', 0), |pair| match pair.ends().1 {
            Element::Tuple(name, time) => (*name, time.len()),
            _ => unreachable!("a time is a tuple"),
        });
        statement += &format!(
            " using {{ {name}[{}] -> {}[d] }}",
            vec!["*"; length].join(", "),
            trial.pick(&["separate", "atomic"])
        );
    }
    if trial.setting.parameters().len() == 1 && trial.one_in(4) {
        statement += &format!(" assuming [n] -> {{ : n >= {} }}", trial.setting.samples[0][0]);
    }
    let code = trial.printed(&statement, Format::Isl)?;
    trial.for_samples(&order, |sample, order| {
        // Each call is given the earliest time that its instance has left.
        let (mut left, mut last_time) = (order.clone(), None::<Element>);
        for instance in calls(&code, sample)? {
            let pair = left.range(instance.to(&Element::Parameters)..).next().filter(|it| *it.ends().0 == instance);
            let pair =
                pair.cloned().ok_or_else(|| Fault::Wrong(format!("for {sample:?}, {instance:?} runs too often")))?;
            let time = pair.ends().1;
            let is_in_order = last_time.is_none_or(|last| !last.shares_space_with(time) || last <= *time);
            require(is_in_order, || format!("for {sample:?}, {instance:?} runs too late"))?;
            last_time = Some(time.clone());
            left.remove(&pair);
        }
        require(left.is_empty(), || format!("for {sample:?}, {:?} does not run", left.first()))
    })
}
